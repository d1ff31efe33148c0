import { type Admitter, checkPlugin, InputError, type Plugin, type Surroundings } from "@pratique/core";
import { createMutate } from "@pratique/mutate";
import { createValidate } from "@pratique/validate";
import { hooked, timed } from "./observation.js";

export interface SetOptions extends Surroundings {
  statusAnnotations?: boolean;
}

/** Compiles plugins into an immutable set. Throws an `InputError` for one that could not be run as it is meant. */
export function compileSet(plugins: readonly Plugin[], options: SetOptions): Admitter {
  const names = new Set<string>();
  for (const plugin of plugins) {
    if (names.has(plugin.name)) throw new InputError(`two plugins are named "${plugin.name}"; rename one`);
    names.add(plugin.name);
    checkPlugin(plugin);
  }
  const policies = plugins.map((plugin) => timed(plugin, options.metrics));
  const mutators = policies.flatMap((plugin) => plugin.mutators ?? []);
  const validators = policies.flatMap((plugin) => plugin.validators ?? []);
  return hooked({ mutate: createMutate(mutators, options), validate: createValidate(validators, options) }, plugins);
}
