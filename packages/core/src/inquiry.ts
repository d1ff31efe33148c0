import type { AdmissionRequest, Call, Finding, PolicyFinding } from "./admission.js";
import type { Clock } from "./clock.js";
import type { ClusterView } from "./cluster-view.js";
import { framesOf, messageOf } from "./errors.js";
import { isRecord } from "./json.js";
import type { Logger } from "./logger.js";
import type { Metrics } from "./metrics.js";
import type { Context, Policy, Trace } from "./plugin.js";

/** What the processors need from the outside. */
export interface Surroundings {
  cluster: ClusterView;
  log: Logger;
  clock: Clock;
  metrics?: Metrics;
}

const FAILURES = {
  name: "policy_failures_total",
  help: "Policies that threw or overran",
  labelNames: ["policy", "cause"],
};

class DeadlineError extends Error {
  override readonly name = "DeadlineError";
}

/** The time that is left for one admission call, and the one place that applies `onError`. */
export class Inquiry {
  readonly #deadline: number;

  constructor(
    readonly request: AdmissionRequest,
    readonly call: Call,
    readonly surroundings: Surroundings,
  ) {
    this.#deadline = surroundings.clock.now() + call.timeoutMs;
  }

  get remainingMs(): number {
    return Math.max(0, this.#deadline - this.surroundings.clock.now());
  }

  /** Rejects with a `DeadlineError` if time runs out or the caller goes first. */
  limit<T>(wait: Promise<T>, timeoutMs: number = this.remainingMs): Promise<T> {
    const { signal } = this.call;
    return new Promise<T>((resolve, reject) => {
      const giveUp = (reason: string): void => {
        stopWatching();
        reject(new DeadlineError(reason));
      };
      const onAbort = (): void => giveUp("the caller stopped waiting");
      const cancelTimer = this.surroundings.clock.setTimer(timeoutMs, () => {
        giveUp(`no answer within ${Math.round(timeoutMs)} ms`);
      });
      const stopWatching = (): void => {
        cancelTimer();
        signal?.removeEventListener("abort", onAbort);
      };
      if (signal?.aborted) onAbort();
      else signal?.addEventListener("abort", onAbort);
      void Promise.resolve(wait).then(resolve, reject).finally(stopWatching);
    });
  }

  /** Logs a policy's failure, and gives the findings that its `onError` calls for. */
  fail(policy: Policy, error: unknown): PolicyFinding[] {
    const { uid, resource } = this.request;
    // An error's message often quotes the value that caused it.
    const reason = resource.resource === "secrets" ? "withheld, as it may quote the Secret" : messageOf(error);
    const timedOut = error instanceof DeadlineError;
    const at = timedOut ? undefined : framesOf(error);
    this.surroundings.log.error({ uid, policy: policy.name, reason, timedOut, at }, "a policy failed");
    this.surroundings.metrics?.counter(FAILURES).add(1, { policy: policy.name, cause: timedOut ? "timeout" : "error" });

    if (policy.onError === "ignore") return [];
    return [
      { policy: policy.name, action: policy.onError === "audit" ? "audit" : "deny", message: failureMessage(error) },
    ];
  }
}

export function failureMessage(error: unknown): string {
  return `Action failed: ${messageOf(error)}`;
}

/** The context of one policy in one call. Its signal is made only if the policy asks for it. */
export class PolicyContext implements Context {
  readonly cluster: ClusterView;
  readonly log: Logger;
  readonly #inquiry: Inquiry;
  #controller?: AbortController;

  constructor(
    inquiry: Inquiry,
    readonly trace?: Trace,
  ) {
    this.#inquiry = inquiry;
    this.cluster = inquiry.surroundings.cluster;
    this.log = inquiry.surroundings.log;
  }

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  /** Waits for the policy's answer, and aborts its signal if that does not come in time. */
  async settle<T>(answer: Promise<T>, timeoutMs?: number): Promise<T> {
    try {
      return await this.#inquiry.limit(answer, timeoutMs);
    } catch (error) {
      if (error instanceof DeadlineError) (this.#controller ??= new AbortController()).abort(error);
      throw error;
    }
  }
}

const ACTIONS: readonly unknown[] = ["deny", "warn", "audit"] satisfies Finding["action"][];

/** Names the policy in each of its findings. Throws for any other answer, lest a mistyped denial count as consent. */
export function attributeFindings(policy: Policy, answer: unknown): PolicyFinding[] {
  if (!Array.isArray(answer)) throw new TypeError("it must return a list of findings, which may be empty");
  return answer.map((finding: unknown) => {
    if (!isRecord(finding) || !ACTIONS.includes(finding.action) || typeof finding.message !== "string") {
      throw new TypeError('a finding needs a message, and an action that is "deny", "warn" or "audit"');
    }
    // Not a spread: V8 gives one that gains a key a new shape each time, and keeps those in its old generation.
    const { action, message, field, code } = finding as unknown as Finding;
    const attributed: PolicyFinding = { policy: policy.name, action, message };
    if (field !== undefined) attributed.field = field;
    if (code !== undefined) attributed.code = code;
    return attributed;
  });
}
