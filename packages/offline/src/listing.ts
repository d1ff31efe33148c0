import { type Logger, type Mode, systemClock } from "@pratique/core";
import { Engine, type ListedPolicy, listPolicies } from "@pratique/engine";
import { loadSources, type PolicyOptions } from "./sources.js";

/** Loads the policies as `check` does, and tells what is then in force. */
export async function loadPolicyList(options: PolicyOptions & { mode?: Mode; log?: Logger }): Promise<ListedPolicy[]> {
  const { mode, log } = options;
  const { plugins, cluster } = await loadSources(options, undefined, { log });
  // A plugin may know its policies only once it has started, and the engine refuses a set that could not run.
  const engine = new Engine({ cluster, log, mode });
  try {
    await engine.load(plugins);
    return listPolicies(engine.plugins, { mode, now: systemClock.now() });
  } finally {
    await engine.stop();
  }
}
