import { apiVersionOf, kindOf, type KubeObject, messageOf } from "@pratique/core";
import { WorkQueue } from "@pratique/watch-queue";
import type { CompiledSpec } from "../compiled-spec.js";
import { digestOf } from "../digest.js";
import { type NamespaceObject, objectKey, objectsIn, placed } from "../namespace-objects.js";
import type { LedgerSpec } from "../schema/ledger.js";
import { fill, type TemplateScope } from "../templates.js";
import type { TenantVersion } from "../tenant-version.js";
import { type ControllerContext, specOf } from "./controller-context.js";
import { ObjectSources } from "./object-sources.js";
import { ObjectWriter } from "./object-writer.js";
import { tryAll, tryAllAtOnce } from "./try-all.js";

type Item = NonNullable<LedgerSpec["objects"]>["items"][number];

const ledgerOf = (namespace: string): string => `objects-${digestOf(namespace)}`;
const keyOf = (item: Item): string => objectKey(kindOf(item), item.name);
const itemOf = ({ kind, name }: NamespaceObject): Item => ({ apiVersion: apiVersionOf(kind), kind: kind.kind, name });

/** Keeps the objects that Tenants call for in their namespaces, and deletes those that it made once they do not. */
export class ObjectController {
  readonly queue: WorkQueue<string>;
  readonly #writer: ObjectWriter;
  readonly #sources: ObjectSources;
  /** By namespace, what it last had all its objects for. */
  readonly #completed = new Map<string, { uid: string | undefined; spec: CompiledSpec }>();
  #onComplete: ((namespace: string) => void) | undefined;

  constructor(private readonly context: ControllerContext) {
    this.queue = new WorkQueue<string>({
      ...context.host,
      name: "tenant-objects",
      key: (namespace) => namespace,
      backoff: { firstMs: 100, maxMs: 30_000 },
      handle: (namespace, { signal }) =>
        context.reconcileErrors.trackIn(namespace, context.tenantNameOf(namespace), "objects", () =>
          this.#reconcile(namespace, signal),
        ),
    });
    const addAll = (tenant: string): void => {
      for (const { metadata } of context.namespacesOf(tenant)) this.queue.add(metadata?.name ?? "");
    };
    this.#writer = new ObjectWriter(context, (namespace) => this.queue.add(namespace));
    this.#sources = new ObjectSources(context, addAll);
    context.onSpecChange((tenant) => {
      this.#sources.use(tenant, context.tenant(tenant)?.spec.objects.flatMap(({ source }) => source ?? []) ?? []);
      addAll(tenant);
    });
    context.webhooks.onChange(() => context.tenantNames().forEach(addAll));
    context.namespaces.subscribe(({ object }) => this.queue.add(object.metadata?.name ?? ""));
    context.ledgers.subscribe(({ object }) => {
      const { objects } = specOf(object);
      if (objects) this.queue.add(objects.namespace);
    });
  }

  /** Whether the namespace has had every object that the Tenant calls for. */
  isComplete({ metadata }: KubeObject, { spec }: TenantVersion): boolean {
    const completed = this.#completed.get(metadata?.name ?? "");
    return spec.objects.length === 0 || (completed?.spec === spec && completed.uid === metadata?.uid);
  }

  onComplete(listener: (namespace: string) => void): void {
    this.#onComplete = listener;
  }

  async #reconcile(name: string, signal: AbortSignal): Promise<string | undefined> {
    const { context } = this;
    const namespace = context.namespaces.get(name);
    const tenantName = context.tenantNameOf(name);
    const tenant = context.tenant(tenantName);
    if (!namespace) this.#completed.delete(name);
    if (!context.settings.live.mayActIn(name) || namespace?.metadata?.deletionTimestamp) return;
    // Where the Tenant is gone or invalid, its objects stay: one of them may be what isolates the Pods.
    if (tenantName !== undefined && (!tenant || tenant.fault)) return;

    // No webhook has checked the labels of an excluded namespace.
    if (namespace && context.webhooks.excludedNamespaces.includes(name)) return;

    const recorded = specOf(context.ledgers.get(ledgerOf(name), context.host.namespace)).objects?.items ?? [];
    const recordedKeys = new Set(recorded.map(keyOf));
    const wanted = objectsIn(tenant?.spec.objects ?? [], namespace?.metadata);
    const missing: string[] = [];
    const added: Item[] = [];
    const writes: (() => Promise<void>)[] = [];
    const plan = async (key: string, object: NamespaceObject): Promise<void> => {
      const isNew = !recordedKeys.has(key);
      const made = await this.#make(object, isNew, { tenant: tenant?.object ?? {}, namespace: namespace ?? {} });
      if (typeof made === "string") {
        missing.push(`${object.path}: ${made}`);
        wanted.delete(key);
        return;
      }
      if (isNew) await this.#writer.checkFree(made, signal).then(() => added.push(itemOf(object)));
      writes.push(() => this.#writer.keep(made, signal).catch(at(object.path)));
    };
    await tryAll([
      () =>
        tryAllAtOnce(
          [...wanted].map(
            ([key, object]) =>
              () =>
                plan(key, object).catch(at(object.path)),
          ),
        ),
      async () => {
        // Recorded before they are made and forgotten after they are deleted, so that a crash leaves none behind.
        if (added.length > 0) await this.#record(name, added, [], signal);
        await tryAllAtOnce(writes);
      },
    ]);
    // Not after a failure, since what failed may be the replacement of what would be deleted.
    await this.#prune(
      name,
      recorded.filter((item) => !wanted.has(keyOf(item))),
      signal,
    );
    if (tenant && namespace && !this.isComplete(namespace, tenant)) {
      this.#completed.set(name, { uid: namespace.metadata?.uid, spec: tenant.spec });
      this.#onComplete?.(name);
    }
    // A source that is missing holds nothing up, but the Tenant's status tells of it.
    return missing.length > 0 ? missing.sort().join("; ") : undefined;
  }

  /** The object to apply, or why there is none. */
  async #make(
    { template = {}, source }: NamespaceObject,
    isNew: boolean,
    scope: TemplateScope,
  ): Promise<KubeObject | string> {
    if (!source) return placed(fill(template, scope), scope);
    // Until then, anyone who may label a namespace could have a Secret sent to it.
    if (isNew && !this.context.webhooks.coverTenants) return "nothing is copied until the webhooks cover Tenants";
    const copy = await this.#sources.copyOf(source);
    return typeof copy === "string" ? copy : placed(copy, scope);
  }

  async #prune(namespace: string, items: readonly Item[], signal: AbortSignal): Promise<void> {
    if (items.length === 0) return;
    this.context.checkFresh();
    await tryAll(
      items.map((item) => () => this.#writer.delete({ kind: kindOf(item), name: item.name, namespace }, signal)),
    );
    await this.#record(namespace, [], items, signal);
  }

  async #record(namespace: string, add: readonly Item[], remove: readonly Item[], signal: AbortSignal): Promise<void> {
    const edit = (spec: LedgerSpec): void => {
      const items = new Map([...(spec.objects?.items ?? []), ...add].map((item) => [keyOf(item), item]));
      for (const item of remove) items.delete(keyOf(item));
      if (items.size > 0) spec.objects = { namespace, items: [...items.values()] };
      else delete spec.objects;
    };
    await this.context.settings.live.ledgers.change(ledgerOf(namespace), edit, signal);
  }
}

function at(path: string): (cause: unknown) => never {
  return (cause) => {
    throw new Error(`${path}: ${messageOf(cause)}`, { cause });
  };
}
