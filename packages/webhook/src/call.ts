import { performance } from "node:perf_hooks";
import type { AdmissionRequest, Phase } from "@pratique/core";
import type { Exchange } from "./exchange.js";
import type { ReviewCall } from "./reviewer.js";

/** A call to an admitter in this thread. It makes its signal only when a policy asks for it, which most never do. */
export class HttpCall implements ReviewCall {
  readonly timeoutMs: number;
  readonly versions: string | undefined;
  readonly phase: Phase;
  readonly startedAt: number;
  request: AdmissionRequest | undefined;
  readonly #exchange: Exchange;
  #controller?: AbortController;

  constructor(exchange: Exchange) {
    this.timeoutMs = Math.max(Math.floor(exchange.dueAt - performance.now()), 1);
    this.versions = exchange.versions;
    this.phase = exchange.phase;
    this.startedAt = exchange.startedAt;
    this.#exchange = exchange;
  }

  get isEnded(): boolean {
    return this.#exchange.isEnded;
  }

  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      const { response } = this.#exchange;
      const abortIfUnanswered = (): void => {
        if (!response.writableEnded) this.abort(new Error("the caller has gone"));
      };
      if (response.destroyed) abortIfUnanswered();
      else response.once("close", abortIfUnanswered);
    }
    return this.#controller.signal;
  }

  noteWeight(weight: number): void {
    this.#exchange.noteWeight(weight);
  }

  abort(reason: Error): void {
    (this.#controller ??= new AbortController()).abort(reason);
  }
}
