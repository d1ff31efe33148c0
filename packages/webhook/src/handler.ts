import type { IncomingMessage, ServerResponse } from "node:http";
import { type Admitter, type Logger, type Mode } from "@pratique/core";
import { Gauge, type Registry } from "prom-client";
import { ByteBudget } from "./byte-budget.js";
import type { Evaluators } from "./evaluators.js";
import { Exchange, type Shared } from "./exchange.js";
import { prometheusMetrics } from "./prometheus.js";
import { ReadPacer } from "./read-pacer.js";
import { ReviewBatch } from "./review-batch.js";
import { ReviewQueue } from "./review-queue.js";
import { Reviewer } from "./reviewer.js";
import { isAmongTokens, parseRoute, type Route } from "./route.js";
import { sendText } from "./send.js";
import { Watchdog } from "./watchdog.js";

export interface AdmissionHandlerOptions {
  /** An Engine or the like, which runs in this thread, or a `WorkerPool`. */
  admitter: Admitter | Evaluators;
  /** Under `warn` and `audit` no reply denies or patches, not even a refusal. */
  mode?: Mode;
  log?: Logger;
  /** Where its metrics go. One registry serves one handler. */
  registry?: Registry;
  /** By default 32 MiB, which covers the largest review that an API server sends. */
  maxBodyBytes?: number;
  /** The most bytes of bodies in hand at once; more are shed. By default four times `maxBodyBytes`. */
  maxHeldBytes?: number;
  /**
   * If given, the paths are `/mutate/TOKEN` and `/validate/TOKEN`, for any token that it returns at the time.
   * What follows the token, after a slash, is the call's `versions`.
   */
  pathTokens?: () => readonly string[];
  /** Asked about a token that is not among them. If true, the caller is told to try again, and does not get 401. */
  mayLackTokens?: () => boolean;
  /** Asked before the body is read. A caller that it turns down gets 401. */
  isCallerAllowed?: (request: IncomingMessage) => boolean;
}

export type AdmissionHandler = (request: IncomingMessage, response: ServerResponse) => void;

/** Answers `POST /mutate` and `POST /validate` in any Node server. It must be the one to read the body. */
export function createAdmissionHandler(options: AdmissionHandlerOptions): AdmissionHandler {
  const { admitter, mode, log, registry, pathTokens, mayLackTokens, isCallerAllowed } = options;
  const { maxBodyBytes = 32 * 2 ** 20, maxHeldBytes = 4 * maxBodyBytes } = options;
  if (!(maxBodyBytes > 0)) throw new RangeError(`"maxBodyBytes" must be a positive number, not ${maxBodyBytes}`);
  if (!(maxHeldBytes >= 2 * maxBodyBytes)) {
    throw new RangeError(`"maxHeldBytes" must be at least twice "maxBodyBytes" (${maxBodyBytes}), not ${maxHeldBytes}`);
  }
  const budget = new ByteBudget(maxHeldBytes);
  if (registry) reportHeldBytes(registry, budget);
  const reviewer = new Reviewer({ log, mode, metrics: registry && prometheusMetrics(registry) });
  const queues = { ordinary: new ReviewQueue(), large: new ReviewQueue() };
  const shared: Shared = {
    admitter,
    maxBodyBytes,
    budget,
    queues,
    reviewer,
    batch: new ReviewBatch(),
    pacer: new ReadPacer(),
    watchdog: new Watchdog(),
  };

  /** The API server tries again on a new connection, which can lead to another replica. */
  function turnAway({ phase }: Route, response: ServerResponse, mayRetry: boolean): void {
    reviewer.recorder.turnedAway(phase, mayRetry ? "unverified" : "unauthorized");
    response.shouldKeepAlive = false;
    if (mayRetry) sendText(response, 503, "this replica cannot check the token now; try again", { "retry-after": "1" });
    else sendText(response, 401, "only the API server may call this webhook");
  }

  return (request, response) => {
    const route = parseRoute(request.url ?? "");
    if (!route || ((route.token || route.versions) && !pathTokens)) {
      sendText(response, 404, "not found; admission is served at POST /mutate and POST /validate");
    } else if (isCallerAllowed?.(request) === false) {
      turnAway(route, response, false);
    } else if (pathTokens && !isAmongTokens(route.token ?? "", pathTokens())) {
      turnAway(route, response, Boolean(route.token) && mayLackTokens?.() === true);
    } else if (request.method !== "POST") {
      sendText(response, 405, "send an AdmissionReview with POST", { allow: "POST" });
    } else {
      new Exchange(shared, route, request, response).start();
    }
  };
}

function reportHeldBytes(registry: Registry, budget: ByteBudget): void {
  new Gauge({
    name: "pratique_admission_held_bytes",
    help: "Bytes of the request bodies in hand.",
    registers: [registry],
    collect() {
      this.set(budget.held);
    },
  });
}
