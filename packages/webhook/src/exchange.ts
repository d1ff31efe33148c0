import { Buffer } from "node:buffer";
import type { IncomingMessage, ServerResponse } from "node:http";
import { performance } from "node:perf_hooks";
import { type AdmissionRequest, type Admitter, isPromise, type Phase } from "@pratique/core";
import { Body } from "./body.js";
import { type ByteBudget, ORDINARY_BYTES } from "./byte-budget.js";
import { HttpCall } from "./call.js";
import type { Evaluators, PendingReview } from "./evaluators.js";
import type { Paced, ReadPacer } from "./read-pacer.js";
import { overloaded, Refusal, type RefusalReason } from "./refusal.js";
import type { ReviewBatch } from "./review-batch.js";
import type { Queued, ReviewQueue } from "./review-queue.js";
import type { Reply, Reviewer } from "./reviewer.js";
import type { Route } from "./route.js";
import { sendText } from "./send.js";
import type { Watchdog, Watched } from "./watchdog.js";

/** What all the exchanges of one handler share. */
export interface Shared {
  admitter: Admitter | Evaluators;
  reviewer: Reviewer;
  maxBodyBytes: number;
  budget: ByteBudget;
  pacer: ReadPacer;
  /** For an admitter in this thread. Evaluators have a queue of their own. */
  queues: Record<"ordinary" | "large", ReviewQueue>;
  batch: ReviewBatch;
  watchdog: Watchdog;
}

/** Policies must end this long before the backstop, so that the admitter's own answer, which names them, comes first. */
const ADMITTER_MARGIN_MS = 100;

/** One call, from its first byte to its one answer. */
export class Exchange implements Watched, Paced, Queued, PendingReview {
  readonly startedAt = performance.now();
  readonly deadline: number;
  isEnded = false;
  watchedAt = -1;
  readonly #body: Body;
  #isSubmitted = false;
  #call?: HttpCall;
  #queue?: ReviewQueue;
  /** What it has taken of its queue's capacity. */
  #weight = 0;

  constructor(
    private readonly shared: Shared,
    private readonly route: Route,
    readonly incoming: IncomingMessage,
    readonly response: ServerResponse,
  ) {
    this.deadline = this.startedAt + route.answerWithinMs;
    this.#body = new Body(Number(incoming.headers["content-length"] ?? 0), shared.maxBodyBytes, shared.budget);
  }

  get phase(): Phase {
    return this.route.phase;
  }

  get versions(): string | undefined {
    return this.route.versions;
  }

  get chunks(): readonly Buffer[] {
    return this.#body.chunks;
  }

  get size(): number {
    return this.#body.size;
  }

  get unreadBytes(): number {
    return this.isEnded ? Number.MAX_SAFE_INTEGER : this.#body.unreadBytes;
  }

  get dueAt(): number {
    return this.deadline - ADMITTER_MARGIN_MS;
  }

  get isAbandoned(): boolean {
    return this.response.destroyed;
  }

  get request(): AdmissionRequest | undefined {
    return this.#call?.request;
  }

  start(): void {
    if (this.incoming.readableEnded) {
      this.#fail(new Error("the body was read already; put this handler before any body parser"));
      return;
    }
    this.shared.watchdog.watch(this);
    this.incoming.on("error", () => this.#abandon());
    this.incoming.on("data", (chunk: Buffer) => this.#receive(chunk)).on("end", () => this.#complete());
  }

  /** The backstop: the body never came whole, its turn never came, or the admitter never settled. */
  expire(): void {
    const within = `within ${this.route.answerWithinMs} ms`;
    if (this.isEnded) {
      this.incoming.destroy();
    } else if (this.#call || this.#isSubmitted) {
      const refusal = new Refusal("timeout", `the policies gave no verdict ${within}`, this.#body.uid());
      this.#call?.abort(refusal);
      this.#fail(refusal);
    } else if (this.#queue) {
      this.#fail(overloaded());
    } else {
      this.response.shouldKeepAlive = false;
      this.#fail(new Refusal("too_slow", `the AdmissionReview did not arrive ${within}`, this.#body.uid()));
    }
  }

  #receive(chunk: Buffer): void {
    if (this.isEnded || this.size > ORDINARY_BYTES) this.shared.pacer.noteRead(this, chunk.length);
    if (this.isEnded) return;
    try {
      this.#body.add(chunk);
    } catch (error) {
      this.#fail(error);
      // The rest is read and dropped until the deadline. Closing now would reset the caller before it has our answer.
      this.shared.watchdog.watch(this);
    }
  }

  #complete(): void {
    const { admitter, queues, batch, watchdog } = this.shared;
    if (this.isEnded) {
      watchdog.forget(this);
    } else if ("submit" in admitter) {
      this.#isSubmitted = true;
      admitter.submit(this);
    } else if (this.size > ORDINARY_BYTES) {
      (this.#queue = queues.large).enter(this);
    } else {
      this.#queue = queues.ordinary;
      batch.add(() => {
        if (!this.isEnded) queues.ordinary.enter(this);
      });
    }
  }

  begin(hasWaited: boolean): void {
    // Policies that were left too little time would deny it. Another try may do better.
    if (hasWaited && performance.now() - this.startedAt > this.route.answerWithinMs / 2) {
      this.#fail(overloaded());
      return;
    }
    const { admitter, reviewer } = this.shared;
    const reply = reviewer.review(admitter as Admitter, this.#body.takeText(), (this.#call = new HttpCall(this)));
    if (isPromise(reply)) void reply.then((settled) => this.reply(settled));
    else this.reply(reply);
  }

  noteWeight(weight: number): void {
    this.#weight = weight;
    this.#queue?.take(weight);
  }

  reply(reply: Reply): void {
    if (this.isEnded) return;
    this.#end();
    this.shared.batch.reply(() => this.#send(reply));
  }

  #send(reply: Reply): void {
    const { response } = this;
    if (typeof reply !== "string") {
      sendText(response, reply.status, reply.message, reply.status === 429 ? { "retry-after": "1" } : {});
    } else if (!response.headersSent) {
      response.writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(reply) });
      response.end(reply);
    }
  }

  refuse(reason: RefusalReason, message: string, policy?: string): void {
    this.#fail(new Refusal(reason, message, this.#body.uid()), policy);
  }

  #fail(error: unknown, policy?: string): void {
    this.reply(this.shared.reviewer.refuse(error, this, policy));
  }

  /** The caller went away. An admitter that is at work hears of it by the signal, and stays charged until it ends. */
  #abandon(): void {
    if (!this.#call && !this.#isSubmitted) this.#end();
  }

  #end(): void {
    this.isEnded = true;
    // An idle connection keeps its last exchange alive, which must not keep the object.
    this.#call = undefined;
    this.#body.release();
    if (this.#weight > 0) this.#queue?.release(this.#weight, this.shared.budget.held > 0);
    else this.#queue?.withdraw(this);
    this.#weight = 0;
    this.shared.watchdog.forget(this);
  }
}
