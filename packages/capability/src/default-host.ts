import { type ClusterView, type Host, onAbort } from "@pratique/core";
import { followAsyncActions } from "./current-capability.js";

/*
 * A capability's code gets the host of the engine that calls it. This is for the rest: code at the top of a module that
 * imports this package itself, and what that code leaves running.
 */

let attached: Host | undefined;
let latest: Host | undefined;
/** How many capabilities run in each engine. An engine is known by its view of the cluster. */
const running = new Map<ClusterView, { host: Host; count: number }>();

/** Gives `K8s`, `Log` and `metricsCollector` a host for code that runs outside any capability, as a module's top level does. */
export function attachHost(host: Host): void {
  attached = latest = host;
}

export function noteStarted(host: Host): void {
  if (attached?.cluster !== host.cluster || attached.signal.aborted) attached = undefined;
  latest = host;
  const engine = running.get(host.cluster) ?? { host, count: 0 };
  running.set(host.cluster, Object.assign(engine, { host, count: engine.count + 1 }));
  onAbort(host.signal, () => {
    if (--engine.count === 0) running.delete(host.cluster);
  });
  // Work that a synchronous action leaves running can no longer be taken for the only engine's.
  if (running.size > 1) followAsyncActions();
}

/** For logs and metrics, where the wrong engine's are better than none. */
export function likelyHost(): Host | undefined {
  const [only] = running.size === 1 ? running.values() : [];
  return attached ?? only?.host ?? latest;
}

/** Never guesses between engines, since one could then read or write the other's cluster. */
export function defaultHost(): Host {
  if (!attached && running.size > 1) {
    throw new Error("K8s() was called outside any action while several engines run; call attachHost to choose one");
  }
  const host = likelyHost();
  if (host) return host;
  throw new Error("K8s() has no cluster until a capability has started, or attachHost has been called");
}
