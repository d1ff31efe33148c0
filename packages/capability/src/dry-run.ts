import { AsyncLocalStorage } from "node:async_hooks";
import type { AdmissionRequest, ClusterView, Logger } from "@pratique/core";
import type { AttributedAction } from "./current-capability.js";

// `Store` and `K8s` are not reached through the request, so this is how they learn that they must not write.
const dryRuns = new AsyncLocalStorage<ClusterView | undefined>();

/**
 * Runs an action, and all that it sets going, as a dry run if the request is one. Before Node 24, the first dry run
 * switches on async hooks, which every later request pays for; so nothing else enters this storage.
 */
export function withDryRun<R, T>(
  { dryRun }: AdmissionRequest,
  action: AttributedAction<R, T>,
  request: R,
  log: Logger,
  cluster: ClusterView,
): T {
  return dryRun ? dryRuns.run(cluster, action, request, log, cluster) : action(request, log, cluster);
}

/** The view that the dry run under way was given. A background scan has its own, without the object that it judges. */
export function dryRunView(): ClusterView | undefined {
  return dryRuns.getStore();
}

export function isDryRun(): boolean {
  return dryRuns.getStore() !== undefined;
}

/** For work that a dry run may start, but which serves later requests too. */
export function outsideDryRun<T>(work: () => T): T {
  return isDryRun() ? dryRuns.run(undefined, work) : work();
}
