import { type Backoff, backoffDelay, isKubeError, type MaybePromise, messageOf, sleep } from "@pratique/core";
import { type Dependencies, dependenciesOf } from "./dependencies.js";

export const RECONNECT: Backoff = { firstMs: 200, maxMs: 8000 };

export interface RetryOptions extends Dependencies {
  signal: AbortSignal;
  backoff?: Backoff;
  /** For how long failures are expected, and so are not logged. By default none is. */
  quietMs?: number;
  /** Called when an attempt fails though the API server is up, so that whoever waits for it can go on without. */
  onRefusal?(): void;
}

/**
 * Runs `attempt` until it succeeds. Undefined if the signal aborted first.
 * `what` completes "could not ..." in the log, where a failure appears once for as long as it stays the same.
 */
export async function retryUntilDone<T>(
  what: string,
  attempt: () => MaybePromise<T>,
  options: RetryOptions,
): Promise<T | undefined> {
  const { signal, backoff = RECONNECT, quietMs = 0 } = options;
  const { clock, log } = dependenciesOf(options);
  const quietUntil = quietMs > 0 ? clock.now() + quietMs : -Infinity;
  let logged: string | undefined;
  for (let failures = 1; !signal.aborted; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.reason !== undefined) break;
      if (logged !== messageOf(error) && clock.now() >= quietUntil)
        log.warn({ reason: (logged = messageOf(error)) }, `could not ${what}; trying again`);
      if (isKubeError(error, "Forbidden", "Invalid", "BadRequest", "InternalError")) options.onRefusal?.();
      await sleep(clock, backoffDelay(failures, backoff), signal);
    }
  }
  return undefined;
}
