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

export interface Narrowing {
  name?: string;
  namespace?: string;
  /** An empty value asks only that the label exists. */
  labels?: Labels;
  fields?: Record<string, string>;
}

/** What `K8s()` asks of a cluster, real or not. */
export interface Gateway extends Pick<
  KubeClient,
  "get" | "create" | "apply" | "patch" | "post" | "delete" | "resourceOf" | "request"
> {
  select(kind: GroupVersionKind, narrowing: Narrowing): Promise<ObjectList>;
}

const refuse = (): Promise<never> =>
  Promise.reject(new KubeError("this write is refused, since a scan is read-only", { code: 403, reason: "Forbidden" }));
const REFUSED_WRITES = { create: refuse, apply: refuse, patch: refuse, post: refuse, delete: refuse };

export function gatewayOf({ connection, cluster, readOnly }: Host): Gateway {
  if (!connection) return readOnly ? { ...offlineGateway(cluster), ...REFUSED_WRITES } : offlineGateway(cluster);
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
    select: (kind, narrowing) => client.list(kind, selectionOf(narrowing)),
  };
}

export function selectionOf({ name, namespace, labels = {}, fields = {} }: Narrowing): Selection {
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

/** Reads come from the given objects. A write succeeds where it could, so that the verdict is the cluster's, and changes nothing. */
function offlineGateway(cluster: ClusterView): Gateway {
  const scoped = async (kind: GroupVersionKind, namespace?: string): Promise<string | undefined> =>
    (await cluster.resourceOf(kind))?.namespaced === false ? undefined : namespace;
  const get = async <T>({ kind, name, namespace }: ObjectAddress): Promise<T | undefined> =>
    cloneJson(await cluster.get(kind, name, await scoped(kind, namespace))) as T | undefined;
  const existing = async <T>(address: ObjectAddress): Promise<T> => {
    const object = await get<T>(address);
    if (!object) throw notFound(address, (await cluster.resourceOf(address.kind))?.resource);
    return object;
  };
  return {
    get,
    async select(kind, { name, namespace, labels, fields = {} }) {
      const passes = compileFilters({ name, labels });
      const hasFields = (object: KubeObject): boolean =>
        Object.entries(fields).every(([path, value]) => fieldOf(object, path) === value);
      const objects = await cluster.list(kind, await scoped(kind, namespace));
      return { items: cloneJson(objects.filter((object) => passes(object) && hasFields(object))), resourceVersion: "" };
    },
    async create<T>(object: KubeObject) {
      const address = addressOf(object);
      const listed = await cluster.list(address.kind, await scoped(address.kind, address.namespace));
      if (!listed.some(({ metadata }) => metadata?.name === address.name)) return cloneJson(object) as T;
      throw new KubeError(`${address.kind.kind} "${address.name}" already exists`, {
        code: 409,
        reason: "AlreadyExists",
      });
    },
    apply: <T>(object: KubeObject) => Promise.resolve(cloneJson(object) as T),
    patch: existing,
    post: existing,
    delete: async (address) => (await get(address)) !== undefined,
    resourceOf: async (kind) => cluster.resourceOf(kind),
    request: (method, path) => Promise.reject(needsCluster(`${method} ${path}`)),
  };
}

export function needsCluster(what: string): KubeError {
  return new KubeError(`${what}: this needs a cluster, and there is none offline`, { code: 0, reason: "Unreachable" });
}

function fieldOf(object: KubeObject, path: string): string {
  const value = path
    .split(".")
    .reduce<unknown>((parent, key) => (isRecord(parent) ? getOwn(parent, key) : undefined), object);
  return messageOf(value ?? "");
}
