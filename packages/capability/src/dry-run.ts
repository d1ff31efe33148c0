import { AsyncLocalStorage } from "node:async_hooks";
import type { AdmissionRequest, Logger } from "@pratique/core";

// `Store` and `K8s` are not reached through the request, so this is how they learn that they must not write.
const dryRuns = new AsyncLocalStorage<boolean>();

/**
 * Runs an action, and all that it sets going, as a dry run if the request is one. Before Node 24, the first dry run
 * switches on async hooks, which every later request pays for; so nothing else enters this storage.
 */
export function heedingDryRun<R, T>(
  { dryRun }: AdmissionRequest,
  action: (request: R, log: Logger) => T,
  request: R,
  log: Logger,
): T {
  return dryRun ? dryRuns.run(true, action, request, log) : action(request, log);
}

export function isDryRun(): boolean {
  return dryRuns.getStore() === true;
}

/** For work that a dry run may start, but which serves later requests too. */
export function outsideDryRun<T>(work: () => T): T {
  return isDryRun() ? dryRuns.run(false, work) : work();
}
