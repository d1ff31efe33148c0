import type { Connection, Host, Plugin } from "@pratique/core";
import { ConnectedPolicies } from "@pratique/offline";
import { LiveCluster, provisionFor } from "@pratique/watch-queue";
import { engineOptionsOf } from "./engine-options.js";
import type { ServerOptions } from "./server.js";

/** The plugins of a server that has a cluster. */
export class LivePolicies {
  readonly cluster: LiveCluster;
  readonly #policies: ConnectedPolicies;

  constructor(host: Host, connection: Connection) {
    this.cluster = new LiveCluster({ ...host, ...connection });
    this.#policies = new ConnectedPolicies({ ...host, cluster: this.cluster, connection });
  }

  /** The policies, the cluster's Tenants, and the plugin that fills their caches. */
  async load(options: ServerOptions): Promise<Plugin[]> {
    const plugins = await this.#policies.load({
      ...options,
      excludedNamespaces: options.register?.excludedNamespaces,
      registersWebhooks: options.register !== undefined,
    });
    if (options.reports) {
      const { policyReports } = await import("@pratique/policy-reports");
      plugins.push(policyReports(plugins, await engineOptionsOf(options)));
    }
    return [...plugins, provisionFor(plugins, this.cluster)];
  }
}
