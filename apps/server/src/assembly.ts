import { createHost, InputError } from "@pratique/core";
import { Engine, logStalls } from "@pratique/engine";
import { readBundle } from "@pratique/loader";
import { restoreOwnObjects } from "@pratique/watch-queue";
import { prometheusMetrics } from "@pratique/webhook";
import { engineOptionsOf } from "./engine-options.js";
import { PolicyLoader } from "./policy-loader.js";
import { LeaderElection } from "./leader-election.js";
import { startSecureServing } from "./secure-serving.js";
import { listen } from "./listeners.js";
import { connect } from "./live.js";
import type { Server, ServerOptions } from "./server.js";
import { openPolicySource } from "./policy-source.js";
import type { Teardown } from "./teardown.js";

/** Starts the parts in order, and tells `teardown` how to stop each. */
export async function assemble(options: ServerOptions, teardown: Teardown): Promise<Server> {
  const { host: address = "127.0.0.1", access, id, namespace, ignoredNamespaces, log } = options;
  if (access && options.cluster?.length)
    throw new InputError("a server sees a real cluster or the --cluster files, not both");

  const life = new AbortController();
  const metrics = options.metricsPort === undefined ? undefined : prometheusMetrics();
  const base = createHost({ mode: options.mode, id, namespace, ignoredNamespaces, log, metrics, signal: life.signal });
  const live = access && (await connect(access, base));
  teardown.add(() => live?.close());
  teardown.add(() => life.abort());
  log?.registerMetrics?.(base.metrics);
  if (log) await logStalls(base);

  const bundle = options.bundle && (await readBundle(options.bundle.file, options.bundle.hash));
  const loader = new PolicyLoader(options, { ...base, connection: live?.connection }, bundle);
  const policySource = await openPolicySource(options, base, (onImport) => loader.load(onImport));
  const host = { ...base, cluster: loader.cluster, connection: live?.connection };
  const engine: Engine = new Engine({
    ...host,
    ...(await engineOptionsOf(options)),
    refresh: () => engine.refresh(),
    aroundLoad: (plugins, load) => secureServing.registration?.follow(plugins, load) ?? load(),
  });
  teardown.add(() => engine.stop());

  let isListening = false;
  const isReady = (): boolean =>
    isListening &&
    engine.isReady &&
    live?.connection.informers.isConnected !== false &&
    secureServing.registration?.isReady !== false;
  const leaderElection = new LeaderElection(engine, host, options.leaseSeconds);
  const secureServing = await startSecureServing(options, host, address, isReady, () => leaderElection.withdraw());
  teardown.add(() => secureServing.close());
  await engine.load(policySource.first);

  const listening = { ...options, host: address, log: host.log, registry: metrics?.registry };
  const { webhook, metricsPort } = await listen({ ...listening, secureServing, admitter: engine, isReady }, teardown);
  secureServing.registration?.noteListening(address, webhook.port);
  isListening = true;

  leaderElection.startIfNeeded();
  void restoreOwnObjects(
    { ...host, signal: leaderElection.signal },
    {
      plugins: () => engine.plugins,
      usesNamespace: secureServing.registration !== undefined,
      isUninstalled: () => secureServing.registration?.isDismissed === true,
    },
  );
  void policySource.follow(
    (next) => engine.load(next).then(() => leaderElection.startIfNeeded()),
    leaderElection.signal,
  );

  const ports = { port: webhook.port, metricsPort, caFile: secureServing.caFile };
  const serving = { host: address, ...ports, plugins: policySource.first.map(({ name }) => name) };
  // Whoever reads this line may send a signal at once, so the caller first gets its turn to listen for one.
  setImmediate(() => host.log.info(serving, "serving"));
  const stop = async (graceMs?: number): Promise<void> => {
    await Promise.all([leaderElection.withdraw(), webhook.drain({ graceMs })]);
    await teardown.run();
  };
  return {
    ...ports,
    stop,
    async interrupt() {
      if (!secureServing.registration?.isLoopback) return stop(0);
      // The controllers would put back what is removed. Calls are answered until the API server has heard of it.
      await leaderElection.withdraw();
      await secureServing.registration.uninstallIfLast();
      await stop(500);
    },
  };
}
