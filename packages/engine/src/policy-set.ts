import { type Admitter, checkPlugin, InputError, named, type Plugin } from "@pratique/core";
import { createMutate, type MutateOptions } from "@pratique/mutate";
import { createValidate } from "@pratique/validate";
import { hooked } from "./hooks.js";

/** Compiles plugins into an immutable set. Throws an `InputError` for one that could not be run as it is meant. */
export function compileSet(plugins: readonly Plugin[], options: MutateOptions): Admitter {
  const names = new Set<string>();
  for (const plugin of plugins) {
    if (names.has(plugin.name)) throw new InputError(`two plugins are named "${plugin.name}"; rename one`);
    names.add(plugin.name);
    checkPlugin(plugin);
  }
  const policies = plugins.map(withNamedPolicies);
  const mutators = policies.flatMap((plugin) => plugin.mutators ?? []);
  const validators = policies.flatMap((plugin) => plugin.validators ?? []);
  return hooked({ mutate: createMutate(mutators, options), validate: createValidate(validators, options) }, plugins);
}

/** So that `logStalls` can tell which one never returns. */
function withNamedPolicies({ name, mutators, validators }: Plugin): Plugin {
  return {
    name,
    mutators: mutators?.map((one) => ({ ...one, mutate: named(one.name, one.mutate.bind(one)) })),
    validators: validators?.map((one) => ({
      ...one,
      validate: named(one.name, one.validate.bind(one)),
      reserve: one.reserve && named(one.name, one.reserve.bind(one)),
    })),
  };
}
