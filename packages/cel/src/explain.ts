import type { Observer, Variables } from "./evaluate/frame.js";
import type { Program } from "./program.js";
import { childrenOf, type Expr, walk } from "./syntax/ast.js";
import { describe } from "./values/inspect.js";
import { isMap, keysOf, lookUp } from "./values/maps.js";
import { Optional } from "./values/optional.js";
import { ErrorValue, isList, type ValueOrError } from "./values/value.js";

const MAX_LINES = 12;
const MAX_TURNS = 3;
const MAX_TEXT = 160;

/** One evaluation of one node, with the evaluations below it that led to its result. */
interface Observation {
  expr: Expr;
  result: ValueOrError;
  causes: Observation[];
}

/**
 * Evaluates a program again, and gives the values that decided its result, such as `c.image = "nginx:latest"`. What
 * played no part, such as the true side of a false `&&` or the items that passed an `all`, is left out.
 */
export function explainResult(program: Program, variables: Variables): string[] {
  const recorder = new Recorder(program.root);
  program.evaluate(variables, { observe: recorder.observe });
  const lines = new Set<string>();
  const tell = ({ expr, result, causes }: Observation): void => {
    if (lines.size >= MAX_LINES || expr.kind === "literal") return;
    const failed = result instanceof ErrorValue;
    // A read is where an explanation ends. Other values are worth showing on the way.
    const isLeaf = isRead(expr);
    const isComputed = !failed && typeof result !== "boolean" && causes.some((cause) => cause.expr.kind !== "literal");
    if (isLeaf || isComputed) {
      const source = clip(program.source.slice(expr.start, expr.end).replace(/\s+/g, " "));
      lines.add(failed ? `${source} fails: ${clip(result.message)}` : `${source} = ${clip(show(result))}`);
    }
    if (!isLeaf) causes.forEach(tell);
  };
  recorder.take(program.root).forEach(tell);
  return [...lines];
}

class Recorder {
  /** What has been evaluated, and not yet claimed by its parent. */
  readonly #pending = new Map<Expr, Observation[]>();
  readonly #loopBodies = new Set<Expr>();

  constructor(root: Expr) {
    walk(root, (expr) => (expr.kind === "loop" ? this.#loopBodies.add(expr.body) : undefined));
  }

  readonly observe: Observer = (expr, result) => {
    const parts = childrenOf(expr).flatMap((child) => this.take(child));
    const earlier = this.#loopBodies.has(expr) ? (this.#pending.get(expr) ?? []) : [];
    // A few turns of each sort are enough, however long the loop.
    const alike = earlier.filter((turn) => sortOf(turn.result) === sortOf(result));
    if (alike.length < MAX_TURNS)
      this.#pending.set(expr, [...earlier, { expr, result, causes: causesOf(expr, result, parts) }]);
  };

  take(expr: Expr): Observation[] {
    const observations = this.#pending.get(expr) ?? [];
    this.#pending.delete(expr);
    return observations;
  }
}

function sortOf(result: ValueOrError): boolean | "error" | "value" {
  if (typeof result === "boolean") return result;
  return result instanceof ErrorValue ? "error" : "value";
}

function causesOf(expr: Expr, result: ValueOrError, parts: Observation[]): Observation[] {
  const agreeing = parts.filter((part) => sortOf(part.result) === sortOf(result));
  if (expr.kind === "call" && (expr.name === "_&&_" || expr.name === "_||_")) return agreeing;
  if (expr.kind !== "loop") return result instanceof ErrorValue && agreeing.length > 0 ? agreeing : parts;
  const decisive = expr.form === "all" || expr.form === "exists" || result instanceof ErrorValue ? agreeing : [];
  return decisive.length > 0 ? decisive : parts.filter((part) => part.expr === expr.range);
}

function isRead(expr: Expr): boolean {
  if (expr.kind === "identifier") return true;
  if (expr.kind === "select") return expr.resolvedName !== undefined || isRead(expr.operand);
  return expr.kind === "call" && /^_\[\??_\]$/.test(expr.name) && expr.args[0] !== undefined && isRead(expr.args[0]);
}

/** Stops once it has `room` characters, since a value can be vast. */
function show(value: ValueOrError, room = MAX_TEXT): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, room));
  if (value instanceof Optional && value.value !== undefined) return `optional.of(${show(value.value, room)})`;
  if (!isList(value) && !isMap(value)) return describe(value);
  let text = "";
  for (const entry of isList(value) ? value : keysOf(value)) {
    if (text.length >= room) break;
    text += `${text && ", "}${show(entry, room - text.length - 1)}`;
    if (!isList(value)) text += `: ${show(lookUp(value, entry) ?? null, Math.max(room - text.length, 0))}`;
  }
  return isList(value) ? `[${text}]` : `{${text}}`;
}

function clip(text: string): string {
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT - 1)}…` : text;
}
