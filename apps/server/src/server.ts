import { createHost, InputError, type Logger, type MaybePromise, sleep } from "@pratique/core";
import { Engine } from "@pratique/engine";
import type { WebhookServer } from "@pratique/webhook";
import type { ClusterAccess } from "./live.js";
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
  /** Without this, it touches no cluster, and sees the `cluster` files. */
  access?: ClusterAccess;
  /** Where it keeps its own objects. By default `pratique-system`. */
  namespace?: string;
  /** Names the installation and its objects. By default `pratique`. */
  id?: string;
  /** How long other replicas wait for a leader that has fallen silent. By default 15. */
  leaseSeconds?: number;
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

/** A callback that hangs must not use up the Pod's grace period, since the Store has yet to be flushed. */
const CONTROLLERS_STOP_MS = 10_000;

/** Loads the policies and serves them. Resolves once the port is open, which can be before it is ready. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const {
    host: address = "127.0.0.1",
    port,
    tls,
    access,
    id,
    namespace,
    ignoredNamespaces,
    statusAnnotations,
  } = options;
  if (access && options.cluster?.length)
    throw new InputError("a server sees a real cluster or the --cluster files, not both");
  // Imported here, so that an offline check does not pay for HTTPS and metrics.
  const { prometheusMetrics, startMetricsServer, startWebhookServer } = await import("@pratique/webhook");
  const { followFiles, issueOwn } = await import("./serving-certificate.js");
  const { connect, standForElection } = await import("./live.js");

  const life = new AbortController();
  const cleanUps: (() => MaybePromise<void>)[] = [() => life.abort()];
  const cleanUp = async (): Promise<void> => {
    for (const step of cleanUps.splice(0).reverse()) await step();
  };
  try {
    const metrics = options.metricsPort === undefined ? undefined : prometheusMetrics();
    const base = createHost({ id, namespace, ignoredNamespaces, log: options.log, metrics, signal: life.signal });
    const live = access && (await connect(access, base));
    if (live) cleanUps.unshift(() => live.close());
    const { plugins, cluster } = await (live ? live.load(options) : loadSources(options, undefined, base));
    const host = { ...base, cluster, connection: live?.connection };
    const { log, clock } = host;

    const engine = new Engine({ ...host, statusAnnotations });
    cleanUps.push(() => engine.stop());
    await engine.load(plugins);

    const certificate = await (tls ? followFiles(tls, log, (next) => webhook.setKeyPair(next)) : issueOwn(address));
    cleanUps.push(() => certificate.release());
    const { keyPair, caFile } = certificate;
    const listening = { host: address, registry: metrics?.registry, log };
    const webhook: WebhookServer = await startWebhookServer({
      ...listening,
      port,
      keyPair,
      admitter: engine,
      isReady: () => engine.isReady,
    });
    cleanUps.push(() => webhook.close());

    const scraped =
      options.metricsPort === undefined
        ? undefined
        : await startMetricsServer({ ...listening, registry: webhook.registry, port: options.metricsPort });
    if (scraped) cleanUps.push(() => scraped.close());

    const candidacy = new AbortController();
    const lead = async (): Promise<void> => {
      if (!plugins.some(({ controllers }) => controllers?.length)) return;
      if (live)
        await standForElection(engine, { ...host, signal: candidacy.signal }, live.connection, options.leaseSeconds);
      else await engine.lead(candidacy.signal);
    };
    const leading = lead();

    const ports = { port: webhook.port, metricsPort: scraped?.port, caFile };
    log.info({ host: address, ...ports, plugins: plugins.map(({ name }) => name) }, "serving");
    return {
      ...ports,
      async stop(graceMs) {
        candidacy.abort();
        await Promise.all([
          webhook.drain({ graceMs }),
          Promise.race([leading, sleep(clock, CONTROLLERS_STOP_MS, life.signal)]),
        ]);
        await cleanUp();
      },
    };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
