import type { Expr } from "../syntax/ast.js";
import { describe, goJsonTypeOf, goTypeOf, typeOf } from "../values/inspect.js";
import { Keyed } from "../values/maps.js";
import { magnitudeOf } from "../values/numbers.js";
import { Optional } from "../values/optional.js";
import { withoutSchema } from "../values/schema-value.js";
import {
  CelObject,
  ErrorValue,
  fail,
  isFields,
  isList,
  type Fields,
  type Outcome,
  type Value,
} from "../values/value.js";
import { constantPlan, type Frame, type Plan, type Planner, type Run } from "./frame.js";

/** One link in a chain such as `a.b[0].?c`. */
interface Step {
  key: Value;
  /** Set if the key is not constant. */
  computeKey: Run | undefined;
  optional: boolean;
  /** The last link inside `has()`. */
  test: boolean;
}

const isKey = (key: Value): boolean =>
  typeof key === "string" || typeof key === "boolean" || magnitudeOf(key) !== undefined;
const invalidKey = (typeName: string): string => `invalid qualifier type: ${typeName}`;

/** Undefined if it is absent, as is everything in what has no parts. */
function partOf(holder: Value, key: Value): Outcome | undefined {
  if (isFields(holder)) return typeof key === "string" && Object.hasOwn(holder, key) ? holder[key] : undefined;
  if (holder instanceof Keyed) return holder.get(key);
  if (!isList(holder)) return undefined;
  const index = magnitudeOf(key);
  if (index === undefined) return fail(`unsupported index type '${typeOf(key).name}' in list`);
  return Number.isInteger(Number(index))
    ? holder[Number(index)]
    : fail(`unsupported index value ${describe(key)} in list`);
}

function follow(frame: Frame, start: Outcome, steps: readonly Step[], from: number, optional: boolean): Outcome {
  let value = start;
  for (let i = from; i < steps.length; i++) {
    if (value instanceof ErrorValue) return value;
    const step = steps[i] as Step;
    optional ||= step.optional;
    const key = step.computeKey ? step.computeKey(frame) : step.key;
    let part: Outcome | undefined;
    if (key instanceof ErrorValue) part = key;
    else
      part =
        step.computeKey && !isKey(key)
          ? fail(invalidKey(key instanceof CelObject ? goTypeOf(key) : goJsonTypeOf(key)))
          : partOf(value, key);
    if (!optional || (part !== undefined && !(part instanceof ErrorValue))) frame.cost++;
    if (step.test && !optional) return part instanceof ErrorValue ? part : part !== undefined;
    if (part === undefined) {
      if (optional) return Optional.NONE;
      return fail(`${isList(value) ? "index out of bounds" : "no such key"}: ${describe(key)}`);
    }
    value = part;
  }
  return optional && !(value instanceof ErrorValue) ? new Optional(value) : value;
}

function followFromRoot(frame: Frame, root: Outcome, steps: readonly Step[]): Outcome {
  if (!(root instanceof Optional)) return follow(frame, root, steps, 0, false);
  if (root.value === undefined) return root;
  return follow(frame, withoutSchema(root.value), steps, 0, true);
}

/** The commonest chain, plain fields of plain JSON, in one tight loop. Anything else is left to `follow`. */
function selector(root: Run, steps: readonly Step[], startCost: number): Run {
  const fields: string[] = [];
  for (const { key, computeKey, optional } of steps) {
    // A name that objects inherit needs the slower test for own keys.
    if (computeKey || optional || typeof key !== "string" || key in Object.prototype) break;
    fields.push(key);
  }
  const count = steps.length;
  const testAt = steps.at(-1)?.test ? count - 1 : -1;
  return (frame) => {
    let value = root(frame);
    let i = 0;
    for (; i < fields.length; i++) {
      if (typeof value !== "object" || value === null || Array.isArray(value)) break;
      if (value instanceof CelObject || value instanceof ErrorValue) break;
      const field: Value | undefined = (value as Fields)[fields[i] as string];
      if (i === testAt) value = field !== undefined;
      else if (field === undefined) break;
      else value = field;
    }
    frame.cost += startCost + i;
    if (i === count) return value;
    return i === 0 ? followFromRoot(frame, value, steps) : follow(frame, value, steps, i, false);
  };
}

function linkOf(expr: Expr): { operand: Expr; key: Expr | string; optional: boolean; test: boolean } | undefined {
  if (expr.kind === "select" && expr.resolvedName === undefined) {
    return { operand: expr.operand, key: expr.field, optional: expr.mode === "optional", test: expr.mode === "has" };
  }
  if (expr.kind !== "call" || (expr.name !== "_[_]" && expr.name !== "_[?_]")) return undefined;
  const [operand, key] = expr.args as [Expr, Expr];
  return { operand, key, optional: expr.name === "_[?_]", test: false };
}

/** A whole chain of selections and indexes. It costs one unit to start, and one for each link that is tried. */
export function planSelection(expr: Expr, planner: Planner): Plan {
  const steps: Step[] = [];
  let start = expr;
  for (let link = linkOf(start); link && !(link.test && steps.length > 0); link = linkOf(start)) {
    const {
      constant,
      run,
      resolve = run,
    } = typeof link.key === "string" ? constantPlan(link.key) : planner.plan(link.key);
    if (constant !== undefined && !isKey(constant)) planner.refuse(invalidKey(goTypeOf(constant)));
    steps.unshift({
      key: constant ?? null,
      computeKey: constant === undefined ? resolve : undefined,
      optional: link.optional,
      test: link.test,
    });
    start = link.operand;
  }
  const { run, resolve = run } = planner.plan(start);
  const startsAtConditional = start.kind === "call" && start.name === "_?_:_";
  const isTest = steps.at(-1)?.test === true;
  const charged = selector(resolve, steps, (startsAtConditional ? 0 : 1) - (isTest ? 1 : 0));
  // As a conditional's branch, `has(a.?b.c)` gives the optional itself on the API server, so `resolve` does too.
  return { run: isTest ? presence(charged) : charged, resolve: selector(resolve, steps, 0) };
}

function presence(test: Run): Run {
  return (frame) => {
    const found = test(frame);
    return typeof found !== "boolean" && found instanceof Optional ? found.value !== undefined : found;
  };
}

/** The API server strips a schema's types from an optional's value whenever it reads one from a variable. */
export function readVariable(value: Outcome): Outcome {
  return value instanceof Optional && value.value !== undefined ? new Optional(withoutSchema(value.value)) : value;
}
