import { type Logger, type MaybePromise, silentLogger } from "@pratique/core";
import { Engine } from "@pratique/engine";
import type { WebhookServer } from "@pratique/webhook";
import type { CertificateFiles } from "./serving-certificate.js";
import { loadSources, type PolicyOptions } from "./sources.js";

export interface ServerOptions extends PolicyOptions {
  /** By default `127.0.0.1`. */
  host?: string;
  /** By default 8443. With 0, any free port. */
  port?: number;
  /** Without these, the server makes a certificate for loopback and `host`. */
  tls?: CertificateFiles;
  metricsPort?: number;
  log?: Logger;
}

export interface Server {
  readonly port: number;
  readonly metricsPort: number | undefined;
  /** The CA to trust, if the server made its own certificate. */
  readonly caFile: string | undefined;
  /** Turns unready, goes on serving for `graceMs` (by default 5 s), finishes its calls, and stops its plugins. */
  stop(graceMs?: number): Promise<void>;
}

/** Loads the policies and serves them. Resolves once the port is open. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { host = "127.0.0.1", port, tls, log = silentLogger, ignoredNamespaces, statusAnnotations } = options;
  // Imported here, so that an offline check does not pay for HTTPS and metrics.
  const { startMetricsServer, startWebhookServer } = await import("@pratique/webhook");
  const { followFiles, issueOwn } = await import("./serving-certificate.js");

  const cleanUps: (() => MaybePromise<void>)[] = [];
  const cleanUp = async (): Promise<void> => {
    for (const step of cleanUps.splice(0).reverse()) await step();
  };
  try {
    const { plugins, cluster } = await loadSources(options);
    const engine = new Engine({ cluster, log, ignoredNamespaces, statusAnnotations });
    cleanUps.push(() => engine.stop());
    await engine.load(plugins);

    const certificate = await (tls ? followFiles(tls, log, (next) => webhook.setKeyPair(next)) : issueOwn(host));
    cleanUps.push(() => certificate.release());
    const { keyPair, caFile } = certificate;
    const webhook: WebhookServer = await startWebhookServer({ admitter: engine, keyPair, host, port, log });
    cleanUps.push(() => webhook.close());

    const { registry } = webhook;
    const metrics =
      options.metricsPort === undefined
        ? undefined
        : await startMetricsServer({ registry, host, port: options.metricsPort, log });
    if (metrics) cleanUps.push(() => metrics.close());

    const address = { port: webhook.port, metricsPort: metrics?.port, caFile };
    log.info({ host, ...address, plugins: plugins.map(({ name }) => name) }, "serving");
    return {
      ...address,
      async stop(graceMs) {
        await webhook.drain({ graceMs });
        await cleanUp();
      },
    };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
