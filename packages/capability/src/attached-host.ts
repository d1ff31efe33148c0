import type { Host } from "@pratique/core";
import { directLogTo } from "./log.js";
import { directMetricsTo } from "./metrics-collector.js";

let attached: Host | undefined;

/**
 * Gives `K8s`, `Log` and `metricsCollector` their host. A capability does this when it starts. Do it earlier for policy
 * files that use them while they load. A process has one such host at a time.
 */
export function attachHost(host: Host): void {
  if (attached?.cluster !== host.cluster || attached.signal.aborted) attached = host;
  directLogTo(host.log);
  directMetricsTo(host.metrics);
}

export function attachedHost(): Host {
  if (attached) return attached;
  throw new Error("K8s() has no cluster until a capability has started, or attachHost has been called");
}
