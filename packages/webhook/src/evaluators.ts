import type { Phase } from "@pratique/core";
import type { Reply } from "./reviewer.js";

/** A call whose body has arrived whole, and is not parsed yet. Its times are on the clock of `performance.now()`. */
export interface PendingReview {
  readonly phase: Phase;
  readonly versions: string | undefined;
  readonly chunks: readonly Buffer[];
  readonly size: number;
  readonly startedAt: number;
  /** When the policies must have answered. */
  readonly dueAt: number;
  /** It has had its answer. The webhook gives one itself, a moment after `dueAt`. */
  readonly isEnded: boolean;
  /** The caller has hung up. The review is still to be replied to or refused, which frees its bytes. */
  readonly isAbandoned: boolean;
  /** Sends what a `Reviewer` gave, which has logged and counted it. */
  reply(reply: Reply): void;
  /** Denies it with no verdict, in the name of `policy` if that one is the cause. */
  refuse(reason: "overloaded" | "timeout" | "error", message: string, policy?: string): void;
}

/** Parses and judges reviews somewhere else, such as in the threads of `@pratique/worker-pool`. */
export interface Evaluators {
  submit(review: PendingReview): void;
}
