import { InputError } from "@pratique/core";
import type { Estimate, Operand } from "./estimate/range.js";
import { spend } from "./meter.js";
import type { Expr } from "./syntax/ast.js";
import type { Macro } from "./syntax/macros.js";
import type { Type } from "./values/types.js";
import { fail, type ErrorValue, type ValueOrError, type Value } from "./values/value.js";

/** What a call costs beyond its operands. Left out, each is 1. A method's target is the first operand. */
export interface Costs {
  /** Charged after the call, even if an operand or the result is an error. */
  cost?: (operands: readonly ValueOrError[], result: ValueOrError) => number;
  /** Charged in place of `cost` when `dyn` operands leave the choice of overload until run time. */
  dynamicCost?: (operands: readonly ValueOrError[], result: ValueOrError) => number;
  estimate?: (...operands: Operand[]) => Estimate;
}

/** Is given values of the declared types, never errors. */
export type Implementation = (...operands: never[]) => ValueOrError;

export interface OverloadOptions extends Costs {
  /** The implementation takes operands of any type, and words its own complaint. */
  unguarded?: boolean;
  /** Called once, with the operands that are constant. May give an unguarded implementation, or refuse the program. */
  specialize?: (constants: readonly (Value | undefined)[]) => Implementation | ErrorValue | undefined;
}

export interface Overload extends OverloadOptions {
  name: string;
  isMethod: boolean;
  parameters: readonly Type[];
  result: Type;
  run: Implementation;
}

/** Whatever can be added to an environment. */
export interface Library {
  variables?: Readonly<Record<string, Type>>;
  overloads?: readonly Overload[];
  macros?: readonly Macro[];
  /** The type that a name stands for in an expression. */
  findType?: (name: string) => Type | undefined;
  /** Refuses expressions that the checker has passed. It is given every node, the root first. */
  validate?: (nodes: readonly Expr[], report: (at: Expr, message: string) => void) => void;
}

/** Declares `name(parameters…)`. The name may have dots in it. */
export function func(
  name: string,
  parameters: readonly Type[],
  result: Type,
  run: Implementation,
  options?: OverloadOptions,
): Overload {
  return { name, isMethod: false, parameters, result, run, ...options };
}

/** Declares `target.name(parameters…)`. The target is the first parameter. */
export function method(
  name: string,
  parameters: readonly Type[],
  result: Type,
  run: Implementation,
  options?: OverloadOptions,
): Overload {
  return { name, isMethod: true, parameters, result, run, ...options };
}

export const typesNamed =
  (...types: Type[]) =>
  (name: string): Type | undefined =>
    types.find((type) => type.name === name);

/** For a function of one string: a constant one is read once, with the program. The call is charged as ever. */
export function readingOnce(read: (text: string) => ValueOrError): OverloadOptions["specialize"] {
  return ([text]) => {
    const value = typeof text === "string" ? read(text) : undefined;
    return value === undefined ? undefined : () => value;
  };
}

/** Turns the `InputError` that a parser throws into a CEL error. */
export function attempt<T>(read: () => T, prefix = ""): T | ErrorValue {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    spend(1500);
    return fail(prefix + error.message);
  }
}
