import { andThen, type ClusterView, type KubeObject, type MaybePromise, NAMESPACE_KIND } from "@pratique/core";
import type { Directory } from "../directory.js";
import type { TenantVersion } from "../tenant-version.js";

/** A namespace, its Tenant, and the way to find out more. */
export interface Territory {
  namespace: KubeObject;
  tenant: TenantVersion;
  directory: Directory;
  cluster: ClusterView;
}

/** Undefined if the namespace belongs to no Tenant. */
export function territoryOf(
  name: string,
  directory: Directory,
  cluster: ClusterView,
): MaybePromise<Territory | undefined> {
  return andThen(cluster.get(NAMESPACE_KIND, name), (namespace) =>
    andThen(
      directory.find(directory.tenantNameOf(namespace), cluster),
      (tenant) => namespace && tenant && { namespace, tenant, directory, cluster },
    ),
  );
}
