import type { Expr } from "../syntax/ast.js";
import { describe, goJsonTypeOf, goTypeOf, typeOf } from "../values/inspect.js";
import { Keyed } from "../values/maps.js";
import { magnitudeOf } from "../values/numbers.js";
import { Optional } from "../values/optional.js";
import { withoutSchema } from "../values/schema-value.js";
import { CelObject, ErrorValue, fail, isFields, isList, type ValueOrError, type Value } from "../values/value.js";
import type { Frame } from "./frame.js";
import { GLOBAL, Name, readName } from "./names.js";
import { Constant, type Plan, type Planner, waived } from "./plan.js";

/** One link in a chain such as `a.b[0].?c`. */
interface Link {
  /** Set if the key is a constant name that objects do not inherit, so that plain JSON can simply be asked for it. */
  field: string | undefined;
  optional: boolean;
  /** The last link inside `has()`. */
  test: boolean;
  next: Link | undefined;
  key: Plan;
}

const isKey = (key: Value): boolean =>
  typeof key === "string" || typeof key === "boolean" || magnitudeOf(key) !== undefined;
const invalidKey = (typeName: string): string => `invalid qualifier type: ${typeName}`;

/** Undefined if it is absent, as is everything in what has no parts. */
function partOf(holder: Value, key: Value): ValueOrError | undefined {
  if (isFields(holder)) return typeof key === "string" && Object.hasOwn(holder, key) ? holder[key] : undefined;
  if (holder instanceof Keyed) return holder.get(key);
  if (!isList(holder)) return undefined;
  const index = magnitudeOf(key);
  if (index === undefined) return fail(`unsupported index type '${typeOf(key).name}' in list`);
  return Number.isInteger(Number(index))
    ? holder[Number(index)]
    : fail(`unsupported index value ${describe(key)} in list`);
}

function partAt(holder: Value, key: ValueOrError): ValueOrError | undefined {
  if (key instanceof ErrorValue) return key;
  if (!isKey(key)) return fail(invalidKey(key instanceof CelObject ? goTypeOf(key) : goJsonTypeOf(key)));
  return partOf(holder, key);
}

/** A whole chain of selections and indexes. It costs one unit to start, and one for each link that is tried. */
class Selection implements Plan {
  /** Most chains start at a name, which is then one object fewer to visit. */
  private readonly name: string | undefined;
  private readonly place: number;

  constructor(
    private readonly start: Plan,
    private readonly first: Link,
    private readonly startCost: number,
    /** Whether `has(a.?b.c)` gives a bool. As a conditional's branch, it gives the optional itself on the API server. */
    private readonly givesBool: boolean,
  ) {
    this.name = start instanceof Name ? start.name : undefined;
    this.place = start instanceof Name ? start.place : GLOBAL;
  }

  run(frame: Frame): ValueOrError {
    let value = this.name === undefined ? this.start.run(frame) : readName(frame, this.name, this.place);
    frame.cost += this.startCost;
    let optional = false;
    for (let link: Link | undefined = this.first; link; link = link.next) {
      optional ||= link.optional;
      let key: ValueOrError | undefined = link.field;
      let part: ValueOrError | undefined;
      if (key !== undefined && isFields(value)) {
        part = value[key];
      } else {
        if (value instanceof ErrorValue) return value;
        if (link === this.first && value instanceof Optional) {
          if (value.value === undefined) return this.absent();
          value = withoutSchema(value.value);
          optional = true;
        }
        part =
          key !== undefined && value instanceof Keyed ? value.get(key) : partAt(value, (key ??= link.key.run(frame)));
        if (part instanceof ErrorValue) {
          if (!optional) frame.cost++;
          return part;
        }
      }
      if (optional && part === undefined) return this.absent();
      frame.cost++;
      if (link.test && !optional) return part !== undefined;
      if (part === undefined) return missing(value, key);
      value = part;
    }
    return optional ? this.givesBool || new Optional(value as Value) : value;
  }

  private absent(): ValueOrError {
    return this.givesBool ? false : Optional.NONE;
  }

  waived(): Plan {
    return new Selection(this.start, this.first, 0, false);
  }
}

const missing = (holder: Value, key: ValueOrError): ErrorValue =>
  fail(`${isList(holder) ? "index out of bounds" : "no such key"}: ${describe(key)}`);

function linkOf(expr: Expr): { operand: Expr; key: Expr | string; optional: boolean; test: boolean } | undefined {
  if (expr.kind === "select" && expr.resolvedName === undefined) {
    return { operand: expr.operand, key: expr.field, optional: expr.mode === "optional", test: expr.mode === "has" };
  }
  if (expr.kind !== "call" || (expr.name !== "_[_]" && expr.name !== "_[?_]")) return undefined;
  const [operand, key] = expr.args as [Expr, Expr];
  return { operand, key, optional: expr.name === "_[?_]", test: false };
}

export function planSelection(expr: Expr, planner: Planner): Plan {
  let first: Link | undefined;
  let start = expr;
  for (let link = linkOf(start); link && !(link.test && first); link = linkOf(start)) {
    const key = typeof link.key === "string" ? new Constant(link.key) : waived(planner.plan(link.key));
    const { constant } = key;
    if (constant !== undefined && !isKey(constant)) planner.refuse(invalidKey(goTypeOf(constant)));
    const field = typeof constant === "string" && !(constant in Object.prototype) ? constant : undefined;
    first = { field, optional: link.optional, test: link.test, next: first, key };
    start = link.operand;
  }
  const startsAtConditional = start.kind === "call" && start.name === "_?_:_";
  const isTest = linkOf(expr)?.test === true;
  const startCost = (startsAtConditional ? 0 : 1) - (isTest ? 1 : 0);
  return new Selection(waived(planner.plan(start)), first as Link, startCost, isTest);
}
