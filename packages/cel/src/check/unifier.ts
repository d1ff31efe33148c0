import { spend } from "../meter.js";
import { DYN, Type, TYPE_STEPS, typeParameter } from "../values/types.js";

const isOpen = ({ kind }: Type): boolean => kind === "dyn" || kind === "parameter";
const isWild = ({ kind }: Type): boolean => kind === "dyn" || kind === "error";
const takesNull = ({ kind }: Type): boolean => ["null", "opaque", "object", "duration", "timestamp"].includes(kind);

function isAtLeastAsGeneral(a: Type, b: Type): boolean {
  spend(TYPE_STEPS);
  if (isOpen(a)) return true;
  if (a.kind !== b.kind || a.name !== b.name) return false;
  return a.kind === "type" || a.parameters.every((parameter, i) => isAtLeastAsGeneral(parameter, b.parameter(i)));
}

export const moreGeneral = (a: Type, b: Type): Type => (isAtLeastAsGeneral(a, b) ? a : b);

function rebuild(type: Type, change: (parameter: Type) => Type): Type {
  spend(TYPE_STEPS);
  if (type.parameters.length === 0) return type;
  const parameters = type.parameters.map(change);
  return parameters.every((parameter, i) => parameter === type.parameters[i])
    ? type
    : new Type(type.kind, type.name, parameters);
}

/** Infers the type variables of one expression. */
export class Unifier {
  readonly #bound = new Map<Type, Type>();
  /** What the current attempt has overwritten. */
  #undo: [Type, Type | undefined][] = [];
  #count = 0;

  fresh(): Type {
    return typeParameter(`_var${this.#count++}`);
  }

  /** Gives a function that swaps declared type parameters for fresh variables, the same name for the same variable. */
  instantiator(): (type: Type) => Type {
    let variables: Record<string, Type> | undefined;
    const instantiate = (type: Type): Type =>
      type.kind === "parameter" ? ((variables ??= {})[type.name] ??= this.fresh()) : rebuild(type, instantiate);
    return instantiate;
  }

  /** The type with all that is known filled in. When `final`, what is still unknown becomes `dyn`. */
  resolve(type: Type, final = false): Type {
    if (type.kind !== "parameter") return rebuild(type, (parameter) => this.resolve(parameter, final));
    spend(TYPE_STEPS);
    const bound = this.#bound.get(type);
    return bound ? this.resolve(bound, final) : final ? DYN : type;
  }

  /** Whether each type agrees with its partner. Nothing is learned unless all do. */
  unify(left: readonly Type[], right: readonly Type[]): boolean {
    this.#undo = [];
    if (this.#agreeAll(left, right)) return true;
    for (const [variable, previous] of this.#undo.reverse()) {
      if (previous) this.#bound.set(variable, previous);
      else this.#bound.delete(variable);
    }
    return false;
  }

  #agreeAll(left: readonly Type[], right: readonly Type[]): boolean {
    return left.length === right.length && left.every((type, i) => this.#agree(type, right[i] ?? DYN));
  }

  #agree(a: Type, b: Type): boolean {
    spend(TYPE_STEPS);
    if (b.kind === "parameter") {
      if (this.#assign(b, a)) return true;
      if (this.#bound.has(b)) return false;
    }
    if (a.kind === "parameter") return this.#assign(a, b);
    if (isWild(a) || isWild(b)) return true;
    if (a.kind === "null" || b.kind === "null") return takesNull(a) && takesNull(b);
    return a.kind === b.kind && a.name === b.name && (a.kind === "type" || this.#agreeAll(a.parameters, b.parameters));
  }

  /** A variable that is bound already widens to the more general of the two. */
  #assign(variable: Type, type: Type): boolean {
    const previous = this.#bound.get(variable);
    if (variable === type || previous?.is(type)) return true;
    if (previous && !this.#agree(type, previous)) return false;
    const next = previous ? moreGeneral(type, previous) : type;
    if (this.#occurs(variable, next)) return previous !== undefined;
    this.#undo.push([variable, this.#bound.get(variable)]);
    this.#bound.set(variable, next);
    return true;
  }

  #occurs(variable: Type, type: Type): boolean {
    spend(TYPE_STEPS);
    if (variable === type) return true;
    const bound = this.#bound.get(type);
    return bound
      ? this.#occurs(variable, bound)
      : type.parameters.some((parameter) => this.#occurs(variable, parameter));
  }
}
