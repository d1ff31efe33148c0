import type { Logger, Metrics } from "@pratique/core";
import type { SecureServingOptions } from "./secure-serving.js";
import type { ClusterAccess } from "./live.js";
import type { PolicySourceOptions } from "./policy-source.js";
import { Teardown } from "./teardown.js";

export interface ServerOptions extends PolicySourceOptions, SecureServingOptions {
  /** By default `127.0.0.1`. */
  host?: string;
  /** By default 8443. With 0, any free port. */
  port?: number;
  metricsPort?: number;
  /** How many threads evaluate policies. By default 2. With 0, all runs in this thread. */
  workers?: number;
  /** With `admission` it runs no controller, and with `controllers` it takes no admission call. By default `all`. */
  role?: "all" | "admission" | "controllers";
  /** What worker threads run: a module that calls `runServerThread`. With `provide` and without this, there are none. */
  threadModule?: URL | string;
  /** Without this, it touches no cluster, and sees the `cluster` files. */
  access?: ClusterAccess;
  /** Where it keeps its own objects. By default `pratique-system`. */
  namespace?: string;
  /** Names the installation and its objects. By default `pratique`. */
  id?: string;
  /** One that counts something, such as the lines that it drops, is given the metrics. */
  log?: Logger & { registerMetrics?(metrics: Metrics): void };
}

export interface Server {
  readonly port: number;
  readonly metricsPort: number | undefined;
  /** The CA to trust, if the server made its own certificate. */
  readonly caFile: string | undefined;
  /** Turns unready, goes on serving for `graceMs` (by default 5 s), finishes its calls, and stops its plugins. */
  stop(graceMs?: number): Promise<void>;
  /** Stops as for Ctrl-C, with no grace. The last replica at a loopback address first takes its webhooks away. */
  interrupt(): Promise<void>;
}

/** Loads the policies and serves them. Resolves once the port is open, which can be before it is ready. */
export async function startServer(options: ServerOptions): Promise<Server> {
  // Imported here, so that an offline check does not pay for HTTPS, metrics and the cluster's client.
  const { assemble } = await import("./assembly.js");
  const teardown = new Teardown();
  try {
    return await assemble(options, teardown);
  } catch (error) {
    await teardown.run();
    throw error;
  }
}
