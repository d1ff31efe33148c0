import { PEPR_FINALIZER } from "@pratique/capability/stored";
import {
  addressOf,
  type ApiResource,
  type ClusterNeed,
  isKubeError,
  type KubeObject,
  messageOf,
  type ObjectMeta,
} from "@pratique/core";
import { FinalizerRecord, scopeContains, scopesOf, type WatchScope } from "@pratique/watch-queue";
import { isAbout } from "../rights/inferred-rights.js";
import { type MigrationOptions, retryingConflicts } from "./settings.js";
import { fieldTakeover, finalizerTakeover, hasPeprFinalizer, isMarkedBy } from "./takeover.js";

export interface Succession {
  /** Of the modules that are taken over. */
  uuids: readonly string[];
  needs: readonly ClusterNeed[];
  /** Of Pepr's other modules in the cluster, which have the same finalizer. */
  otherUuids: readonly string[];
  takesFields: boolean;
}

/** Takes over Pepr's finalizers and managed fields. It reads every kind, to find the finalizers that nothing would remove. */
export async function takeOverObjects(succession: Succession, options: MigrationOptions): Promise<void> {
  const { client } = options;
  const recorded = await new FinalizerRecord(client, options).read({});
  const takeover = new ObjectTakeover(succession, recorded, options);
  const attempt = (what: string, work: () => Promise<void>): Promise<void> =>
    work().catch((error: unknown) => {
      if (!isKubeError(error)) throw error;
      if (!isKubeError(error, "KindNotServed", "NotFound")) options.onLeft(`cannot ${what}: ${messageOf(error)}`);
    });
  for (const group of await client.groups()) {
    await attempt(`read the API group "${group}"`, async () => {
      for (const resource of storedOf(await client.resourcesIn(group))) {
        await attempt(`list ${resource.resource}`, async () => {
          for await (const { items } of client.pages(resource, { outlastsSnapshot: true }))
            for (const object of items) await attempt(`change ${nameOf(object)}`, () => takeover.of(object, resource));
        });
      }
    });
  }
  if (takeover.waiting > 0) {
    options.onLeft(
      `${PEPR_FINALIZER} stays on ${takeover.waiting} of the module's objects until "${options.id}" runs its Finalize; ` +
        "switch it to --mode enforce, and run this again",
    );
  }
}

class ObjectTakeover {
  /** How many objects have a Finalize that the installation does not run yet. */
  waiting = 0;
  readonly #finalized: WatchScope[];

  constructor(
    private readonly succession: Succession,
    /** What the installation's leader says that it finalizes. */
    private readonly recorded: readonly WatchScope[],
    private readonly options: MigrationOptions,
  ) {
    this.#finalized = succession.needs.filter(({ finalized }) => finalized).flatMap(scopesOf);
  }

  async of(object: KubeObject, resource: ApiResource): Promise<void> {
    const { id } = this.options;
    if (hasPeprFinalizer(object) && this.#takesFinalizerOf(object)) {
      const patched = await this.#patch(object, "finalizer", (current) => finalizerTakeover(current, id));
      if (patched && finalizerTakeover(patched, id) && !isMarkedBy(this.succession.otherUuids, patched))
        this.options.onLeft(`a webhook has put ${PEPR_FINALIZER} back on ${nameOf(object)}; is Pepr still running?`);
    }
    // What the module may not patch, it cannot have applied.
    const applying = { kind: resource, resource: resource.resource, verbs: ["patch"] };
    if (
      this.succession.takesFields &&
      fieldTakeover(object) &&
      this.succession.needs.some((one) => isAbout(one, applying))
    )
      await this.#patch(object, "fields", fieldTakeover);
  }

  #takesFinalizerOf(object: KubeObject): boolean {
    const { otherUuids, uuids } = this.succession;
    const isShared = isMarkedBy(otherUuids, object);
    const isIn = (scopes: readonly WatchScope[]): boolean =>
      scopes.some((one) => scopeContains(one, addressOf(object)));
    if (isShared && !isMarkedBy(uuids, object)) return false;
    if (!isIn(this.#finalized)) {
      if (!isShared)
        this.options.onLeft(
          `${nameOf(object)} has ${PEPR_FINALIZER}, and no Finalize is for it; remove that, or its deletion will hang`,
        );
      return false;
    }
    // In the modes warn and audit, Pratique would take its own finalizer off without running the Finalize.
    if (!isIn(this.recorded)) this.waiting++;
    return isIn(this.recorded);
  }

  async #patch(
    listed: KubeObject,
    what: string,
    changeOf: (object: KubeObject) => ObjectMeta | undefined,
  ): Promise<KubeObject | undefined> {
    const { client, dryRun } = this.options;
    const patched = await retryingConflicts(async (attempt) => {
      const object = attempt === 1 ? listed : await client.get(addressOf(listed));
      const change = object && changeOf(object);
      if (!change) return undefined;
      const metadata = { ...change, resourceVersion: object.metadata?.resourceVersion };
      return client.patch(addressOf(object), { type: "merge", body: { metadata } }, { dryRun });
    });
    if (patched) this.options.onChange(`take over the ${what} of ${nameOf(listed)}`);
    return patched;
  }
}

/** Each in one version, since the others show the same objects. Events are many, and nothing applies or finalizes one. */
function storedOf(resources: readonly ApiResource[]): ApiResource[] {
  const usable = resources.filter(
    ({ kind, verbs }) => kind !== "Event" && verbs?.includes("list") && verbs.includes("patch"),
  );
  return usable.filter((one) => usable.find(({ resource }) => resource === one.resource) === one);
}

function nameOf({ kind = "", metadata: { name = "", namespace } = {} }: KubeObject): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}
