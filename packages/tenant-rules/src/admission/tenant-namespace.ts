import {
  andThen,
  type ClusterView,
  type KubeObject,
  type MaybePromise,
  NAMESPACE_KIND,
  type UserInfo,
} from "@pratique/core";
import type { Directory } from "../directory.js";
import { Requester } from "../requester.js";
import type { TenantVersion } from "../tenant-version.js";

/** A namespace, its Tenant, and the way to find out more. */
export interface TenantNamespace {
  namespace: KubeObject;
  tenant: TenantVersion;
  directory: Directory;
  cluster: ClusterView;
}

/** Undefined if the namespace belongs to no Tenant. One whose Tenant is gone is closed to all but administrators. */
export function tenantNamespaceOf(
  name: string,
  user: UserInfo,
  directory: Directory,
  cluster: ClusterView,
): MaybePromise<TenantNamespace | undefined> {
  return andThen(cluster.get(NAMESPACE_KIND, name), (namespace) => {
    const label = directory.tenantNameOf(namespace);
    const found = andThen(
      directory.find(label, cluster),
      (tenant) => tenant ?? missingFor(user, label, directory, cluster),
    );
    return andThen(found, (tenant) => namespace && tenant && { namespace, tenant, directory, cluster });
  });
}

function missingFor(
  user: UserInfo,
  label: string | undefined,
  directory: Directory,
  cluster: ClusterView,
): MaybePromise<TenantVersion | undefined> {
  return andThen(directory.missing(label, cluster), (missing) =>
    andThen(!missing || new Requester(user, directory, cluster).isAdministrator(), (isOpen) =>
      isOpen ? undefined : missing,
    ),
  );
}
