import { type Informer, type KubeObject, onAbort, toGroupVersionKind } from "@pratique/core";
import type { CopySpec } from "../schema/objects.js";
import type { ControllerContext } from "./controller-context.js";

interface Watch {
  informer: Informer;
  tenants: Set<string>;
  stop(): void;
}

const keyOf = ({ kind, namespace, name }: CopySpec): string => `${kind} ${namespace}/${name}`;

/** Watches each object that Tenants have copied, by its name, for as long as one of them does. */
export class ObjectSources {
  readonly #watches = new Map<string, Watch>();

  constructor(
    private readonly context: ControllerContext,
    private readonly onChange: (tenant: string) => void,
  ) {}

  /** Replaces the sources that a Tenant uses. */
  use(tenant: string, sources: readonly CopySpec[]): void {
    const wanted = new Set(sources.map((source) => this.#watches.get(keyOf(source)) ?? this.#start(source)));
    for (const [key, watch] of this.#watches) {
      if (wanted.has(watch)) watch.tenants.add(tenant);
      else if (watch.tenants.delete(tenant) && watch.tenants.size === 0 && this.#watches.delete(key)) watch.stop();
    }
  }

  /** What a copy holds, or why there can be none. Throws if there is no telling. */
  async copyOf(source: CopySpec): Promise<KubeObject | string> {
    const informer = this.#watches.get(keyOf(source))?.informer;
    await informer?.settled();
    if (!informer?.isFresh) throw new Error(`Pratique cannot watch the ${keyOf(source)}`);
    const stored = informer.get(source.name, source.namespace);
    if (!stored) return `there is no ${keyOf(source)} to copy`;
    const { apiVersion, kind, type, data, binaryData } = stored;
    // A copy would hand out that account's rights.
    if (type === "kubernetes.io/service-account-token") return `the ${keyOf(source)} is a token, and is not copied`;
    return { apiVersion, kind, metadata: { name: source.name }, type, data, binaryData };
  }

  #start(source: CopySpec): Watch {
    const { connection, host } = this.context;
    const life = new AbortController();
    onAbort(
      life.signal,
      onAbort(host.signal, () => life.abort()),
    );
    const selection = { namespace: source.namespace, fieldSelector: `metadata.name=${source.name}` };
    const informer = connection.informers.hold(toGroupVersionKind("v1", source.kind), life.signal, selection);
    const watch = { informer, tenants: new Set<string>(), stop: () => life.abort() };
    informer.subscribe(() => watch.tenants.forEach((tenant) => this.onChange(tenant)));
    this.#watches.set(keyOf(source), watch);
    return watch;
  }
}
