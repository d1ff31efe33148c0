import {
  announceAction,
  type ClusterView,
  InputError,
  type KubeObject,
  type Mutator,
  type Validator,
} from "@pratique/core";
import { asMutate, asValidate, type MutateAction, type ValidateAction } from "./actions.js";
import { type Binding, confine, fingerprintOf, ignoring, matchOf } from "./binding.js";
import type { ActionRegistry } from "./chain.js";
import type { FinalizeAction, FinalizeBinding, WatchAction, WatchBinding } from "./controllers/bindings.js";
import { appendFinalizer } from "./controllers/finalizing.js";
import { actingAs, type CapabilityIdentities } from "./current-capability.js";
import { exactKindOf } from "./kinds.js";

/** An object that is older than an action could otherwise never finish being deleted. */
const exempts = "finalizer-removal";

/** The actions of one capability, in the order of their declaration. */
export class DeclaredActions implements ActionRegistry {
  readonly validators: Validator[] = [];
  readonly watches: WatchBinding[] = [];
  readonly finalizers: FinalizeBinding[] = [];
  /** Those of the actions, in order. */
  readonly names: string[] = [];
  /** Hears of each action that is added. */
  onAdded: (() => void) | undefined;
  /** Those that add the finalizer have no `mutate` yet, since its name is the host's to give. */
  readonly #mutators: (Omit<Mutator, "mutate"> & { mutate?: Mutator["mutate"] })[] = [];

  constructor(
    private readonly capability: CapabilityIdentities,
    private readonly namespaces: readonly string[],
  ) {}

  /** No finalizer is added in the `unwatched` namespaces, where nothing would take it off. */
  mutators(finalizer: (cluster: ClusterView) => string, unwatched?: readonly string[]): Mutator[] {
    return this.#mutators.map(({ mutate, ...policy }) =>
      mutate
        ? { ...policy, mutate }
        : {
            ...policy,
            match: ignoring(policy.match, unwatched),
            mutate: (draft, _request, { cluster }) => appendFinalizer(draft, finalizer(cluster)),
          },
    );
  }

  addMutate<T>(binding: Binding, action: MutateAction<T>): void {
    const name = this.#name(binding, `mutate-${this.#mutators.filter((one) => one.mutate).length + 1}`);
    const mutate = asMutate(actingAs(this.capability, action), name, binding);
    const id = this.#id(binding, "mutate");
    this.#mutators.push({ name, id, match: matchOf(binding, this.namespaces), exempts, mutate, decodeSecrets: true });
  }

  addValidate<T>(binding: Binding, action: ValidateAction<T>): void {
    const name = this.#name(binding, `validate-${this.validators.length + 1}`);
    const validate = asValidate(actingAs(this.capability, action), name, binding);
    const id = this.#id(binding, "validate");
    this.validators.push({ name, id, match: matchOf(binding, this.namespaces), exempts, validate });
  }

  addWatch<T>(binding: Binding, step: "Watch" | "Reconcile", action: WatchAction<T>): void {
    if (binding.subresources || binding.operations.includes("CONNECT")) {
      throw new InputError(`${step} follows stored objects, so it cannot come after IsConnected or OnSubresource`);
    }
    this.watches.push({
      ...this.#bound(binding, step),
      name: this.#name(binding, `${step.toLowerCase()}-${this.watches.length + 1}`),
      operations: binding.operations,
      isQueued: step === "Reconcile",
      action: action as WatchAction<KubeObject>,
    });
  }

  addFinalize<T>(binding: Binding, action: FinalizeAction<T>): void {
    const name = this.#name(binding, `finalize-${this.finalizers.length + 1}`);
    this.finalizers.push({
      ...this.#bound(binding, "Finalize"),
      name,
      action: action as FinalizeAction<KubeObject>,
    });
    const match = matchOf({ ...binding, operations: ["CREATE", "UPDATE"], subresources: [""] }, this.namespaces);
    this.#mutators.push({ name, id: this.#id(binding, "finalize"), match });
  }

  #bound({ kind, alias, filters }: Binding, step: string): Omit<FinalizeBinding, "name" | "action"> {
    return { kind: exactKindOf(kind, step), plural: kind.plural, alias, filters: confine(filters, this.namespaces) };
  }

  #id(binding: Binding, step: string): string {
    return `${this.capability.name}/${step}/${binding.alias ?? fingerprintOf(binding)}`;
  }

  #name({ alias }: Binding, unaliased: string): string {
    const name = `${this.capability.name}/${alias ?? unaliased}`;
    this.names.push(name);
    announceAction();
    this.onAdded?.();
    return name;
  }
}
