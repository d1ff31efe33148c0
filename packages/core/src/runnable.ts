import type { Match } from "./match.js";
import type { MaybePromise } from "./maybe-promise.js";
import type { Histogram } from "./metrics.js";
import { enterAs } from "./named-calls.js";
import { inRunningOrder, type Policy } from "./plugin.js";
import type { PolicyResult } from "./policy-result.js";

/** A policy in a set, with what the runner keeps for it between requests. */
export class Runnable<P extends Policy> {
  readonly name: string;
  readonly match: Match;
  /** Calls in the policy's name, so that one which never returns can be told. It throws for one that is suspended. */
  readonly enter: <T>(call: () => MaybePromise<T>) => MaybePromise<T>;
  /** Each is made at the first call, so that a policy which matches nothing adds nothing to a scrape. */
  readonly durations: Partial<Record<PolicyResult["phase"], ReturnType<Histogram["series"]>>> = {};

  constructor(
    readonly policy: P,
    readonly id: string,
  ) {
    this.name = policy.name;
    this.match = policy.match;
    this.enter = enterAs(policy.name, id);
  }
}

/** Outside a set, a policy goes by its own `id`, or else by its name. */
export function idOf(policy: Policy, ids?: ReadonlyMap<Policy, string>): string {
  return ids?.get(policy) ?? policy.id ?? policy.name;
}

/** In running order. */
export function toRunnables<P extends Policy>(
  policies: readonly P[],
  ids?: ReadonlyMap<Policy, string>,
): Runnable<P>[] {
  return inRunningOrder(policies).map((policy) => new Runnable(policy, idOf(policy, ids)));
}
