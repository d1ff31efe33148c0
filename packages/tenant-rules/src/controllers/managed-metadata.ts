import {
  addressOf,
  apiVersionOf,
  getOwn,
  type GroupVersionKind,
  isKubeError,
  isNamespaceKind,
  jsonEqual,
  kindKey,
  type KubeObject,
  toGroupVersionKind,
} from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import { RuleFault } from "../compiled-spec.js";
import { digestOf } from "../digest.js";
import { groupsOf, isInvisible, type KeyPolicy } from "../rules/metadata.js";
import type { LedgerSpec, ManagedKey } from "../schema/ledger.js";
import { METADATA_FIELDS } from "../schema/metadata.js";
import { KindWatches } from "./kind-watches.js";
import { requeueAfter } from "./requeue.js";
import { type ControllerContext, specOf } from "./controller-context.js";
import { tryAll } from "./try-all.js";

/** With no value, the key is to be removed. */
type Setting = ManagedKey & { value?: string };

const FIELD_MANAGER = "pratique-managed-metadata";
/** Until every replica has the new rules, admission may put a key back that is being removed. */
const RETIREMENT_DELAY_MS = 2000;

const ledgerOf = (namespace: string): string => `managed-${digestOf(namespace)}`;
const idOf = ({ apiVersion, kind, field, key }: ManagedKey): string => [apiVersion, kind, field, key].join(" ");
const kindIn = ({ apiVersion, kind }: ManagedKey): GroupVersionKind => toGroupVersionKind(apiVersion, kind);

/** Keeps `managed` values on the objects that exist, and removes the keys that are no longer managed. */
export class ManagedMetadataController {
  readonly queue: WorkQueue<string>;
  readonly #watches: KindWatches;
  readonly #retiringAt = new Map<string, number>();
  /** The Tenant whose status tells of a namespace's errors. */
  readonly #blamed = new Map<string, string>();

  constructor(private readonly context: ControllerContext) {
    const { host, connection } = context;
    this.#watches = new KindWatches(connection.informers, host.signal, ({ type, object: { metadata } }) => {
      if (type !== "DELETED" && context.tenantNameOf(metadata?.namespace)) this.queue.add(metadata?.namespace ?? "");
    });
    this.queue = new WorkQueue<string>({
      ...host,
      name: "tenant-managed-metadata",
      key: (namespace) => namespace,
      backoff: { firstMs: 250, maxMs: 60_000 },
      handle: (namespace, { signal }) => this.#handle(namespace, signal),
    });
    context.onSpecChange((tenant) => {
      for (const { metadata } of context.namespacesOf(tenant)) this.queue.add(metadata?.name ?? "");
    });
    context.namespaces.subscribe(({ object }) => this.queue.add(object.metadata?.name ?? ""));
    context.ledgers.subscribe(({ object }) => {
      const { managed } = specOf(object);
      if (managed) this.queue.add(managed.namespace);
    });
  }

  async #handle(namespace: string, signal: AbortSignal): Promise<Outcome> {
    const { reconcileErrors } = this.context;
    const topic = `managed metadata in ${namespace}`;
    const tenant = this.context.tenantNameOf(namespace);
    const blamed = this.#blamed.get(namespace);
    if (blamed !== undefined && blamed !== tenant) reconcileErrors.note(blamed, topic, undefined);
    this.#blamed.delete(namespace);
    if (tenant === undefined) return this.#reconcile(namespace, signal);
    this.#blamed.set(namespace, tenant);
    // Where the Tenant is gone, its values stay: one of them may be what keeps Pod Security on.
    return this.context.tenant(tenant) && this.context.isKnown(tenant)
      ? reconcileErrors.track(tenant, topic, () => this.#reconcile(namespace, signal))
      : undefined;
  }

  async #reconcile(namespace: string, signal: AbortSignal): Promise<Outcome> {
    const { ledgers, host, settings } = this.context;
    if (!settings.live.mayActIn(namespace)) return undefined;
    const wanted = await this.#wantedIn(namespace);
    const recorded = specOf(ledgers.get(ledgerOf(namespace), host.namespace)).managed?.keys ?? [];
    const retired = recorded.filter((key) => !wanted.has(idOf(key)));
    if (retired.length > 0) this.context.checkFresh();
    const retiresInMs = this.#untilRetirement(namespace, retired.length > 0);
    const changes = [...wanted.values(), ...(retiresInMs > 0 ? [] : retired)];

    // Recorded before it is written and forgotten after it is removed, so that a crash leaves no key behind.
    const record = async (add: readonly Setting[], remove: readonly ManagedKey[]): Promise<void> => {
      const edit = (spec: LedgerSpec): void => {
        const keys = new Map(
          [...(spec.managed?.keys ?? []), ...add].map(({ value, ...key }: Setting) => [idOf(key), key]),
        );
        for (const key of remove) keys.delete(idOf(key));
        if (keys.size > 0) spec.managed = { namespace, keys: [...keys.values()] };
        else delete spec.managed;
      };
      await settings.live.ledgers.change(ledgerOf(namespace), edit, signal);
    };
    if (recorded.length - retired.length < wanted.size) await record([...wanted.values()], []);

    const kinds = [...new Map(changes.map((change) => [kindKey(kindIn(change)), kindIn(change)])).values()];
    await this.#watches.use(
      namespace,
      kinds.filter((kind) => !isNamespaceKind(kind)),
    );
    await tryAll(
      kinds.map((kind) => async () => {
        const own = changes.filter((change) => kindKey(kindIn(change)) === kindKey(kind));
        const objects = await this.#objectsOf(kind, namespace, signal);
        await tryAll(objects.map((object) => () => this.#bringInLine(object, own, signal)));
      }),
    );
    if (retiresInMs <= 0) await record([], retired);
    return requeueAfter(retiresInMs > 0 ? retiresInMs : Infinity);
  }

  #untilRetirement(namespace: string, hasRetired: boolean): number {
    const now = this.context.host.clock.now();
    const at = hasRetired ? (this.#retiringAt.get(namespace) ?? now + RETIREMENT_DELAY_MS) : Infinity;
    if (hasRetired) this.#retiringAt.set(namespace, at);
    else this.#retiringAt.delete(namespace);
    return at - now;
  }

  /** Audiences play no part. The last rule for a key wins. */
  async #wantedIn(name: string): Promise<Map<string, Setting>> {
    const { context } = this;
    const namespace = context.namespaces.get(name);
    const rules = namespace && context.tenant(context.tenantNameOf(name))?.rulesIn(namespace);
    if (rules instanceof RuleFault) throw new Error(`${rules.rule}: ${rules.reason}`);
    const wanted = new Map<string, Setting>();
    for (const policy of rules?.all.metadata ?? []) {
      const { field, key, managed: value } = policy;
      // The controller has an administrator's rights, which a rule must not be able to borrow.
      if (value === undefined || isInvisible(field, key)) continue;
      for (const kind of await this.#kindsOf(policy)) {
        const setting = { apiVersion: apiVersionOf(kind), kind: kind.kind, field, key, value };
        wanted.set(idOf(setting), setting);
      }
    }
    return wanted;
  }

  async #kindsOf({ entry }: KeyPolicy): Promise<GroupVersionKind[]> {
    const { discovery } = this.context.settings.live;
    const found = await Promise.all(entry.kinds.map((kind) => discovery.kindsIn(groupsOf(entry), kind.trim())));
    return found.flat().filter((kind) => isNamespaceKind(kind) || (kind.namespaced && kind.resource !== "events"));
  }

  async #objectsOf(kind: GroupVersionKind, namespace: string, signal: AbortSignal): Promise<readonly KubeObject[]> {
    const { client, namespaces } = this.context;
    if (isNamespaceKind(kind)) {
      const own = namespaces.get(namespace) ?? (await client.get({ kind, name: namespace }, { signal }));
      return own ? [own] : [];
    }
    const informer = this.#watches.fresh(kind);
    if (informer) return informer.list(namespace);
    if (!(await client.resourceOf(kind, { signal }))) return [];
    throw new Error(`Pratique must be allowed to list, watch and patch the kind ${kind.kind}`);
  }

  async #bringInLine(object: KubeObject, settings: readonly Setting[], signal: AbortSignal): Promise<void> {
    const { client } = this.context;
    const { name, namespace, uid, deletionTimestamp } = object.metadata ?? {};
    const differing = (from: KubeObject): Setting[] =>
      settings.filter(({ field, key, value }) => getOwn(from.metadata?.[field], key) !== value);
    const isSet = ({ value }: Setting): boolean => value !== undefined;
    if (deletionTimestamp) return;
    try {
      // Applying cannot remove a key that admission wrote, since no manager owns it.
      const removals = differing(object).filter((setting) => !isSet(setting));
      const body = { metadata: metadataOf(removals) };
      if (removals.length > 0) await client.patch(addressOf(object), { type: "merge", body }, { signal });
      if (!differing(object).some(isSet)) return;
      // With its uid, an object that has just been deleted is not made again.
      const metadata = { name, namespace, uid, ...metadataOf(settings.filter(isSet)) };
      const options = { signal, force: true, fieldManager: FIELD_MANAGER };
      const applied = await client.apply({ apiVersion: object.apiVersion, kind: object.kind, metadata }, options);
      const [undone] = differing(applied).filter(isSet);
      if (undone) throw new Error(`admission changed ${undone.key} on the ${undone.kind} ${name ?? ""} again`);
    } catch (error) {
      if (!isKubeError(error, "NotFound")) throw error;
    }
  }
}

function metadataOf(settings: readonly Setting[]): object {
  const fields = METADATA_FIELDS.map((field) => {
    const own = settings.filter((setting) => setting.field === field);
    return [field, Object.fromEntries(own.map(({ key, value }) => [key, value ?? null]))] as const;
  });
  return Object.fromEntries(fields.filter(([, values]) => !jsonEqual(values, {})));
}
