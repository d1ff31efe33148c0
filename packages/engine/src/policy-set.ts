import { type Admitter, checkPlugin, InputError, noMetrics, type Plugin, silentLogger } from "@pratique/core";
import { createMutate, type Mutate, type MutateOptions } from "@pratique/mutate";
import { createValidate } from "@pratique/validate";
import { hooked } from "./hooks.js";
import { identifyPolicies } from "./policy-ids.js";

/** Compiles plugins into an immutable set. Throws an `InputError` for one that could not be run as it is meant. */
export function compileSet(plugins: readonly Plugin[], options: MutateOptions): Admitter {
  const names = new Set<string>();
  for (const plugin of plugins) {
    if (names.has(plugin.name)) throw new InputError(`two plugins are named "${plugin.name}"; rename one`);
    names.add(plugin.name);
    checkPlugin(plugin);
  }
  const { mutators, validators, ids } = identifyPolicies(plugins);
  const exceptions = plugins.flatMap((plugin) => plugin.exceptions ?? []);
  const mutate = createMutate(mutators, { ...options, exceptions, ids: ids.mutate });
  const validate = createValidate(validators, { ...options, exceptions, ids: ids.validate });
  return hooked({ mutate, validate }, plugins, options.mode);
}

/** The mutators alone, with no log, metrics or hooks. Undefined if there is none. */
export function compileQuietMutators(plugins: readonly Plugin[], options: MutateOptions): Mutate | undefined {
  const { mutators, ids } = identifyPolicies(plugins);
  if (mutators.length === 0) return undefined;
  const exceptions = plugins.flatMap((plugin) => plugin.exceptions ?? []);
  return createMutate(mutators, { ...options, exceptions, ids: ids.mutate, log: silentLogger, metrics: noMetrics });
}
