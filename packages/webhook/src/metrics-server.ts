import { createServer } from "node:http";
import { type Logger, messageOf, silentLogger } from "@pratique/core";
import type { Registry } from "prom-client";
import { listen } from "./listen.js";
import { sendText } from "./send.js";

export interface MetricsServerOptions {
  registry: Registry;
  /** By default `127.0.0.1`. */
  host?: string;
  /** With 0, any free port. */
  port: number;
  log?: Logger;
}

export interface MetricsServer {
  readonly port: number;
  close(): Promise<void>;
}

/** Serves `GET /metrics` over plain HTTP. Resolves once the port is open. */
export async function startMetricsServer(options: MetricsServerOptions): Promise<MetricsServer> {
  const { registry, host = "127.0.0.1", port, log = silentLogger } = options;
  const report = (error: unknown): void => log.error({ reason: messageOf(error) }, "cannot serve metrics");
  const server = createServer((request, response) => {
    if (request.url?.split("?", 1)[0] !== "/metrics") {
      sendText(response, 404, "not found; metrics are served at GET /metrics");
      return;
    }
    registry.metrics().then(
      (text) => response.writeHead(200, { "content-type": registry.contentType }).end(text),
      (error: unknown) => {
        report(error);
        sendText(response, 500, "a metric could not be collected; see the log");
      },
    );
  });
  const boundPort = await listen(server, host, port);
  server.on("error", report);
  return {
    port: boundPort,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
