import { InputError, isDnsLabel, KEY_STRATEGIES } from "@pratique/core";
import { LEVELS } from "./logging.js";

/** Reads the variables that a Pepr deployment sets as Pepr does, and gives those of `serve`'s options. */
export function translateVariables(given: NodeJS.ProcessEnv, warn: (message: string) => void): NodeJS.ProcessEnv {
  const variables = { ...given };
  const strategy = given.PRATIQUE_RECONCILE_STRATEGY;
  if (strategy && !KEY_STRATEGIES.some((known) => known === strategy)) {
    warn(`PRATIQUE_RECONCILE_STRATEGY=${strategy} is ignored, since it is not one of ${KEY_STRATEGIES.join(", ")}`);
    delete variables.PRATIQUE_RECONCILE_STRATEGY;
  }
  // Other programs read LOG_LEVEL too, so a value of theirs is no error.
  if (!given.PRATIQUE_LOG_LEVEL) variables.PRATIQUE_LOG_LEVEL = LEVELS.find((level) => level === given.LOG_LEVEL);
  return variables;
}

/** Unlike an option's variable, this one adds to what the command line says. */
export function additionalIgnoredNamespaces(variables: NodeJS.ProcessEnv): string[] {
  const names = variables.PRATIQUE_ADDITIONAL_IGNORED_NAMESPACES?.split(",") ?? [];
  return names
    .map((name) => name.trim())
    .filter(Boolean)
    .map((name) => {
      if (isDnsLabel(name)) return name;
      throw new InputError(`PRATIQUE_ADDITIONAL_IGNORED_NAMESPACES holds "${name}", which is not a namespace's name`);
    });
}
