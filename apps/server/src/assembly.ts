import { createHost, InputError } from "@pratique/core";
import { readBundle } from "@pratique/loader";
import { restoreOwnObjects } from "@pratique/watch-queue";
import { prometheusMetrics } from "@pratique/webhook";
import { withServerVersion } from "./kubernetes-version.js";
import { LeaderElection } from "./leader-election.js";
import { listen } from "./listeners.js";
import { connect } from "./live.js";
import { openPolicySource } from "./policy-source.js";
import type { PolicySetting, RunningPolicies } from "./running-policies.js";
import { startSecureServing } from "./secure-serving.js";
import type { Server, ServerOptions } from "./server.js";
import type { Teardown } from "./teardown.js";

/** Starts the parts in order, and tells `teardown` how to stop each. */
export async function assemble(options: ServerOptions, teardown: Teardown): Promise<Server> {
  const { host: address = "127.0.0.1", access, id, namespace, ignoredNamespaces, mode, role, log } = options;
  if (access && options.cluster?.length)
    throw new InputError("a server sees a real cluster or the --cluster files, not both");

  const life = new AbortController();
  const metrics = options.metricsPort === undefined ? undefined : prometheusMetrics();
  const base = createHost({ mode, id, namespace, ignoredNamespaces, log, metrics, signal: life.signal });
  const live = access && (await connect(access, base));
  teardown.add(() => live?.close());
  teardown.add(() => life.abort());
  log?.registerMetrics?.(base.metrics);

  const host = { ...base, connection: live?.connection };
  const policies = await runPolicies({
    options: live ? await withServerVersion(options, live.connection.client, host.log) : options,
    host,
    bundle: options.bundle && (await readBundle(options.bundle.file, options.bundle.hash)),
    aroundLoad: (plugins, load) => secureServing.registration?.follow(plugins, load) ?? load(),
  });
  teardown.add(() => policies.stop());
  const policySource = await openPolicySource(options, host, (onImport) => policies.read(onImport));

  let isListening = false;
  const isReady = (): boolean =>
    isListening &&
    policies.isReady &&
    live?.connection.informers.isConnected !== false &&
    secureServing.registration?.isReady !== false;
  const leaderElection = new LeaderElection(policies, host, options);
  // A replica that takes no calls is no reason to register webhooks.
  const isServing = (): boolean => role !== "controllers" && isReady();
  const secureServing = await startSecureServing(options, host, address, isServing, () => leaderElection.withdraw());
  teardown.add(() => secureServing.close());
  await policySource.first.use();

  const listening = { ...options, host: address, log: host.log, registry: metrics?.registry, secureServing, isReady };
  const { webhook, metricsPort } = await listen({ ...listening, admitter: policies.admitter }, teardown);
  secureServing.registration?.noteListening(address, webhook.port);
  isListening = true;

  leaderElection.startIfNeeded();
  void restoreOwnObjects(
    { ...host, signal: leaderElection.signal },
    {
      plugins: () => policies.plugins,
      usesNamespace: secureServing.registration !== undefined,
      isUninstalled: () => secureServing.registration?.isDismissed === true,
    },
  );
  void policySource.follow((next) => next.use().then(() => leaderElection.startIfNeeded()), leaderElection.signal);

  const ports = { port: webhook.port, metricsPort, caFile: secureServing.caFile };
  const serving = { host: address, ...ports, plugins: [...new Set(policies.plugins.map(({ name }) => name))] };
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

/** The thread that serves loads no Engine unless it is to run one. */
async function runPolicies(setting: PolicySetting): Promise<RunningPolicies> {
  const { provide, threadModule } = setting.options;
  const isBoundToThisThread = provide !== undefined && threadModule === undefined;
  const { workers = isBoundToThisThread ? 0 : undefined } = setting.options;
  if (workers === 0) return (await import("./in-this-thread.js")).runInThisThread(setting);
  if (isBoundToThisThread)
    throw new InputError('"provide" cannot reach worker threads; give a "threadModule" too, or set "workers" to 0');
  return (await import("./in-workers.js")).runInWorkers(setting);
}
