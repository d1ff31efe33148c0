import { createHost, InputError, type Logger, type MaybePromise, type Plugin, sleep } from "@pratique/core";
import { Engine, logStalls } from "@pratique/engine";
import type { GateOptions } from "./gate.js";
import type { ClusterAccess } from "./live.js";
import { openSupply, type SupplyOptions } from "./supply.js";

export interface ServerOptions extends SupplyOptions, GateOptions {
  /** By default `127.0.0.1`. */
  host?: string;
  /** By default 8443. With 0, any free port. */
  port?: number;
  metricsPort?: number;
  /** Without this, it touches no cluster, and sees the `cluster` files. */
  access?: ClusterAccess;
  /** Where it keeps its own objects. By default `pratique-system`. */
  namespace?: string;
  /** Names the installation and its objects. By default `pratique`. */
  id?: string;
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
  const { host: address = "127.0.0.1", port, access, id, namespace, ignoredNamespaces, statusAnnotations } = options;
  if (access && options.cluster?.length)
    throw new InputError("a server sees a real cluster or the --cluster files, not both");
  // Imported here, so that an offline check does not pay for HTTPS and metrics.
  const { prometheusMetrics, startMetricsServer, startWebhookServer } = await import("@pratique/webhook");
  const { openGate } = await import("./gate.js");
  const { connect, standForElection } = await import("./live.js");

  const life = new AbortController();
  const cleanUps: (() => MaybePromise<void>)[] = [() => life.abort()];
  const cleanUp = async (): Promise<void> => {
    for (const step of cleanUps.splice(0).reverse()) await step();
  };
  try {
    const metrics = options.metricsPort === undefined ? undefined : prometheusMetrics();
    const base = createHost({ id, namespace, ignoredNamespaces, log: options.log, metrics, signal: life.signal });
    if (options.log) await logStalls(base);
    const live = access && (await connect(access, base));
    if (live) cleanUps.unshift(() => live.close());
    const supply = await openSupply(options, base, live);
    const { plugins, cluster } = supply;
    const host = { ...base, cluster, connection: live?.connection };
    const { log, clock } = host;

    const engine = new Engine({ ...host, statusAnnotations, refresh: () => refresh() });
    cleanUps.push(() => engine.stop());
    const gate = await openGate(options, host, address, () => isReady());
    cleanUps.push(() => gate.close());
    const { registration, clientCa, caFile } = gate;
    let isListening = false;
    const isReady = (): boolean => isListening && engine.isReady && registration?.tokens.length !== 0;
    let lastUse: Promise<unknown> = Promise.resolve();
    const use = (given?: Plugin[]): Promise<void> => {
      const used = lastUse.then(() => {
        const next = given ?? engine.plugins;
        return registration?.follow(next, () => engine.load(next)) ?? engine.load(next);
      });
      lastUse = used.catch(() => undefined);
      return used;
    };
    // The engine logs a failure, and keeps what it has.
    const refresh = (): void => void use().catch(() => undefined);
    await use(plugins);

    const listening = { host: address, registry: metrics?.registry, log };
    const callers = { clientCa, pathTokens: registration && (() => registration.tokens) };
    const { keyPair } = gate;
    const webhook = await startWebhookServer({ ...listening, ...callers, port, keyPair, admitter: engine, isReady });
    gate.serveWith((next) => webhook.setKeyPair(next));
    isListening = true;
    cleanUps.push(() => webhook.close());

    const scraped =
      options.metricsPort === undefined
        ? undefined
        : await startMetricsServer({ ...listening, registry: webhook.registry, port: options.metricsPort });
    if (scraped) cleanUps.push(() => scraped.close());

    const candidacy = new AbortController();
    let leading: Promise<void> | undefined;
    const leadIfNeeded = (): void => {
      if (!engine.plugins.some(({ controllers }) => controllers?.length)) return;
      leading ??= live
        ? standForElection(engine, { ...host, signal: candidacy.signal }, live.connection, options.leaseSeconds)
        : engine.lead(candidacy.signal);
    };
    leadIfNeeded();
    void supply.follow((next) => use(next).then(leadIfNeeded), candidacy.signal);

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
