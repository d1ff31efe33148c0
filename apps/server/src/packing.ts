import { type ClusterNeed, createHost, InputError, jsonEqual, messageOf, type Plugin } from "@pratique/core";
import { type Bundle, type Link, loadBundle, packBundle } from "@pratique/loader";
import { loadPoliciesFor, type PolicyOptions } from "./sources.js";

export interface Packed {
  /** Absent if no policy files are named. */
  bundle?: Bundle;
  plugins: Plugin[];
  /** What a server that runs them must be allowed. */
  needs: ClusterNeed[];
}

/** Bundles the policies, and loads the bundle to be sure that it gives the same plugins with nothing installed. */
export async function packPolicies(options: PolicyOptions, link: Link): Promise<Packed> {
  const { needsOf } = await import("@pratique/watch-queue");
  const load = async (given: PolicyOptions): Promise<Plugin[]> => (await loadPoliciesFor(createHost(), given)).plugins;
  const namesOf = (plugins: Plugin[]): string[] => plugins.map(({ name }) => name);
  if (options.policies.length === 0) return { plugins: [], needs: [] };

  const plugins = await load(options);
  const bundle = await packBundle(options.policies, plugins, link);
  try {
    const unpacked = await loadBundle(bundle, (policies) => load({ ...options, policies, notice: undefined }));
    if (!jsonEqual(namesOf(unpacked), namesOf(plugins))) throw new Error(`it gives [${namesOf(unpacked).join(", ")}]`);
  } catch (cause) {
    const hint = "a bundle holds what the modules import, and no other file";
    throw new InputError(`the policies load, but their bundle does not (${hint}): ${messageOf(cause)}`, { cause });
  }
  return { bundle, plugins, needs: needsOf(plugins) };
}
