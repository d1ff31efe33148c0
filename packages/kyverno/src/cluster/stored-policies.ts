import {
  type Change,
  type Connection,
  type GroupVersionKind,
  type Host,
  type Informer,
  isKubeError,
  jsonEqual,
  type KubeObject,
  messageOf,
  onAbort,
} from "@pratique/core";
import { LiveCluster, needsOf } from "@pratique/watch-queue";
import type { Activity } from "../background/activity.js";
import { LEASE_KIND } from "../background/needs.js";
import type { BackgroundPlugin } from "../background/policy.js";
import type { KyvernoOptions } from "../kind.js";
import { AUTHOR_CHECK, checkAddressOf, isChecked, policyIdIn, REVIEWED } from "./author-checks.js";
import { isNamespaced, policyKinds } from "./definitions.js";
import { authorNeeds } from "./rights.js";
import {
  addressOfId,
  compileStored,
  definitionsIn,
  describeAll,
  idOf,
  refused,
  type StoredPolicy,
} from "./stored-policy.js";

/** Hears of a policy that has come, changed or gone. `last` is how one that has gone was last stored. */
type Listener = (id: string, last?: KubeObject) => void;

const UNCHECKED = `its author is not known to have the rights that it uses; have someone who has them review it, and set the annotation ${REVIEWED} to a new value`;

export function activitiesOf({ plugins }: StoredPolicy): Activity[] {
  return plugins.flatMap((plugin: Partial<BackgroundPlugin>) => plugin.activity ?? []);
}

const essenceOf = ({ spec, metadata }: KubeObject): unknown => [
  spec ?? null,
  metadata?.uid ?? null,
  metadata?.annotations ?? null,
];

/** The policies in a cluster, each compiled and started by itself as it changes. */
export class StoredPolicies {
  /** Resolves once all that could be listed have been compiled. */
  readonly loaded: Promise<void>;
  isLoaded = false;
  /** The ids of the policies in files, which override stored ones. */
  #overridden: ReadonlySet<string> = new Set();
  readonly #entries = new Map<string, { policy: StoredPolicy; life: AbortController; isTrusted: boolean }>();
  readonly #informers = new Map<string, Informer>();
  readonly #listeners = new Set<Listener>();
  /** The latest version of each that has yet to be compiled. */
  readonly #changed = new Map<string, Change>();
  /** The Leases of the authors' checks, by name. */
  readonly #checks = new Map<string, KubeObject>();
  #lastChange: Promise<void> = Promise.resolve();
  /** The engine's, once it has started the plugin. */
  #engineHost: Host | undefined;

  constructor(
    private readonly host: Host,
    private readonly connection: Connection,
    private readonly options: KyvernoOptions,
  ) {
    const checks = this.#followChecks();
    this.loaded = Promise.all(policyKinds().map((kind) => this.#follow(kind, checks)))
      .then(() => this.#lastChange)
      .then(() => void (this.isLoaded = true));
    this.loaded.catch(() => undefined);
  }

  /** In the order of their ids, so that all replicas mutate alike. */
  get running(): StoredPolicy[] {
    const all = [...this.#entries.values()].map(({ policy }) => policy);
    return all.filter(({ id }) => !this.isOverridden(id)).sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  get(id: string): StoredPolicy | undefined {
    return this.#entries.get(id)?.policy;
  }

  /** With its status as the cache has it now. */
  latestOf({ object: { kind = "", metadata } }: StoredPolicy): KubeObject | undefined {
    return this.#informers.get(kind)?.get(metadata?.name ?? "", metadata?.namespace);
  }

  isOverridden(id: string): boolean {
    return this.#overridden.has(id);
  }

  override(ids: ReadonlySet<string>): void {
    const before = this.#overridden;
    this.#overridden = ids;
    for (const id of this.#entries.keys()) if (before.has(id) !== ids.has(id)) this.#announce(id);
  }

  /** Tells of those that there are, and then of each change, until the signal aborts. */
  subscribe(signal: AbortSignal, listener: Listener): void {
    for (const id of this.#entries.keys()) listener(id);
    this.#listeners.add(listener);
    onAbort(signal, () => this.#listeners.delete(listener));
  }

  /** Starts the policies' own plugins, now and as they come. */
  start(engineHost: Host): Promise<void> {
    return (this.#lastChange = this.#lastChange.then(async () => {
      this.#engineHost = engineHost;
      for (const entry of this.#entries.values()) {
        const { policy } = entry;
        entry.policy = await this.#started(policy, entry.life);
        if (entry.policy !== policy) this.#announce(policy.id);
      }
    }));
  }

  async #follow(kind: GroupVersionKind, checks: Promise<void>): Promise<void> {
    const informer = this.connection.informers.hold(kind, this.host.signal);
    this.#informers.set(kind.kind, informer);
    if (isNamespaced(kind.kind)) await checks;
    informer.subscribe((change) => this.#queue(change));
    await this.#listed(informer, kind);
  }

  #followChecks(): Promise<void> {
    const { host } = this;
    const selection = { namespace: host.namespace, labelSelector: `${AUTHOR_CHECK}=${host.id}` };
    const informer = this.connection.informers.hold(LEASE_KIND, host.signal, selection);
    informer.subscribe(({ type, object: lease }) => {
      if (type === "DELETED") this.#checks.delete(lease.metadata?.name ?? "");
      else this.#checks.set(lease.metadata?.name ?? "", lease);
      const { kind, name, namespace } = addressOfId(policyIdIn(lease));
      const object = this.#informers.get(kind.kind)?.get(name, namespace);
      if (object) this.#queue({ type: "MODIFIED", object, previous: object });
    });
    return this.#listed(informer, LEASE_KIND, host.namespace);
  }

  async #listed(informer: Informer, kind: GroupVersionKind, namespace?: string): Promise<void> {
    const { signal, log } = this.host;
    await informer.settled();
    if (informer.isFilled) return;
    // A kind whose CRD is yet to be installed has no objects. After any other failure it may have.
    const failure = await this.connection.client.list(kind, { namespace, signal }).catch((error: unknown) => error);
    if (isKubeError(failure, "Forbidden"))
      log.error({ kind: kind.kind, reason: failure.message }, "may not read a kind, so none of it is applied");
    else if (!isKubeError(failure, "KindNotServed", "NotFound")) await informer.filled();
  }

  #queue(change: Change): void {
    if (this.#changed.size === 0) this.#lastChange = this.#lastChange.then(() => this.#takeChanges());
    this.#changed.set(idOf(change.object), change);
  }

  async #takeChanges(): Promise<void> {
    const changes = [...this.#changed];
    this.#changed.clear();
    const definitions = definitionsIn(this.host.cluster);
    for (const [id, { type, object }] of changes) {
      const known = this.#entries.get(id);
      // A finalizer must not keep it in force.
      const isGone = type === "DELETED" || object.metadata?.deletionTimestamp !== undefined;
      const isTrusted =
        !isNamespaced(object.kind ?? "") ||
        isChecked(object, this.#checks.get(checkAddressOf(this.host, object).name), this.options);
      if (isGone) this.#entries.delete(id);
      else if (known?.isTrusted !== isTrusted || !jsonEqual(essenceOf(known.policy.object), essenceOf(object))) {
        const life = new AbortController();
        const compiled = await compileStored(object, this.options, this.host, definitions);
        const policy =
          isTrusted || authorNeeds(compiled, object.metadata?.namespace ?? "").length === 0
            ? await this.#started(compiled, life)
            : refused(object, UNCHECKED);
        this.#entries.set(id, { policy, life, isTrusted });
        this.#report(policy);
      }
      if (known !== this.#entries.get(id)) known?.life.abort();
      this.#announce(id, isGone ? object : undefined);
    }
  }

  #announce(id: string, last?: KubeObject): void {
    for (const listener of this.#listeners) listener(id, last);
  }

  #report({ id, errors }: StoredPolicy): void {
    if (errors.length > 0)
      this.host.log.error(
        { policy: id, reason: describeAll(errors) },
        "a policy from the cluster is invalid, so it is not applied",
      );
  }

  async #started(policy: StoredPolicy, life: AbortController): Promise<StoredPolicy> {
    const engineHost = this.#engineHost;
    if (!engineHost) return policy;
    const host = { ...engineHost, signal: AbortSignal.any([life.signal, engineHost.signal]) };
    for (const activity of activitiesOf(policy)) activity.isCurrent = () => this.#isCurrent(policy);
    try {
      for (const plugin of policy.plugins) await plugin.start?.(host);
    } catch (error) {
      return { ...policy, plugins: [], errors: [{ path: "spec", message: messageOf(error) }] };
    }
    // It serves meanwhile, with direct reads. No namespace's policy makes all replicas cache a kind.
    this.#prepare(policy, host).catch(() => undefined);
    return policy;
  }

  async #prepare({ object, plugins, policies }: StoredPolicy, host: Host): Promise<void> {
    const { cluster, signal } = host;
    if (!(cluster instanceof LiveCluster)) return;
    const groups = policies
      .flatMap(({ constraints }) => constraints.resourceRules ?? [])
      .flatMap(({ apiGroups }) => apiGroups);
    await cluster.discover(groups.filter((group) => group !== "*"));
    if (!isNamespaced(object.kind ?? "")) await cluster.cache(needsOf(plugins), signal);
    for (const plugin of plugins) await plugin.prepare?.(host);
  }

  #isCurrent(policy: StoredPolicy): boolean {
    const latest = this.latestOf(policy);
    const isFresh = this.#informers.get(policy.object.kind ?? "")?.isFresh === true;
    return (
      isFresh &&
      latest !== undefined &&
      !latest.metadata?.deletionTimestamp &&
      jsonEqual(essenceOf(latest), essenceOf(policy.object))
    );
  }
}
