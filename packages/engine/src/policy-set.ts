import { type Admitter, checkPlugin, InputError, type Plugin } from "@pratique/core";
import { createMutate, type MutateOptions } from "@pratique/mutate";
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
