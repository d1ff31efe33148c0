import { type Informer, jsonEqual, kindOf, type KubeObject, type OwnerReference } from "@pratique/core";
import type { ControllerContext } from "./controller-context.js";

type Named = Pick<KubeObject, "apiVersion" | "kind" | "metadata">;

/** Keeps single cluster-scoped objects as they are wanted. Each is watched by its name, which is all that RBAC need allow. */
export class ManagedObjects {
  readonly #watches = new Map<string, Informer>();
  /** The API server adds defaults, which are no drift. */
  readonly #applied = new Map<string, { wanted: KubeObject; stored: KubeObject }>();

  constructor(
    private readonly context: ControllerContext,
    private readonly onChange: () => void,
  ) {}

  async stored(object: Named): Promise<KubeObject | undefined> {
    const { connection, host } = this.context;
    const name = object.metadata?.name ?? "";
    let informer = this.#watches.get(keyOf(object));
    if (!informer) {
      informer = connection.informers.hold(kindOf(object), host.signal, { fieldSelector: `metadata.name=${name}` });
      this.#watches.set(keyOf(object), informer);
      informer.subscribe(this.onChange);
    }
    await informer.settled();
    return informer.get(name);
  }

  /** Gives the object as it is stored. The garbage collector deletes it with its `owners`. */
  async keep(object: KubeObject, owners: OwnerReference[], signal: AbortSignal): Promise<KubeObject> {
    const { client, host } = this.context;
    const labels = { "app.kubernetes.io/managed-by": "pratique", "pratique.dev/installation": host.id };
    const wanted = { ...object, metadata: { ...object.metadata, labels, ownerReferences: owners } };
    const [cached, last] = [await this.stored(object), this.#applied.get(keyOf(object))];
    if (cached && last && jsonEqual(last.wanted, wanted) && jsonEqual(last.stored, cached)) return cached;
    const stored = await client.apply(wanted, { signal, force: true });
    this.#applied.set(keyOf(object), { wanted, stored });
    return stored;
  }
}

function keyOf({ kind = "", metadata }: Named): string {
  return `${kind} ${metadata?.name ?? ""}`;
}
