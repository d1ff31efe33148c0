import { createHost } from "@pratique/core";
import { Engine } from "@pratique/engine";
import type { ConnectOptions } from "./connect-cluster.js";
import { engineOptionsOf } from "./engine-options.js";
import { withServerVersion } from "./kubernetes-version.js";
import { LeaderElection } from "./leader-election.js";
import { LivePolicies } from "./live-policies.js";
import { type ClusterAccess, connect } from "./live.js";
import type { Teardown } from "./teardown.js";

/** Starts the parts in order, and tells `teardown` how to stop each. */
export async function startConnectedEngine(
  access: ClusterAccess,
  options: ConnectOptions,
  teardown: Teardown,
): Promise<Engine> {
  const life = new AbortController();
  const base = createHost({ ...options, signal: life.signal });
  const live = await connect(access, base);
  teardown.add(() => live.close());
  teardown.add(() => life.abort());

  const policies = new LivePolicies(base, live.connection);
  const host = { ...base, cluster: policies.cluster, connection: live.connection };
  const engine: Engine = new Engine({ ...host, ...(await engineOptionsOf(options)), refresh: () => engine.refresh() });
  teardown.add(engine.stop.bind(engine));
  await engine.load(await policies.load(await withServerVersion(options, live.connection.client, host.log)));

  const leaderElection = new LeaderElection(engine, host);
  teardown.add(() => leaderElection.withdraw());
  leaderElection.startIfNeeded();
  return Object.assign(engine, { stop: () => teardown.run() });
}
