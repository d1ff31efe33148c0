import { type Connection, type Host, InputError, type Plugin } from "@pratique/core";
import { HttpKubeClient, inCluster, type InClusterOptions, loadKubeconfig } from "@pratique/kube";
import { isTenant, loadPoliciesFor, type PolicyOptions } from "@pratique/offline";
import { LiveCluster, provisionFor, SharedInformers } from "@pratique/watch-queue";

export type ClusterAccess = { kubeconfig: string } | { inCluster: InClusterOptions };

export interface Live {
  connection: Connection;
  cluster: LiveCluster;
  /** The policies, if any are named, the cluster's Tenants, and the plugin that fills their caches. */
  load(options: PolicyOptions): Promise<{ plugins: Plugin[]; cluster: LiveCluster }>;
  close(): void;
}

/** Reads the credentials. It asks nothing of the API server, which may be down. */
export async function connect(access: ClusterAccess, host: Host): Promise<Live> {
  const client = new HttpKubeClient(
    await ("kubeconfig" in access ? loadKubeconfig(access.kubeconfig) : inCluster(access.inCluster)),
  );
  const connection = { client, informers: new SharedInformers({ ...host, client }) };
  const cluster = new LiveCluster({ ...host, ...connection });
  // Kept from one load to the next, so that a change of the policy files does not restart its controllers.
  let storedTenants: Plugin | undefined;
  return {
    connection,
    cluster,
    async load(given) {
      const options = { ...given, tenants: { ...given.tenants, readsCapsuleLabel: false } };
      const loaded =
        options.policies.length > 0 ? await loadPoliciesFor({ ...host, cluster, connection }, options) : undefined;
      const plugins = loaded?.plugins ?? [];
      const inFile = loaded?.documents.find(({ object }) => isTenant(object));
      if (options.withoutTenants && inFile)
        throw new InputError(`${inFile.source}: a Tenant cannot be used with --no-tenants`);
      if (!options.withoutTenants && !inFile) {
        const { tenantRules } = await import("@pratique/tenant-rules");
        plugins.push((storedTenants ??= tenantRules(options.tenants)));
      }
      return { plugins: [...plugins, provisionFor(plugins, cluster)], cluster };
    },
    close: () => client.close(),
  };
}
