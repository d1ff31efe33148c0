import { type Host, InputError, type Plugin } from "@pratique/core";
import { isTenant } from "./formats.js";
import { loadPoliciesFor, type PolicyOptions } from "./sources.js";

/** Loads policies for a host with a real cluster, whose stored Tenants are enforced beside those in the files. */
export class ConnectedPolicies {
  /** Kept from one load to the next, so that a change of the policy files does not restart its controllers. */
  #storedTenants: Plugin | undefined;

  constructor(private readonly host: Host) {}

  /** The list of `policies` may be empty. */
  async load(given: PolicyOptions): Promise<Plugin[]> {
    const options = { ...given, tenants: { ...given.tenants, readsCapsuleLabel: false } };
    const isGivenAny = options.policies.length > 0 || Boolean(options.presets?.length) || options.clusterPolicies;
    const loaded = isGivenAny ? await loadPoliciesFor(this.host, options) : undefined;
    const plugins = loaded?.plugins ?? [];
    const inFile = loaded?.documents.find(({ object }) => isTenant(object));
    if (options.withoutTenants && inFile)
      throw new InputError(`${inFile.source}: a ${inFile.object.kind} cannot be used with --no-tenants`);
    if (options.withoutTenants || inFile) return plugins;
    const { tenantRules } = await import("@pratique/tenant-rules");
    return [...plugins, (this.#storedTenants ??= tenantRules(options.tenants))];
  }
}
