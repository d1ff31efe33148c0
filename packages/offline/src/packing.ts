import { type ClusterNeed, InputError, jsonEqual, messageOf, type Plugin } from "@pratique/core";
import { type Bundle, type Link, loadBundle, packBundle } from "@pratique/loader";
import { loadDeclaredPolicies } from "./declared-policies.js";
import { documentFormats } from "./formats.js";
import type { PolicyOptions } from "./sources.js";
import { workloadNeedsOf } from "./workloads.js";

export interface Packed {
  /** Absent if no policy files are named. */
  bundle?: Bundle;
  plugins: Plugin[];
  /** What a server that runs them must be allowed. */
  needs: ClusterNeed[];
  /** If not, the server must be told to do without Tenants, since it is not allowed what they take. */
  usesTenants: boolean;
}

/** Tenants are provided for if one is among the policies, or `withoutTenants` is false. */
export async function packPolicies(options: PolicyOptions, link: Link): Promise<Packed> {
  const { needsOf } = await import("@pratique/watch-queue");
  const { bundle, plugins } = await bundleUp(options, link);
  const hasTenants = (): boolean => plugins.some(({ name }) => name === "tenant-rules");
  if (options.withoutTenants === false && !hasTenants()) {
    plugins.push((await import("@pratique/tenant-rules")).tenantRules(options.tenants));
  }
  if (options.reports) plugins.push((await import("@pratique/policy-reports")).policyReports(plugins, options));
  const needs = [...needsOf(plugins), ...workloadNeedsOf(plugins, options.workloads)];
  return { bundle, plugins, needs, usesTenants: hasTenants() };
}

/** Bundles the policies, and loads the bundle to be sure that it gives the same plugins with nothing installed. */
async function bundleUp(options: PolicyOptions, link: Link): Promise<Pick<Packed, "bundle" | "plugins">> {
  const namesOf = (plugins: Plugin[]): string[] => plugins.map(({ name }) => name);
  const isGivenAny = options.policies.length > 0 || Boolean(options.presets?.length) || options.clusterPolicies;
  const plugins = isGivenAny ? await loadDeclaredPolicies(options) : [];
  const unreachable = plugins.flatMap((plugin) => plugin.unreachable ?? []);
  if (unreachable.length > 0) throw new InputError(unreachable.join("\n"));
  // The server has the presets, and is given their names.
  if (options.policies.length === 0) return { plugins };

  const bundle = await packBundle(options.policies, plugins, link, documentFormats(options));
  try {
    const unpacked = await loadBundle(bundle, (policies) =>
      loadDeclaredPolicies({ ...options, policies, notice: undefined }),
    );
    if (!jsonEqual(namesOf(unpacked), namesOf(plugins))) throw new Error(`it gives [${namesOf(unpacked).join(", ")}]`);
  } catch (cause) {
    const hint = "a bundle holds what the modules import, and no other file";
    throw new InputError(`the policies load, but their bundle does not (${hint}): ${messageOf(cause)}`, { cause });
  }
  return { bundle, plugins };
}
