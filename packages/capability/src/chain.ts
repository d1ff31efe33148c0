import { InputError, type ObjectFilters, type Operation } from "@pratique/core";
import type { MutateAction, ValidateAction } from "./actions.js";
import type { Binding, SubresourceObjects } from "./binding.js";
import type { FinalizeAction, WatchAction } from "./controllers/bindings.js";
import type { KindDefinition } from "./kinds.js";

/** Where a chain's actions are recorded. */
export interface ActionRegistry {
  addMutate<T>(binding: Binding, action: MutateAction<T>): void;
  addValidate<T>(binding: Binding, action: ValidateAction<T>): void;
  addWatch<T>(binding: Binding, step: "Watch" | "Reconcile", action: WatchAction<T>): void;
  addFinalize<T>(binding: Binding, action: FinalizeAction<T>): void;
}

/** `When(a.Pod)`: the event comes next. */
export class EventChain<T> {
  readonly #registry: ActionRegistry;
  readonly #kind: KindDefinition;

  constructor(registry: ActionRegistry, kind: KindDefinition) {
    this.#registry = registry;
    this.#kind = kind;
  }

  IsCreated(): FilterChain<T> {
    return this.#on("CREATE");
  }

  IsUpdated(): FilterChain<T> {
    return this.#on("UPDATE");
  }

  IsCreatedOrUpdated(): FilterChain<T> {
    return this.#on("CREATE", "UPDATE");
  }

  IsDeleted(): FilterChain<T> {
    return this.#on("DELETE");
  }

  /** `exec`, `attach`, `portforward` and `proxy`. `OnSubresource` picks among them. */
  IsConnected(): FilterChain<T> {
    return this.#on("CONNECT");
  }

  #on(...operations: Operation[]): FilterChain<T> {
    return new FilterChain(this.#registry, { kind: this.#kind, operations, filters: {} });
  }
}

export class FinalizeChain<T> {
  readonly #add: (action: FinalizeAction<T>) => void;

  constructor(add: (action: FinalizeAction<T>) => void) {
    this.#add = add;
  }

  /** Gives matching objects a finalizer as they are admitted, and runs when one is being deleted. */
  Finalize(action: FinalizeAction<T>): void {
    this.#add(checkAction("Finalize", action));
  }
}

export class WatchChain<T> {
  constructor(
    protected readonly registry: ActionRegistry,
    protected readonly binding: Binding,
  ) {}

  /** Hears of each stored change once, on the leader. Calls can overlap, and are not retried. */
  Watch(action: WatchAction<T>): FinalizeChain<T> {
    return this.#follow("Watch", action);
  }

  /** Like `Watch`, but one call at a time for an object, with its latest state, and again if it throws. */
  Reconcile(action: WatchAction<T>): FinalizeChain<T> {
    return this.#follow("Reconcile", action);
  }

  #follow(step: "Watch" | "Reconcile", action: WatchAction<T>): FinalizeChain<T> {
    this.registry.addWatch(this.binding, step, checkAction(step, action));
    return new FinalizeChain((finalize) => this.registry.addFinalize(this.binding, finalize));
  }
}

export class ValidateChain<T> extends WatchChain<T> {
  /** Judges the object, after all mutation. The action returns `request.Approve()` or `request.Deny()`. */
  Validate(action: ValidateAction<T>): WatchChain<T> {
    this.registry.addValidate(this.binding, checkAction("Validate", action));
    return new WatchChain(this.registry, this.binding);
  }
}

/** All filters must hold. Each gives a new chain, so the start of one can be used again. */
export class FilterChain<T> extends ValidateChain<T> {
  /** Changes the object, through `request.Raw` or the request's methods. */
  Mutate(action: MutateAction<T>): ValidateChain<T> {
    this.registry.addMutate(this.binding, checkAction("Mutate", action));
    return new ValidateChain(this.registry, this.binding);
  }

  /** Binds subresources, such as `scale` or `status`, in place of the resource itself. */
  OnSubresource<Name extends string>(
    ...names: [Name, ...Name[]]
  ): FilterChain<Name extends keyof SubresourceObjects ? SubresourceObjects[Name] : T> {
    const subresources = [...(this.binding.subresources ?? []), ...checkTexts("OnSubresource", names)];
    return new FilterChain(this.registry, { ...this.binding, subresources });
  }

  /** A Namespace counts as being in itself. With no names, this filters nothing. */
  InNamespace(...names: string[]): FilterChain<T> {
    const namespaces = [...(this.binding.filters.namespaces ?? []), ...checkTexts("InNamespace", names)];
    return this.#filtered(namespaces.length > 0 ? { namespaces } : {});
  }

  InNamespaceRegex(...patterns: RegExp[]): FilterChain<T> {
    const earlier = this.binding.filters.namespacePatterns ?? [];
    return this.#filtered({ namespacePatterns: [...earlier, ...patterns.map((pattern) => new RegExp(pattern))] });
  }

  WithName(name: string): FilterChain<T> {
    checkTexts("WithName", [name]);
    return this.#filtered(name === "" ? {} : { name });
  }

  WithNameRegex(pattern: RegExp): FilterChain<T> {
    return this.#filtered({ namePattern: new RegExp(pattern) });
  }

  /** With no value, the key must only exist. */
  WithLabel(key: string, value = ""): FilterChain<T> {
    checkEntry("WithLabel", key, value);
    return this.#filtered({ labels: { ...this.binding.filters.labels, [key]: value } });
  }

  /** With no value, the key must only exist. */
  WithAnnotation(key: string, value = ""): FilterChain<T> {
    checkEntry("WithAnnotation", key, value);
    return this.#filtered({ annotations: { ...this.binding.filters.annotations, [key]: value } });
  }

  WithDeletionTimestamp(): FilterChain<T> {
    return this.#filtered({ terminating: true });
  }

  /** Names the action in denials, logs and metrics. */
  Alias(alias: string): FilterChain<T> {
    checkTexts("Alias", [alias]);
    return new FilterChain(this.registry, { ...this.binding, alias });
  }

  #filtered(filters: ObjectFilters): FilterChain<T> {
    return new FilterChain(this.registry, { ...this.binding, filters: { ...this.binding.filters, ...filters } });
  }
}

// Policy files run without a type check, and a filter of the wrong type would match nothing in silence.

function checkTexts(step: string, values: string[]): string[] {
  const wrong = values.findIndex((value) => typeof value !== "string");
  if (wrong !== -1) throw new InputError(`${step} takes strings, but got ${JSON.stringify(values[wrong])}`);
  return values;
}

function checkEntry(step: string, key: string, value: string): void {
  checkTexts(step, [key, value]);
  if (key.includes("="))
    throw new InputError(`${step} takes the key and the value as separate arguments, but got "${key}"`);
}

function checkAction<A>(step: string, action: A): A {
  if (typeof action !== "function") throw new InputError(`${step} takes a function`);
  return action;
}
