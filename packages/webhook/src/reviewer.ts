import { performance } from "node:perf_hooks";
import {
  type AdmissionRequest,
  type Admitter,
  type Call,
  isPromise,
  type Logger,
  type MaybePromise,
  messageOf,
  type Metrics,
  type Mode,
  noMetrics,
  type Phase,
  silentLogger,
  type Verdict,
  verdictInMode,
  WORKLOADS_CALL,
} from "@pratique/core";
import { ORDINARY_BYTES } from "./byte-budget.js";
import { AdmissionMetrics } from "./metrics.js";
import { Recorder } from "./recorder.js";
import { Refusal, REFUSAL_CODES } from "./refusal.js";
import { buildResponse, coerceFindings } from "./response.js";
import { parseReview, weighReview } from "./review-text.js";

/** The text of an AdmissionReview or, where the review's uid is not known, an HTTP error. */
export type Reply = string | { status: number; message: string };

export interface ReviewerOptions {
  log?: Logger;
  metrics?: Metrics;
  /** Under `warn` and `audit` no reply denies or patches, not even a refusal. */
  mode?: Mode;
}

export interface ReviewCall extends Call {
  readonly phase: Phase;
  /** When its headers came, on the clock of `performance.now()`. */
  readonly startedAt: number;
  /** Once it has been answered in another way, the outcome is neither logged nor counted. */
  readonly isEnded: boolean;
  /** Told what a review weighs, if it is large or stays in memory while a policy waits. */
  noteWeight?(weight: number): void;
  /** Set here, for a refusal that comes from outside. */
  request?: AdmissionRequest | undefined;
}

/** From the text of a review to that of its answer, which it logs and counts. It needs no socket, so any thread can have one. */
export class Reviewer {
  readonly recorder: Recorder;
  readonly #mode: Mode | undefined;

  constructor({ log = silentLogger, metrics = noMetrics, mode }: ReviewerOptions = {}) {
    this.recorder = new Recorder(log, metrics === noMetrics ? undefined : new AdmissionMetrics(metrics));
    this.#mode = mode;
  }

  /** Never throws or rejects. */
  review(admitter: Admitter, text: string, call: ReviewCall): MaybePromise<Reply> {
    try {
      const weight = text.length > ORDINARY_BYTES ? weighReview(text) : undefined;
      if (weight !== undefined) call.noteWeight?.(weight);
      const request = (call.request = parseReview(text, weight !== undefined));
      const verdict = admitter[call.phase](request, call);
      if (!isPromise(verdict)) return this.#answer(request, verdict, call);
      if (weight === undefined) call.noteWeight?.(weighReview(text));
      return Promise.resolve(verdict)
        .then((settled) => this.#answer(request, settled, call))
        .catch((error: unknown) => this.refuse(error, call));
    } catch (error) {
      return this.refuse(error, call);
    }
  }

  /** The reply to a call that gets no verdict. Any error but a `Refusal` is taken for a fault of the admitter. */
  refuse(error: unknown, call: Omit<ReviewCall, "timeoutMs">, policy = "pratique"): Reply {
    const { request, phase } = call;
    const refusal =
      error instanceof Refusal
        ? error
        : new Refusal("error", `the policies could not be run: ${messageOf(error)}`, undefined, { cause: error });
    if (!call.isEnded) this.recorder.refusal(phase, request, refusal, performance.now() - call.startedAt);
    const { reason, message, uid = request?.uid } = refusal;
    const code = REFUSAL_CODES[reason];
    if (uid === undefined) return { status: code, message };
    // That call only predicts what will become of the workload's Pods, which get calls of their own.
    const action = call.versions === WORKLOADS_CALL ? "warn" : "deny";
    const verdict = verdictInMode({ findings: [{ policy, action, message, code }] }, this.#mode);
    return buildResponse(uid, verdict.findings);
  }

  #answer(request: AdmissionRequest, given: Verdict, call: ReviewCall): string {
    const { phase } = call;
    const verdict = verdictInMode(given, this.#mode);
    const findings = coerceFindings(verdict);
    // The API server fails a request that gets a patch in any other case.
    const patchable = phase === "mutate" && (request.operation === "CREATE" || request.operation === "UPDATE");
    const response = buildResponse(request.uid, findings, patchable ? verdict.patch : undefined, verdict.exceptions);
    if (!call.isEnded)
      this.recorder.verdict(phase, request, findings, performance.now() - call.startedAt, verdict.exceptions);
    return response;
  }
}
