import { Buffer } from "node:buffer";
import type { IncomingMessage, ServerResponse } from "node:http";
import { performance } from "node:perf_hooks";
import { type AdmissionRequest, type Admitter, isPromise, messageOf, type Verdict } from "@pratique/core";
import { Body } from "./body.js";
import { type ByteBudget, ORDINARY_BYTES } from "./byte-budget.js";
import { HttpCall } from "./call.js";
import { type BodyReader, DirectRequest } from "./direct-request.js";
import type { ReviewQueue, Queued } from "./review-queue.js";
import type { Recorder } from "./recorder.js";
import { overloaded, Refusal, REFUSAL_CODES } from "./refusal.js";
import { buildResponse, coerceFindings } from "./response.js";
import { parseReview, weighReview } from "./review-text.js";
import type { Route } from "./route.js";
import { sendText } from "./send.js";
import type { Watchdog, Watched } from "./watchdog.js";

/** What all the exchanges of one handler share. */
export interface Shared {
  admitter: Admitter;
  maxBodyBytes: number;
  budget: ByteBudget;
  queues: Record<"ordinary" | "large", ReviewQueue>;
  watchdog: Watchdog;
  recorder: Recorder;
}

/** Policies must end this long before the backstop, so that the admitter's own answer, which names them, comes first. */
const ADMITTER_MARGIN_MS = 100;

/** One call, from its first byte to its one answer. */
export class Exchange implements BodyReader, Watched, Queued {
  readonly deadline: number;
  readonly #startedAt = performance.now();
  readonly #body: Body;
  #request?: AdmissionRequest;
  #call?: HttpCall;
  #queue?: ReviewQueue;
  /** What it has taken of its queue's capacity. */
  #weight = 0;
  #ended = false;

  constructor(
    private readonly shared: Shared,
    private readonly route: Route,
    private readonly incoming: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    this.deadline = this.#startedAt + route.answerWithinMs;
    this.#body = new Body(Number(incoming.headers["content-length"] ?? 0), shared.maxBodyBytes, shared.budget);
  }

  get size(): number {
    return this.#body.size;
  }

  start(): void {
    if (this.incoming.readableEnded) {
      this.#fail(new Error("the body was read already; put this handler before any body parser"));
      return;
    }
    this.shared.watchdog.watch(this);
    this.incoming.on("error", () => this.#abandon());
    if (this.incoming instanceof DirectRequest) this.incoming.divertTo(this);
    else this.incoming.on("data", (chunk: Buffer) => this.receive(chunk)).on("end", () => this.complete());
  }

  /** The backstop: the body never came whole, its turn never came, or the admitter never settled. */
  expire(): void {
    const within = `within ${this.route.answerWithinMs} ms`;
    if (this.#call) {
      const refusal = new Refusal("timeout", `the policies gave no verdict ${within}`);
      this.#call.abort(refusal);
      this.#fail(refusal);
    } else if (this.#ended) {
      this.incoming.destroy();
    } else if (this.#queue) {
      this.#fail(overloaded());
    } else {
      this.response.shouldKeepAlive = false;
      this.#fail(new Refusal("too_slow", `the AdmissionReview did not arrive ${within}`, this.#body.uid()));
    }
  }

  receive(chunk: Buffer): void {
    if (this.#ended) return;
    try {
      this.#body.add(chunk);
    } catch (error) {
      this.#fail(error);
      // The rest is read and dropped until the deadline. Closing now would reset the caller before it has our answer.
      this.shared.watchdog.watch(this);
    }
  }

  complete(): void {
    if (this.#ended) this.shared.watchdog.forget(this);
    else (this.#queue = this.shared.queues[this.size > ORDINARY_BYTES ? "large" : "ordinary"]).enter(this);
  }

  begin(hasWaited: boolean): void {
    try {
      // Policies that were left too little time would deny it. Another try may do better.
      if (hasWaited && performance.now() - this.#startedAt > this.route.answerWithinMs / 2) throw overloaded();
      const text = this.#body.takeText();
      if (this.size > ORDINARY_BYTES) this.#weigh(text);
      const request = (this.#request = parseReview(text));
      const timeoutMs = Math.max(Math.floor(this.deadline - ADMITTER_MARGIN_MS - performance.now()), 1);
      const verdict = this.shared.admitter[this.route.phase](
        request,
        (this.#call = new HttpCall(timeoutMs, this.response, this.route.versions)),
      );
      if (isPromise(verdict)) {
        // An ordinary review that is answered at once never lies beside another, so most are never weighed.
        if (this.#weight === 0) this.#weigh(text);
        verdict.then((settled) => this.#answer(request, settled)).catch((error: unknown) => this.#fail(error));
      } else {
        this.#answer(request, verdict);
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  #weigh(text: string): void {
    this.#weight = weighReview(text);
    this.#queue?.take(this.#weight);
  }

  #answer(request: AdmissionRequest, verdict: Verdict): void {
    if (this.#ended) return;
    const { phase } = this.route;
    const findings = coerceFindings(verdict);
    // The API server fails a request that gets a patch in any other case.
    const patchable = phase === "mutate" && (request.operation === "CREATE" || request.operation === "UPDATE");
    const patch = patchable ? verdict.patch : undefined;
    this.#send(buildResponse(request.uid, findings, patch, verdict.exceptions));
    this.shared.recorder.verdict(phase, request, findings, performance.now() - this.#startedAt, verdict.exceptions);
  }

  #fail(error: unknown): void {
    if (this.#ended) return;
    const request = this.#request;
    const refusal =
      error instanceof Refusal
        ? error
        : new Refusal("error", `the policies could not be run: ${messageOf(error)}`, undefined, { cause: error });
    const { reason, message, uid = request?.uid } = refusal;
    const code = REFUSAL_CODES[reason];
    if (uid === undefined) {
      this.#end();
      sendText(this.response, code, message, reason === "overloaded" ? { "retry-after": "1" } : {});
    } else {
      this.#send(buildResponse(uid, [{ policy: "pratique", action: "deny", message, code }]));
    }
    this.shared.recorder.refusal(this.route.phase, request, refusal, performance.now() - this.#startedAt);
  }

  /** The caller went away. An admitter that is at work hears of it by the signal, and stays charged until it ends. */
  #abandon(): void {
    if (!this.#call) this.#end();
  }

  #send(review: string): void {
    this.#end();
    if (this.response.headersSent) return;
    this.response.writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(review) });
    this.response.end(review);
  }

  #end(): void {
    this.#ended = true;
    // An idle connection keeps its last exchange alive, which must not keep the object.
    this.#request = undefined;
    this.#body.release();
    if (this.#weight > 0) this.#queue?.release(this.#weight, this.shared.budget.held > 0);
    else this.#queue?.withdraw(this);
    this.#weight = 0;
    this.shared.watchdog.forget(this);
  }
}
