import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { TLSSocket } from "node:tls";
import { messageOf, silentLogger } from "@pratique/core";
import { Registry } from "prom-client";
import { Connections } from "./connections.js";
import { type AdmissionHandlerOptions, createAdmissionHandler } from "./handler.js";
import { paceHandshakes } from "./handshakes.js";
import { answerClientErrors, TIMEOUTS } from "./slow-clients.js";
import { listen } from "./listen.js";
import { sendText } from "./send.js";

export interface WebhookServerOptions extends Omit<AdmissionHandlerOptions, "isCallerAllowed"> {
  /** PEM. Check it first, with `@pratique/tls`: Node takes some pairs that fail every handshake. */
  keyPair: { cert: string; key: string };
  /** By default `127.0.0.1`. */
  host?: string;
  /** By default 8443. With 0, any free port. */
  port?: number;
  /** Decides `/readyz`, until the server drains. While it is false, each reply closes its connection. */
  isReady?: () => boolean;
  /** A CA bundle, as PEM. If given, admission calls need a client certificate from it. Probes do not. */
  clientCa?: string;
  /** Told when a caller hangs up before its answer, or rejects the certificate. */
  onFailedCall?: () => void;
}

export interface DrainOptions {
  /** How long to go on listening while the cluster learns that this replica is unready. By default 5 s. */
  graceMs?: number;
  /** How long to wait after that for calls in flight. By default 20 s, within a Pod's usual 30 s to stop. */
  timeoutMs?: number;
}

export interface WebhookServer {
  readonly port: number;
  /** Holds the admission metrics. Add others to it, and serve it with `startMetricsServer`. */
  readonly registry: Registry;
  /** For new connections. Open ones go on with the old pair. */
  setKeyPair(keyPair: WebhookServerOptions["keyPair"]): void;
  /** Stops without losing a call: turns unready, moves callers away, waits for calls in flight, then closes. */
  drain(options?: DrainOptions): Promise<void>;
  /** Stops at once, cutting any call in flight. It also cuts a `drain` short. */
  close(): Promise<void>;
}

/** Serves admission, `GET /healthz` and `GET /readyz` over HTTPS. Resolves once the port is open. */
export async function startWebhookServer(options: WebhookServerOptions): Promise<WebhookServer> {
  const { keyPair, host = "127.0.0.1", port = 8443, isReady, clientCa, onFailedCall } = options;
  const { log = silentLogger, registry = new Registry() } = options;
  const demandsCertificate = clientCa !== undefined;
  const isCallerAllowed = demandsCertificate ? hasTrustedCertificate : undefined;
  const admit = createAdmissionHandler({ ...options, registry, isCallerAllowed });
  // With no `ca` at all Node would trust the public CAs, so an empty bundle must stay an empty list.
  const contextOf = ({ cert, key }: typeof keyPair): object => ({ cert, key, ca: clientCa ? [clientCa] : [] });
  const server = createServer({
    ...contextOf(keyPair),
    ...TIMEOUTS,
    requestCert: demandsCertificate,
    rejectUnauthorized: false,
  });
  paceHandshakes(server, TIMEOUTS.handshakeTimeout);
  answerClientErrors(server);
  const connections = new Connections(server, onFailedCall);
  const closed = new Promise<void>((resolve) => server.once("close", resolve));
  let stopping = false;
  let drained: Promise<void> | undefined;

  server.on("request", (request: IncomingMessage, response: ServerResponse) => {
    connections.track(request.socket, response);
    const isUnready = isReady?.() === false;
    // A Service sends an unready replica no new connections, but leaves it the open ones.
    if (isUnready) response.shouldKeepAlive = false;
    const path = request.method === "POST" ? undefined : request.url?.split("?", 1)[0];
    if (path === "/healthz") sendText(response, 200, "ok");
    else if (path !== "/readyz") admit(request, response);
    else if (stopping) sendText(response, 503, "draining");
    else if (isUnready) sendText(response, 503, "not ready");
    else sendText(response, 200, "ok");
  });
  const boundPort = await listen(server, host, port);
  // Such as running out of file descriptors: the connections that are open go on being served.
  server.on("error", (error) => log.error({ reason: messageOf(error) }, "cannot accept a connection"));

  const graceEnded = new AbortController();
  async function stop(graceMs: number, timeoutMs: number): Promise<void> {
    stopping = true;
    connections.stopKeepingAlive();
    if (graceMs > 0) await sleep(graceMs, undefined, { signal: graceEnded.signal }).catch(() => undefined);
    graceEnded.abort();
    server.close();
    const calls = await connections.closeWhenIdle(timeoutMs);
    if (calls > 0) log.warn({ calls }, "closed with calls in flight");
    await closed;
  }

  return {
    port: boundPort,
    registry,
    setKeyPair: (next) => server.setSecureContext(contextOf(next)),
    drain: ({ graceMs = 5000, timeoutMs = 20_000 } = {}) => (drained ??= stop(graceMs, timeoutMs)),
    close: () => stop(0, 0),
  };
}

function hasTrustedCertificate({ socket }: IncomingMessage): boolean {
  // Node calls a resumed TLS 1.3 session authorized even if it never showed a certificate.
  return socket instanceof TLSSocket && socket.authorized && socket.getPeerX509Certificate() !== undefined;
}
