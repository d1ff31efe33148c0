import { once } from "node:events";
import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { urlToHttpOptions } from "node:url";
import {
  type Clock,
  isKubeError,
  KubeError,
  onAbort,
  type RawOptions,
  sleep,
  stringifyJson,
  unlessAborted,
  type WatchEvent,
} from "@pratique/core";
import type { Credentials, Endpoint } from "./endpoint.js";
import { readBody, readEvents, readRefusal, unreachable } from "./replies.js";

const CREDENTIALS_LAST_MS = 10_000;
/** The API server closes an idle connection at 90 s. Closing first means that no request meets that. */
const IDLE_MS = 60_000;
const KEEP_ALIVE_MS = 3000;
const MAX_RETRIES = 10;

interface Exchange {
  what: string;
  signal: AbortSignal;
  deadline: number;
  freshConnection: boolean | undefined;
  /** Replaces the deadline. */
  allow(timeoutMs: number): void;
  explain(error: unknown): unknown;
  end(): void;
}

/** HTTP to one API server: connections, credentials, deadlines and `Retry-After`. */
export class Transport {
  readonly #url: URL;
  readonly #http: typeof http | typeof https;
  // An agent keeps connections apart by their certificates, so rotated ones get new connections.
  readonly #agent: http.Agent;
  #credentials?: { value: Promise<Credentials>; until: number };

  constructor(
    private readonly endpoint: Endpoint,
    private readonly clock: Clock,
    private readonly timeoutMs: number,
    private readonly userAgent: string,
  ) {
    this.#url = new URL(endpoint.server);
    this.#http = this.#url.protocol === "http:" ? http : https;
    this.#agent = new this.#http.Agent({ keepAlive: true, timeout: IDLE_MS });
  }

  async request(method: string, path: string, options: RawOptions = {}): Promise<unknown> {
    const body = options.body === undefined ? undefined : stringifyJson(options.body);
    const exchange = this.#begin(method, path, options);
    try {
      return await readBody(await this.#accepted(exchange, method, path, body, options.contentType), exchange.what);
    } catch (error) {
      throw exchange.explain(error);
    } finally {
      exchange.end();
    }
  }

  async stream(path: string, lifetimeMs: number, signal?: AbortSignal): Promise<AsyncIterable<WatchEvent>> {
    const exchange = this.#begin("GET", path, { signal, timeoutMs: Math.min(lifetimeMs, this.timeoutMs) });
    const reply = await this.#accepted(exchange, "GET", path).catch((error: unknown) => {
      exchange.end();
      throw exchange.explain(error);
    });
    exchange.allow(lifetimeMs);
    // Nothing is sent on a watch, so only TCP's probes would meet a firewall that has forgotten this one connection.
    reply.socket.setKeepAlive(true, KEEP_ALIVE_MS);
    return (async function* () {
      try {
        yield* readEvents(reply, exchange.what);
      } catch (error) {
        throw exchange.explain(error);
      } finally {
        exchange.end();
      }
    })();
  }

  close(): void {
    this.#agent.destroy();
  }

  #begin(method: string, path: string, options: RawOptions): Exchange {
    const { signal, timeoutMs = this.timeoutMs, freshConnection } = options;
    const what = `${method} ${path.replace(/\?.*/s, "")}`;
    const controller = new AbortController();
    const abort = (reason: unknown): void => {
      controller.abort(reason);
      // Whatever silenced this connection has most likely silenced the idle ones too.
      if (isKubeError(reason, "DeadlineExceeded")) this.#dropIdleConnections();
    };
    const stopListening = onAbort(signal, () => abort(signal?.reason));
    let cancelTimer: (() => void) | undefined;
    const allow = (allowedMs: number): void => {
      cancelTimer?.();
      cancelTimer = this.clock.setTimer(allowedMs, () => {
        abort(new KubeError(`${what}: no answer in ${allowedMs} ms`, { code: 0, reason: "DeadlineExceeded" }));
      });
    };
    allow(timeoutMs);
    return {
      what,
      signal: controller.signal,
      deadline: this.clock.now() + timeoutMs,
      freshConnection,
      allow,
      explain(error): unknown {
        if (controller.signal.aborted) return controller.signal.reason;
        return isKubeError(error) ? error : unreachable(what, error);
      },
      end() {
        cancelTimer?.();
        stopListening();
      },
    };
  }

  /** A reply with a 2xx status, whose body is still to be read. */
  async #accepted(
    exchange: Exchange,
    method: string,
    path: string,
    body?: string,
    type?: string,
  ): Promise<IncomingMessage> {
    const { what, signal } = exchange;
    let refused: Credentials | undefined;
    for (let retries = 0; ; retries++) {
      const credentials: Credentials = await unlessAborted(this.#currentCredentials(refused), signal);
      const outgoing = this.#send(credentials, exchange, method, path, body, type);
      let reply: IncomingMessage;
      try {
        // A request that still waits for a proxy does not report that it was destroyed.
        [reply] = (await once(outgoing, "response", { signal })) as [IncomingMessage];
      } catch (error) {
        if (signal.aborted) throw error;
        this.#credentials = undefined;
        this.#dropIdleConnections();
        // The server may have closed an idle connection just as it was reused. Only a read is safe to send again.
        if (outgoing.reusedSocket && method === "GET" && retries < MAX_RETRIES) continue;
        throw error;
      }
      const code = reply.statusCode ?? 0;
      if (code >= 200 && code < 300) return reply;

      const refusal = await readRefusal(reply, what);
      if (code === 401 && !refused) {
        refused = credentials;
        continue;
      }
      const waitMs = code === 429 || code >= 500 ? Number(reply.headers["retry-after"]) * 1000 : NaN;
      if (retries >= MAX_RETRIES || !(this.clock.now() + waitMs < exchange.deadline)) throw refusal;
      await sleep(this.clock, waitMs, signal);
    }
  }

  #send(
    credentials: Credentials,
    { signal, freshConnection }: Exchange,
    method: string,
    path: string,
    body?: string,
    type?: string,
  ): ClientRequest {
    const { hostname, port } = urlToHttpOptions(this.#url);
    const content = body && { "Content-Type": type ?? "application/json", "Content-Length": Buffer.byteLength(body) };
    const outgoing = this.#http.request({
      ...credentials,
      agent: credentials.agent ?? (freshConnection ? false : this.#agent),
      hostname,
      port,
      method,
      path: this.#url.pathname.replace(/\/$/, "") + path,
      headers: { Accept: "application/json, */*", "User-Agent": this.userAgent, ...content, ...credentials.headers },
    });
    // Node's own `signal` option would go on to destroy the socket after another request has taken it over.
    outgoing.once(
      "close",
      onAbort(signal, () => outgoing.destroy(new Error("aborted"))),
    );
    // An error after the reply has begun reaches whoever reads the reply.
    return outgoing.on("error", () => undefined).end(body);
  }

  #currentCredentials(refused?: Credentials): Promise<Credentials> {
    if (!refused && this.#credentials && this.clock.now() < this.#credentials.until) return this.#credentials.value;
    const asked = { value: this.endpoint.credentials(refused), until: this.clock.now() + CREDENTIALS_LAST_MS };
    asked.value.then(
      ({ expiresAt = Infinity }) => (asked.until = Math.min(asked.until, expiresAt)),
      () => (asked.until = 0),
    );
    return (this.#credentials = asked).value;
  }

  #dropIdleConnections(): void {
    for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy();
  }
}
