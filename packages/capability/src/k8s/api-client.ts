import {
  addressOf,
  cloneJson,
  type ClusterView,
  getOwn,
  type GroupVersionKind,
  type Host,
  isRecord,
  type KubeClient,
  KubeError,
  type KubeObject,
  type Labels,
  messageOf,
  type ObjectAddress,
  type ObjectList,
  type Selection,
} from "@pratique/core";
import { compileFilters } from "@pratique/matcher";

export interface ObjectSelectors {
  name?: string;
  namespace?: string;
  /** An empty value asks only that the label exists. */
  labels?: Labels;
  fields?: Record<string, string>;
}

/** What `K8s()` asks of a cluster, real or not. */
export interface ApiClient extends Pick<
  KubeClient,
  "get" | "create" | "apply" | "patch" | "post" | "delete" | "resourceOf" | "request"
> {
  select(kind: GroupVersionKind, selectors: ObjectSelectors): Promise<ObjectList>;
}

const refuse = (): Promise<never> =>
  Promise.reject(new KubeError("this write is refused, since a scan is read-only", { code: 403, reason: "Forbidden" }));
const REFUSED_WRITES = { create: refuse, apply: refuse, patch: refuse, post: refuse, delete: refuse };

export function apiClientOf({ connection, cluster, readOnly }: Host): ApiClient {
  if (!connection) return readOnly ? { ...offlineClient(cluster), ...REFUSED_WRITES } : offlineClient(cluster);
  const { client } = connection;
  return {
    get: client.get.bind(client),
    create: client.create.bind(client),
    apply: client.apply.bind(client),
    patch: client.patch.bind(client),
    post: client.post.bind(client),
    delete: client.delete.bind(client),
    resourceOf: client.resourceOf.bind(client),
    request: client.request.bind(client),
    select: (kind, selectors) => client.list(kind, selectionOf(selectors)),
  };
}

export function selectionOf({ name, namespace, labels = {}, fields = {} }: ObjectSelectors): Selection {
  const labelTerms = Object.entries(labels).map(([key, value]) => (value === "" ? key : `${key}=${value}`));
  const fieldTerms = Object.entries({ ...fields, ...(name && { "metadata.name": name }) }).map(
    ([path, value]) => `${path}=${value.replace(/[\\,=]/g, "\\$&")}`,
  );
  return {
    namespace,
    labelSelector: labelTerms.join(",") || undefined,
    fieldSelector: fieldTerms.join(",") || undefined,
  };
}

export function notFound({ kind, name }: ObjectAddress, resource = kind.kind): KubeError {
  const message = `${resource}${kind.group && `.${kind.group}`} "${name}" not found`;
  return new KubeError(message, { code: 404, reason: "NotFound" });
}

/** The view's objects are shared and frozen, so the caller gets copies. */
export function readsFrom(cluster: ClusterView): Pick<ApiClient, "get" | "select"> {
  const scoped = async (kind: GroupVersionKind, namespace?: string): Promise<string | undefined> =>
    (await cluster.resourceOf(kind))?.namespaced === false ? undefined : namespace;
  return {
    get: async <T>({ kind, name, namespace }: ObjectAddress) =>
      cloneJson(await cluster.get(kind, name, await scoped(kind, namespace))) as T | undefined,
    async select(kind, selectors) {
      const objects = await cluster.list(kind, await scoped(kind, selectors.namespace));
      const items = objects.filter(compileSelectors(selectors)).sort(byStorageKey);
      return { items: cloneJson(items), resourceVersion: "" };
    },
  };
}

/** All but the namespace, which counts only for a kind that has one. */
export function compileSelectors({ name, labels, fields = {} }: ObjectSelectors): (object: KubeObject) => boolean {
  const passes = compileFilters({ name, labels });
  return (object) => passes(object) && Object.entries(fields).every(([path, value]) => hasField(object, path, value));
}

/** The API server's order. A cache has its objects in the order in which they came. */
function byStorageKey(left: KubeObject, right: KubeObject): number {
  const keyOf = ({ metadata }: KubeObject): string => `${metadata?.namespace ?? ""}/${metadata?.name ?? ""}`;
  return keyOf(left) < keyOf(right) ? -1 : 1;
}

/** Reads come from the given objects. A write succeeds where it could, so that the verdict is the cluster's, and changes nothing. */
function offlineClient(cluster: ClusterView): ApiClient {
  const { get, select } = readsFrom(cluster);
  const existing = async <T>(address: ObjectAddress): Promise<T> => {
    const object = await get<T>(address);
    if (!object) throw notFound(address, (await cluster.resourceOf(address.kind))?.resource);
    return object;
  };
  return {
    get,
    select,
    async create<T>(object: KubeObject) {
      const { kind, name, namespace } = addressOf(object);
      if (!name || (await select(kind, { name, namespace })).items.length === 0) return cloneJson(object) as T;
      throw new KubeError(`${kind.kind} "${name}" already exists`, { code: 409, reason: "AlreadyExists" });
    },
    apply: <T>(object: KubeObject) => Promise.resolve(cloneJson(object) as T),
    patch: existing,
    post: existing,
    delete: async (address) => (await get(address)) !== undefined,
    resourceOf: async (kind) => cluster.resourceOf(kind),
    request: (method, path) => Promise.reject(needsCluster(`${method} ${path}`)),
  };
}

function needsCluster(what: string): KubeError {
  return new KubeError(`${what}: this needs a cluster, and there is none offline`, { code: 0, reason: "Unreachable" });
}

/** The API server leaves out a field that has its zero value, and selects by that value all the same. */
function hasField(object: KubeObject, path: string, wanted: string): boolean {
  const value = path
    .split(".")
    .reduce<unknown>((parent, key) => (isRecord(parent) ? getOwn(parent, key) : undefined), object);
  return value == null ? ["", "false", "0"].includes(wanted) : messageOf(value) === wanted;
}
