import {
  addressOf,
  type ApiCall,
  type GroupVersionKind,
  type Host,
  type KubeObject,
  type ObjectAddress,
  type Patch,
  type WriteOptions,
} from "@pratique/core";
import type { CapabilityIdentity } from "../current-capability.js";
import type { ApiClient } from "./api-client.js";

type Target = Omit<ObjectAddress, "name"> & { name?: string };

/** A client that first tells the host what RBAC would be asked about each call. */
export function reportingCalls(
  api: ApiClient,
  { onApiCall, cluster }: Host,
  capability: CapabilityIdentity | undefined,
  plural: string | undefined,
): ApiClient {
  if (!onApiCall) return api;
  const resourceOf = async (kind: GroupVersionKind): Promise<{ resource?: string; namespaced?: boolean }> =>
    (await cluster.resourceOf(kind)) ?? { resource: plural };
  async function reporting<T>(
    call: Target & Pick<ApiCall, "verbs" | "subresource">,
    run: () => T,
  ): Promise<Awaited<T>> {
    const { resource, namespaced } = await resourceOf(call.kind);
    const namespace = namespaced === false ? undefined : call.namespace;
    onApiCall?.({ ...call, namespace, resource, capability: capability?.name, moduleId: capability?.moduleId });
    return await run();
  }
  return {
    ...api,
    get: <T>(address: ObjectAddress) => reporting({ ...address, verbs: ["get"] }, () => api.get<T>(address)),
    select: (kind, selectors) => {
      const { namespace, fields, name = fields?.["metadata.name"] } = selectors;
      return reporting({ kind, namespace, name, verbs: ["list"] }, () => api.select(kind, selectors));
    },
    // The name is not in a create's path, so no rule can allow one by name.
    create: <T>(object: KubeObject, options?: WriteOptions) =>
      reporting({ ...addressOf(object), name: undefined, verbs: ["create"] }, () => api.create<T>(object, options)),
    async apply<T>(object: KubeObject, options?: WriteOptions) {
      const address = addressOf(object);
      const verbs = (await api.get(address)) ? ["patch"] : ["create", "patch"];
      return reporting({ ...address, verbs }, () => api.apply<T>(object, options));
    },
    patch: <T>(address: ObjectAddress, patch: Patch, options?: WriteOptions) =>
      reporting({ ...address, subresource: options?.subresource, verbs: ["patch"] }, () =>
        api.patch<T>(address, patch, options),
      ),
    post: <T>(address: ObjectAddress, subresource: string, body: KubeObject, options?: WriteOptions) =>
      reporting({ ...address, subresource, verbs: ["create"] }, () => api.post<T>(address, subresource, body, options)),
    delete: (address, options) => reporting({ ...address, verbs: ["delete"] }, () => api.delete(address, options)),
  };
}
