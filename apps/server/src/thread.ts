import type { Bundle, Snapshot } from "@pratique/loader";
import { runPolicyThread } from "@pratique/worker-pool/thread";
import { engineOptionsOf } from "./engine-options.js";
import { PolicyLoader } from "./policy-loader.js";
import type { ServerOptions } from "./server.js";

export interface ThreadData {
  options: ServerOptions;
  bundle: Bundle | undefined;
  readOnce: Snapshot;
}

export type ThreadMessage = [type: "import" | "notice", text: string];

/** What a server's `threadModule` calls, with the options that are functions. */
export function runServerThread({ provide }: Pick<ServerOptions, "provide"> = {}): void {
  runPolicyThread<ThreadData>(async (host, { data, snapshot, tell }) => {
    for (const [key, value] of data.readOnce) snapshot.set(key, value);
    const notice = (text: string): void => tell(["notice", text] satisfies ThreadMessage);
    const options = { ...data.options, provide, notice };
    const loader = new PolicyLoader(options, host, data.bundle, snapshot);
    const plugins = await loader.load((file) => tell(["import", file] satisfies ThreadMessage));
    return { ...(await engineOptionsOf(options)), plugins, cluster: loader.cluster };
  });
}
