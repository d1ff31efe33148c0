import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { readDocuments, type Snapshot } from "@pratique/loader";
import { WorkerPool } from "@pratique/worker-pool";
import type { PolicySetting, RunningPolicies } from "./running-policies.js";
import type { ServerOptions } from "./server.js";
import type { ThreadData, ThreadMessage } from "./thread.js";

export async function runInWorkers({ options, host, bundle, aroundLoad }: PolicySetting): Promise<RunningPolicies> {
  const { workers, role, notice, cluster = [], policies } = options;
  const module = options.threadModule ?? defaultThreadModule();
  // What the process preloads is for the thread that serves.
  const pool = new WorkerPool<ThreadData>({ ...host, module, workers, role, aroundLoad, execArgv: [] });

  // A reload does not read the `cluster` files again, and only this thread has standard input.
  const readOnce: Snapshot = new Map();
  for (const paths of [cluster, policies.filter((path) => path === "-")])
    if (paths.length > 0) await readDocuments(paths, { notice, snapshot: readOnce });
  const data = { options: dataOf(options), bundle, readOnce };
  return {
    admitter: pool,
    get isReady() {
      return pool.isReady;
    },
    get plugins() {
      return pool.plugins;
    },
    read: (onImport) =>
      pool.read(data, (message) => {
        const [type, text] = message as ThreadMessage;
        (type === "import" ? onImport : notice)?.(text);
      }),
    lead: (term) => pool.lead(term),
    stop: () => pool.stop(),
  };
}

function defaultThreadModule(): URL {
  const built = createRequire(import.meta.url).resolve("@pratique/server/thread");
  return new URL("default-thread.js", pathToFileURL(built));
}

/** Without what cannot be sent to a thread. */
function dataOf({ log, access, threadModule, ...options }: ServerOptions): ServerOptions {
  const entries = Object.entries(options).filter(([, value]) => typeof value !== "function");
  return Object.fromEntries(entries) as typeof options;
}
