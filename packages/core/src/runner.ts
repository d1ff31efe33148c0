import type { AdmissionRequest, Call, Finding, PolicyFinding, Verdict } from "./admission.js";
import { CallExceptions } from "./call-exceptions.js";
import { type Clock, systemClock } from "./clock.js";
import type { ClusterView } from "./cluster-view.js";
import { Deadline, DeadlineError } from "./deadline.js";
import { framesOf, messageOf } from "./errors.js";
import { type Exceptions, type ExceptionSource, excuse } from "./exceptions.js";
import { failureMessage, underOnError, withoutRepeats } from "./findings.js";
import { type Cleanup, cleanupOf, isExempt } from "./housekeeping.js";
import type { Logger } from "./logger.js";
import { andThen, isPromise, type MaybePromise } from "./maybe-promise.js";
import { type Metrics, noMetrics } from "./metrics.js";
import { downgrade, type Mode } from "./mode.js";
import type { Context, Policy } from "./plugin.js";
import { PolicyContext, traceInto } from "./policy-context.js";
import { conclude, type PolicyResult } from "./policy-result.js";
import type { Runnable } from "./runnable.js";

export interface RunnerOptions {
  cluster: ClusterView;
  log: Logger;
  clock: Clock;
  metrics?: Metrics;
  /** The policies' ids in their set. */
  ids?: ReadonlyMap<Policy, string>;
  exceptions?: readonly ExceptionSource[];
  /** By default `enforce`. */
  mode?: Mode;
}

/** What is particular to calling a mutator, a validator or a reservation, whose answer is an `A`. */
export interface Invocation<P, A> {
  readonly phase: PolicyResult["phase"];
  /** Hears, before all else, whether the policy's denials and changes are set aside, and whether by an exception. */
  begin?(isAdvisory: boolean, isExcepted: boolean): void;
  invoke(policy: P, request: AdmissionRequest, context: Context): MaybePromise<A>;
  /** Takes an answer that came in time, and gives its findings. To throw is to fail the policy. */
  accept(policy: P, answer: A, result: PolicyResult | undefined): readonly Finding[];
  /** What the policy finds in another request, with no effect on this one. Without it, no violation counts as old. */
  recheck?(policy: P, request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]>;
  /** Puts what the policy threw into better words. */
  explain?(error: unknown): unknown;
  /** Hears of a failure, and gives findings that stand whatever `onError` says. */
  reject?(policy: P, error: unknown): readonly Finding[];
  /** Gets an answer that came too late. */
  discard?(policy: P, answer: A): void;
  /** How much of the time that is left the policy may take. By default all. */
  timeShare?(policy: P): number;
}

/** One policy's run. */
interface Run<P extends Policy, A> {
  runnable: Runnable<P>;
  invocation: Invocation<P, A>;
  context: PolicyContext;
  result: PolicyResult | undefined;
  exceptions: Exceptions | undefined;
  began: number;
  preciselyBegan: number;
  limitMs: number;
}

const DURATIONS = {
  name: "policy_duration_seconds",
  help: "Time from calling a policy to its answer",
  labelNames: ["policy", "phase"],
  buckets: [0.0001, 0.001, 0.01, 0.1, 1, 10],
};
const FAILURES = {
  name: "policy_failures_total",
  help: "Policies that threw or overran",
  labelNames: ["policy", "cause"],
};
const NONE: readonly PolicyFinding[] = [];
const METADATA = ["severity", "category", "description", "scored"] as const;
const EXEMPT = "the update only removes finalizers or owners, or scales a ReplicaSet down, which always passes";

/**
 * Runs the policies of one admission call. It alone applies the exemptions, the exceptions, the deadline, the timing,
 * `onError` and the mode.
 */
export class PolicyRunner {
  readonly deadline: Deadline;
  readonly #cleanup: Cleanup | undefined;
  readonly #exceptions: CallExceptions | undefined;
  /** What the mode makes of a denial. */
  readonly #downgradesTo: "warn" | "audit" | undefined;
  /** Absent if no one collects the figures, so that the precise clock is not read. */
  readonly #metrics: Metrics | undefined;
  /** When the last policy ended, if nothing has been waited for since. A clock costs as much as many policies do. */
  #ended: number | undefined;
  #preciselyEnded = 0;
  #preciseOrigin: number | undefined;

  constructor(
    readonly request: AdmissionRequest,
    readonly call: Call,
    readonly options: RunnerOptions,
  ) {
    this.deadline = new Deadline(call, options.clock);
    this.#cleanup = cleanupOf(request);
    this.#exceptions = options.exceptions?.length ? new CallExceptions(request, this.deadline, options) : undefined;
    this.#downgradesTo = options.mode === "enforce" ? undefined : options.mode;
    this.#metrics = options.metrics === noMetrics ? undefined : options.metrics;
  }

  /** Never throws or rejects. `error` is why the policy's selectors could not be evaluated, and fails it. */
  run<P extends Policy, A>(
    { policy: runnable, error }: { policy: Runnable<P>; error?: Error },
    invocation: Invocation<P, A>,
  ): MaybePromise<readonly PolicyFinding[]> {
    const { policy } = runnable;
    const result = this.call.results && this.#record(runnable, invocation.phase);
    if (isExempt(this.#cleanup, policy)) {
      if (result) result.reason = EXEMPT;
      return NONE;
    }

    const exceptions = this.#exceptions?.find(runnable);
    if (!isPromise(exceptions)) return this.#start(runnable, invocation, result, exceptions, error);
    return exceptions.then((found) => {
      this.#ended = undefined;
      return this.#start(runnable, invocation, result, found, error);
    });
  }

  /** The verdict, with the exceptions that have made a difference. */
  withExceptions<V extends Verdict>(verdict: V): V {
    const exceptions = this.#exceptions?.uses;
    return exceptions ? { ...verdict, exceptions } : verdict;
  }

  #start<P extends Policy, A>(
    runnable: Runnable<P>,
    invocation: Invocation<P, A>,
    result: PolicyResult | undefined,
    exceptions: Exceptions | undefined,
    error: Error | undefined,
  ): MaybePromise<readonly PolicyFinding[]> {
    const { policy } = runnable;
    // An excepted quota still counts the object.
    if (exceptions?.overall?.action === "Skip" && !exceptions.overall.runsPolicy && invocation.phase !== "reserve") {
      this.#exceptions?.noteUse(exceptions.overall, runnable, result);
      return NONE;
    }

    const run = this.#begin(runnable, invocation, result, exceptions);
    try {
      if (error) throw error;
      const answer = runnable.enter(() => invocation.invoke(policy, this.request, run.context));
      return isPromise(answer) ? this.#wait(run, answer) : this.#accept(run, answer);
    } catch (failure) {
      return this.#fail(run, failure);
    }
  }

  #record({ id, policy }: Runnable<Policy>, phase: PolicyResult["phase"]): PolicyResult {
    const result: PolicyResult = { id, policy: policy.name, phase, result: "skip", findings: NONE, notes: [] };
    for (const key of METADATA) if (policy[key] !== undefined) Object.assign(result, { [key]: policy[key] });
    this.call.results?.push(result);
    return result;
  }

  #begin<P extends Policy, A>(
    runnable: Runnable<P>,
    invocation: Invocation<P, A>,
    result: PolicyResult | undefined,
    exceptions: Exceptions | undefined,
  ): Run<P, A> {
    const { cluster, log } = this.options;
    const isAdvisory = (exceptions?.overall ?? this.#downgradesTo) !== undefined && !runnable.policy.builtIn;
    invocation.begin?.(isAdvisory, exceptions?.overall !== undefined);
    const began = this.#ended ?? this.#readClocks();
    this.#ended = undefined;
    const leftMs = (this.deadline.at - began) * (invocation.timeShare?.(runnable.policy) ?? 1);
    // One that begins after another has used up the time is not to blame, and may still have a denial to give.
    const limitMs = leftMs > 0 ? leftMs : this.call.timeoutMs;
    const trace = result && this.call.explain ? traceInto(result) : undefined;
    const context = new PolicyContext(cluster, log, trace, isAdvisory, exceptions?.allowances);
    return { runnable, invocation, context, result, exceptions, began, preciselyBegan: this.#preciselyEnded, limitMs };
  }

  async #wait<P extends Policy, A>(run: Run<P, A>, pending: Promise<A>): Promise<readonly PolicyFinding[]> {
    const { invocation, runnable, limitMs } = run;
    let hasAnswered = false;
    try {
      const answer = await this.deadline.limit(pending, Math.min(limitMs, this.deadline.remainingMs));
      hasAnswered = true;
      return await this.#accept(run, answer);
    } catch (failure) {
      if (!hasAnswered) pending.then((late) => invocation.discard?.(runnable.policy, late)).catch(() => undefined);
      return this.#fail(run, failure);
    } finally {
      this.#ended = undefined;
    }
  }

  #accept<P extends Policy, A>(run: Run<P, A>, answer: A): MaybePromise<readonly PolicyFinding[]> {
    const { invocation, runnable, result, limitMs } = run;
    // No timer fires while a policy holds the thread, so only the clock can tell that it has overrun.
    if (this.#readClocks() - run.began > limitMs) {
      invocation.discard?.(runnable.policy, answer);
      throw DeadlineError.after(limitMs);
    }
    const findings = invocation.accept(runnable.policy, answer, result);
    const failed = findings.length > 0 ? findings.find(({ failure }) => failure) : undefined;
    if (failed) this.#report(runnable, failed.message);
    if (!run.exceptions?.existing || findings.length === 0) return this.#end(run, findings, failed?.message);
    return andThen(this.#recheck(run), (stored) => this.#end(run, findings, failed?.message, stored));
  }

  /** What the policy finds in a dry run of an update that changes nothing. If that fails, every finding is new. */
  #recheck<P extends Policy, A>({ runnable, invocation }: Run<P, A>): MaybePromise<readonly Finding[]> {
    const request = { ...this.request, object: this.request.oldObject, dryRun: true };
    const context = new PolicyContext(this.options.cluster, this.options.log, undefined, false);
    const end = (findings: readonly Finding[]): readonly Finding[] => ((this.#ended = undefined), findings);
    const giveUp = (error: unknown): readonly Finding[] => {
      if (error instanceof DeadlineError) context.abort(error);
      return end([]);
    };
    try {
      const answer = runnable.enter(() => invocation.recheck?.(runnable.policy, request, context) ?? []);
      return isPromise(answer) ? this.deadline.limit(answer).then(end, giveUp) : end(answer);
    } catch (error) {
      return giveUp(error);
    }
  }

  #fail<P extends Policy, A>(run: Run<P, A>, thrown: unknown): readonly PolicyFinding[] {
    const { invocation, runnable } = run;
    const error = invocation.explain ? invocation.explain(thrown) : thrown;
    this.#readClocks();
    if (error instanceof DeadlineError) run.context.abort(error);
    this.#report(runnable, error);
    const denial: Finding = { action: "deny", message: failureMessage(error), failure: "ignorable" };
    return this.#end(run, [...(invocation.reject?.(runnable.policy, error) ?? []), denial], messageOf(error));
  }

  #end<P extends Policy, A>(
    run: Run<P, A>,
    given: readonly Finding[],
    failure?: string,
    stored: readonly Finding[] = NONE,
  ): readonly PolicyFinding[] {
    const { runnable, invocation, result } = run;
    if (this.#metrics) {
      const { phase } = invocation;
      runnable.durations[phase] ??= this.#metrics.histogram(DURATIONS).series({ policy: runnable.policy.name, phase });
      runnable.durations[phase].observe((this.#preciselyEnded - run.preciselyBegan) / 1000);
    }
    const findings = given.length === 0 ? NONE : this.#enforce(run, underOnError(given, runnable), stored);
    if (result) conclude(result, findings, failure, run.context.skipped);
    return findings;
  }

  /** The findings as the exceptions, and then the mode, leave them. */
  #enforce<P extends Policy, A>(run: Run<P, A>, given: PolicyFinding[], stored: readonly Finding[]): PolicyFinding[] {
    const { runnable, exceptions, result } = run;
    let findings = given;
    if (exceptions) {
      const excused = excuse(given, exceptions, underOnError(stored, runnable));
      for (const exception of excused.used) this.#exceptions?.noteUse(exception, runnable, result);
      findings = excused.findings;
    }
    const action = runnable.policy.builtIn ? undefined : this.#downgradesTo;
    if (action) findings = findings.map((finding) => downgrade(finding, action));
    // A policy that both denies and warns would now say the same thing twice.
    return findings === given || findings.length < 2 ? findings : withoutRepeats(findings);
  }

  #readClocks(): number {
    const { clock } = this.options;
    if (!this.#metrics) return (this.#ended = clock.now());
    const now = (this.#preciselyEnded = performance.now());
    // Within one call the system's two clocks keep step, so one reading serves for both.
    return (this.#ended = clock === systemClock ? (this.#preciseOrigin ??= clock.now() - now) + now : clock.now());
  }

  #report({ policy }: Runnable<Policy>, error: unknown): void {
    const { uid, resource } = this.request;
    // An error's message often quotes the value that caused it.
    const reason = resource.resource === "secrets" ? "withheld, as it may quote the Secret" : messageOf(error);
    const timedOut = error instanceof DeadlineError;
    const at = timedOut ? undefined : framesOf(error);
    this.options.log.error({ uid, policy: policy.name, reason, timedOut, at }, "a policy failed");
    this.#metrics?.counter(FAILURES).add(1, { policy: policy.name, cause: timedOut ? "timeout" : "error" });
  }
}
