import type { AdmissionRequest, UserInfo } from "./admission.js";
import { type ApiResource, isNamespaceKind } from "./cluster-view.js";
import type { KubeObject } from "./objects.js";

export interface RequestParts {
  uid: string;
  resource: ApiResource;
  /** The operation follows from which of the two objects there are. */
  object: KubeObject | null;
  oldObject: KubeObject | null;
  /** By default an administrator. */
  user?: UserInfo;
  dryRun?: boolean;
}

const OPTIONS_KINDS = { CREATE: "CreateOptions", UPDATE: "UpdateOptions", DELETE: "DeleteOptions" };

/** The request that the API server would send. */
export function requestFor({ uid, resource, object, oldObject, user, dryRun = false }: RequestParts): AdmissionRequest {
  const { group, version } = resource;
  const kind = { group, version, kind: resource.kind };
  const coordinates = { group, version, resource: resource.resource };
  const metadata = (object ?? oldObject)?.metadata;
  const name = metadata?.name;
  const namespace = isNamespaceKind(kind) ? name : metadata?.namespace;
  const operation = !object ? "DELETE" : oldObject ? "UPDATE" : "CREATE";
  return {
    uid,
    kind,
    resource: coordinates,
    requestKind: kind,
    requestResource: coordinates,
    ...(name && { name }),
    ...(namespace && { namespace }),
    operation,
    userInfo: user ?? { username: "kubernetes-admin", groups: ["system:masters", "system:authenticated"] },
    object,
    oldObject,
    dryRun,
    options: { apiVersion: "meta.k8s.io/v1", kind: OPTIONS_KINDS[operation] },
  };
}

/** A namespaced object gets a namespace if it has none, and any other loses the one that it has. */
export function placeIn(
  fallback: string,
  object: KubeObject,
  { namespaced }: Pick<ApiResource, "namespaced">,
): KubeObject {
  if (namespaced && object.metadata?.namespace) return object;
  const { namespace, ...metadata } = object.metadata ?? {};
  return { ...object, metadata: namespaced ? { ...metadata, namespace: fallback } : metadata };
}
