import {
  InputError,
  labelKeyProblem,
  type Mutator,
  type Plugin,
  type PluginSettings,
  type PluginSource,
  type Policy,
  type Validator,
} from "@pratique/core";
import { asMutate, asValidate } from "./actions.js";
import { type Binding, matchOf } from "./binding.js";
import { type ActionRegistry, EventChain } from "./chain.js";
import { definitionOf, type KindClass, type KindDefinition } from "./kinds.js";
import { directLogTo } from "./log.js";
import { sanitizeResourceName } from "./sdk.js";

export interface CapabilityOptions {
  name: string;
  description?: string;
  /** If not empty, its actions see only these namespaces, and no other cluster-scoped object. */
  namespaces?: string[];
}

/** A named group of actions. Export it from a policy file, or give its `toPlugins()` to an engine. */
export class Capability implements PluginSource {
  readonly name: string;
  readonly description: string;
  readonly namespaces: readonly string[];
  readonly #mutators: Mutator[] = [];
  readonly #validators: Validator[] = [];

  constructor({ name, description = "", namespaces = [] }: CapabilityOptions) {
    if (typeof name !== "string" || name === "") throw new InputError("a Capability needs a name");
    if (!Array.isArray(namespaces)) throw new InputError(`the namespaces of ${name} must be a list`);
    this.name = name;
    this.description = description;
    this.namespaces = [...namespaces];
  }

  /** Starts a chain: a kind, an event, filters, then actions. `kind` overrides the class's own. */
  readonly When = <T extends object>(Class: KindClass<T>, kind?: KindDefinition): EventChain<T> =>
    new EventChain(this.#registry, definitionOf(Class, kind));

  toPlugins({ onError }: PluginSettings = {}): Plugin[] {
    const statusAnnotation = statusAnnotationOf(this.name);
    const mutators = this.#mutators.map((mutator) => ({ ...mutator, onError, statusAnnotation, decodeSecrets: true }));
    const validators = [...this.#validators];
    const start: Plugin["start"] = ({ log }) => {
      directLogTo(log);
      for (const { name, match } of [...mutators, ...validators]) {
        if (match.filters?.namespaces?.length !== 0) continue;
        log.warn({ policy: name }, "this action never runs: InNamespace names a namespace that its capability lacks");
      }
    };
    return [{ name: this.name, mutators, validators, start }];
  }

  readonly #registry: ActionRegistry = {
    addMutate: (binding, action) => {
      const policy = this.#policy(binding, `mutate-${this.#mutators.length + 1}`);
      this.#mutators.push({ ...policy, mutate: asMutate(action, { policy: policy.name, alias: binding.alias }) });
    },
    addValidate: (binding, action) => {
      const policy = this.#policy(binding, `validate-${this.#validators.length + 1}`);
      this.#validators.push({ ...policy, validate: asValidate(action, { policy: policy.name, alias: binding.alias }) });
    },
  };

  #policy(binding: Binding, unaliased: string): Policy {
    return { name: `${this.name}/${binding.alias ?? unaliased}`, match: matchOf(binding, this.namespaces) };
  }
}

/** A key that the API server refuses would fail every request that the capability matches. */
function statusAnnotationOf(capability: string): string {
  const key = (name: string): string => `status.pratique.dev/${name}`;
  return labelKeyProblem(key(capability)) ? key(sanitizeResourceName(capability) || "capability") : key(capability);
}
