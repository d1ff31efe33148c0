import type { Host, Plugin } from "@pratique/core";
import type { EngineOptions } from "@pratique/engine";
import { needsFor } from "./needs.js";
import { Reporter } from "./reporter.js";
import { scannedPolicies } from "./scanner.js";
import { ensureViewRole } from "./view-role.js";

export interface PolicyReportsOptions extends Pick<EngineOptions, "workloads" | "podDefaults"> {
  /** How often everything is scanned though nothing is known to have changed. By default every hour. */
  intervalSeconds?: number;
}

/**
 * A plugin to load beside the given ones. On the leader it judges the cluster's objects by their policies, and keeps
 * an openreports.io Report or ClusterReport for each. With no connection it does nothing.
 */
export function policyReports(plugins: readonly Plugin[], options: PolicyReportsOptions = {}): Plugin {
  const { intervalSeconds = 3600, workloads, podDefaults } = options;
  if (!(intervalSeconds >= 1)) throw new RangeError("policyReports: intervalSeconds must be 1 or more");
  const others = [...plugins];
  async function run(host: Host): Promise<void> {
    const { connection } = host;
    if (!connection) return;
    await ensureViewRole(connection.client, host);
    await new Reporter(others, host, connection, { intervalMs: intervalSeconds * 1000, workloads, podDefaults }).run();
  }
  const name = "pratique/reports";
  return { name, everyMode: true, needs: needsFor(scannedPolicies(others), workloads), controllers: [{ name, run }] };
}
