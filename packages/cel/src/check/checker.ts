import type { Issue } from "../compile-error.js";
import type { Overload } from "../library.js";
import { spend } from "../meter.js";
import {
  ACCUMULATOR,
  dottedName,
  RESERVED_WORDS,
  type Call,
  type Expr,
  type Initializer,
  type Item,
  type Loop,
  type Select,
} from "../syntax/ast.js";
import { typeOf } from "../values/inspect.js";
import {
  BOOL,
  DYN,
  ERROR,
  INT,
  isOptionalType,
  listOf,
  mapOf,
  optionalOf,
  shortName,
  typeOfType,
  type Type,
} from "../values/types.js";
import { moreGeneral, Unifier } from "./unifier.js";

export interface Declarations {
  variables: ReadonlyMap<string, Type>;
  functions: ReadonlyMap<string, readonly Overload[]>;
  findType(name: string): Type | undefined;
  /** Whether `self.namespace` may stand for `self.__namespace__`. */
  reservedFieldNames: boolean;
}

/** What checking one node takes from the meter. A chain of `optMap` doubles the nodes with each link. */
const NODE_STEPS = 400;

/** Gives each node its type, and each call its overloads. */
export function check(root: Expr, declarations: Declarations): { nodes: Expr[]; issues: Issue[] } {
  const checker = new Checker(declarations);
  checker.check(root);
  for (const expr of checker.visited) expr.type = checker.unifier.resolve(expr.type ?? DYN, true);
  return { nodes: checker.visited, issues: checker.issues };
}

class Checker {
  readonly issues: Issue[] = [];
  readonly visited: Expr[] = [];
  readonly unifier = new Unifier();
  readonly #locals: [string, Type][] = [];

  constructor(private readonly declarations: Declarations) {}

  check(expr: Expr): Type {
    spend(NODE_STEPS);
    this.visited.push(expr);
    return (expr.type = this.#infer(expr));
  }

  #report(at: number, message: string): Type {
    this.issues.push({ message, at });
    return ERROR;
  }

  #undeclared(at: number, name: string): Type {
    return this.#report(at, `undeclared reference to '${name}' (in container '')`);
  }

  #mismatch(at: number, wanted: Type, found: Type): Type {
    return this.#report(at, `expected type '${shortName(wanted)}' but found '${shortName(found)}'`);
  }

  #infer(expr: Expr): Type {
    switch (expr.kind) {
      case "literal":
        return typeOf(expr.value);
      case "identifier":
        return this.#lookUp(expr.name) ?? this.#undeclared(expr.at, expr.name);
      case "select":
        return this.#select(expr);
      case "call":
        return this.#call(expr);
      case "list": {
        let item: Type | undefined;
        for (const each of expr.items) item = this.#join(item, this.#item(each));
        return listOf(item ?? this.unifier.fresh());
      }
      case "map": {
        let key: Type | undefined, value: Type | undefined;
        for (const entry of expr.entries) {
          key = this.#join(key, this.check(entry.key));
          value = this.#join(value, this.#item(entry));
        }
        return mapOf(key ?? this.unifier.fresh(), value ?? this.unifier.fresh());
      }
      case "initializer":
        return this.#initializer(expr);
      case "loop":
        return this.#loop(expr);
      case "binding":
        return this.#withLocals([[expr.name, this.check(expr.value)]], () =>
          this.unifier.resolve(this.check(expr.body)),
        );
    }
  }

  #withLocals<T>(locals: [string, Type][], inside: () => T): T {
    this.#locals.push(...locals);
    const result = inside();
    this.#locals.length -= locals.length;
    return result;
  }

  #lookUp(name: string): Type | undefined {
    const variable = this.#locals.findLast(([local]) => local === name)?.[1] ?? this.declarations.variables.get(name);
    if (variable) return variable;
    const type = this.declarations.findType(name);
    return type && typeOfType(type);
  }

  #join(sofar: Type | undefined, next: Type): Type {
    if (!sofar) return next;
    return this.unifier.unify([sofar], [next]) ? moreGeneral(sofar, next) : DYN;
  }

  #item({ value, optional }: Item): Type {
    const type = this.check(value);
    if (!optional || type.kind === "dyn") return type;
    if (isOptionalType(type)) return type.parameter(0);
    this.#mismatch(value.at, optionalOf(type), type);
    return type;
  }

  #select(expr: Select): Type {
    const name = dottedName(expr);
    const whole = name === undefined ? undefined : this.#lookUp(name);
    if (whole) {
      expr.resolvedName = name;
      return whole;
    }
    const operand = this.unifier.resolve(this.check(expr.operand));
    const holder = isOptionalType(operand) ? operand.parameter(0) : operand;
    let field = DYN;
    if (holder.kind === "map") field = holder.parameter(1);
    else if (holder.kind === "object") field = this.#field(holder, expr.field, expr.at);
    else if (holder.kind === "parameter") this.unifier.unify([DYN], [holder]);
    else if (holder.kind !== "dyn" && holder.kind !== "error") {
      this.#report(expr.at, `type '${shortName(holder)}' does not support field selection`);
    }
    if (expr.mode === "has") return BOOL;
    return this.unifier.resolve(holder !== operand || expr.mode === "optional" ? optionalOf(field) : field);
  }

  #field({ name: typeName, traits }: Type, name: string, at: number): Type {
    if (!traits.field) return this.#report(at, `unexpected failed resolution of '${typeName}'`);
    const mayEscape = this.declarations.reservedFieldNames && RESERVED_WORDS.has(name);
    return (
      traits.field(name) ??
      (mayEscape ? traits.field(`__${name}__`) : undefined) ??
      this.#report(at, `undefined field '${name}'`)
    );
  }

  #call(expr: Call): Type {
    const { functions } = this.declarations;
    const operands = expr.args.map((arg) => this.check(arg));
    const prefix = expr.target && dottedName(expr.target);
    if (prefix !== undefined && functions.has(`${prefix}.${expr.name}`)) {
      expr.name = `${prefix}.${expr.name}`;
      expr.target = undefined;
    }
    if (expr.target) operands.unshift(this.check(expr.target));
    const declared = functions.get(expr.name);
    if (!declared) return this.#undeclared(expr.at, expr.name);
    if (expr.name !== "_&&_" && expr.name !== "_||_") return this.#chooseOverloads(expr, declared, operands);

    expr.overloads = declared;
    let result = BOOL;
    for (const { type = DYN, at } of expr.args)
      if (!this.unifier.unify([type], [BOOL])) result = this.#mismatch(at, BOOL, type);
    return result;
  }

  #chooseOverloads(expr: Call, declared: readonly Overload[], operands: Type[]): Type {
    const isMethod = expr.target !== undefined;
    const overloads: Overload[] = [];
    let result: Type | undefined;
    for (const overload of declared) {
      if (overload.isMethod !== isMethod) continue;
      const instantiate = this.unifier.instantiator();
      if (!this.unifier.unify(operands, overload.parameters.map(instantiate))) continue;
      overloads.push(overload);
      const gives = this.unifier.resolve(instantiate(overload.result));
      result = !result || result.is(gives) ? gives : DYN;
    }
    expr.overloads = overloads;
    if (result) return result;
    const names = operands.map((type) => shortName(this.unifier.resolve(type, true)));
    const target = isMethod ? `${names.shift() ?? ""}.` : "";
    return this.#report(
      expr.at,
      `found no matching overload for '${expr.name}' applied to '${target}(${names.join(", ")})'`,
    );
  }

  #initializer(expr: Initializer): Type {
    const named = this.#lookUp(expr.name);
    if (!named) return this.#undeclared(expr.at, expr.name);
    if (named.kind !== "type") return this.#report(expr.at, `'${named.name}' is not a type`);
    const type = named.parameter(0);
    if (!type.traits.construct) return this.#report(expr.at, `'${type.name}' is not a message type`);
    for (const field of expr.fields) {
      const given = this.#item(field);
      const wanted = this.#field(type, field.name, field.at);
      if (!this.unifier.unify([wanted], [given])) {
        this.#report(
          field.at,
          `expected type of field '${field.name}' is '${shortName(wanted)}' but provided type is '${shortName(given)}'`,
        );
      }
    }
    return type;
  }

  #loop({ range, variables, fold }: Loop): Type {
    const rangeType = this.check(range);
    const accumulator = this.check(fold.initial);
    const [key, value] = this.#keyAndValue(this.unifier.resolve(rangeType), range.at, variables.length);
    return this.#withLocals([[ACCUMULATOR, accumulator]], () => {
      this.#withLocals(
        variables.map((name, i) => [name, i === 0 ? key : value]),
        () => {
          this.check(fold.condition);
          const step = this.check(fold.step);
          if (!this.unifier.unify([accumulator], [step])) this.#mismatch(fold.step.at, accumulator, step);
        },
      );
      return this.unifier.resolve(this.check(fold.result));
    });
  }

  #keyAndValue(range: Type, at: number, variables: number): [Type, Type] {
    if (range.kind === "list") return [variables === 2 ? INT : range.parameter(0), range.parameter(0)];
    if (range.kind === "map") return [range.parameter(0), range.parameter(1)];
    if (range.kind === "dyn" || range.kind === "error" || range.kind === "parameter") {
      this.unifier.unify([DYN], [range]);
      return [DYN, DYN];
    }
    this.#report(
      at,
      `expression of type '${shortName(range)}' cannot be range of a comprehension (must be list, map, or dynamic)`,
    );
    return [ERROR, ERROR];
  }
}
