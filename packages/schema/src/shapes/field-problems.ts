import { didYouMean, isRecord, type KubeObject, kindOf, type Problem, stringifyJson } from "@pratique/core";
import { childPath } from "../violations.js";
import { builtInShape } from "./built-in.js";
import { expectationOf } from "./scalars.js";
import type { Shape } from "./shape.js";

/**
 * Its path is such as `spec.containers[0].imag`, or `metadata.labels[team]` for a map's entry. Its message is a whole
 * sentence, with the path in it.
 */
export interface FieldProblem extends Problem {
  reason: "unknown" | "mistyped";
}

/** The unknown and mistyped fields of a value. Null fits anywhere. `path` leads to the value. */
export function findFieldProblems(value: unknown, shape: Shape, path = ""): FieldProblem[] {
  const problems: FieldProblem[] = [];
  if (!fits(value, shape)) collect(value, shape, path, problems);
  return problems;
}

/** What `kubectl apply` would be refused for while the API server decodes a manifest. Nothing, for other kinds. */
export function findBuiltInFieldProblems(object: KubeObject): FieldProblem[] {
  const shape = builtInShape(kindOf(object));
  return shape ? findFieldProblems(object, shape) : [];
}

/** What a message says after it has named the field: how it is mistyped, or the known name that was perhaps meant. */
export function detailOf({ reason, path, message }: FieldProblem): string {
  return message.slice(reason === "unknown" ? unknownField(path).length : path.length + 1);
}

export const unknownField = (path: string): string => `unknown field ${JSON.stringify(path)}`;

/** Most values do, and this spells no path. */
function fits(value: unknown, shape: Shape | undefined): boolean {
  if (!shape) return false;
  const { type } = shape;
  if (value == null || type === "any") return true;
  if (type === "list") return Array.isArray(value) && value.every((item) => fits(item, shape.items));
  if (type !== "object") return expectationOf(value, shape) === undefined;
  if (!isRecord(value)) return false;
  const { fields, values } = shape;
  for (const key in value) if (!fits(value[key], fields.get(key)?.shape ?? values)) return false;
  return true;
}

function collect(value: unknown, shape: Shape, path: string, problems: FieldProblem[]): void {
  if (value == null || shape.type === "any") return;
  if (shape.type === "list") {
    if (!Array.isArray(value)) problems.push(mistyped(path, "a list", value));
    else value.forEach((item, i) => collect(item, shape.items, `${path}[${i}]`, problems));
  } else if (shape.type !== "object") {
    const expected = expectationOf(value, shape);
    if (expected) problems.push(mistyped(path, expected, value));
  } else if (!isRecord(value)) {
    problems.push(mistyped(path, "an object", value));
  } else {
    for (const key of Object.keys(value)) {
      const field = shape.fields.get(key);
      if (field) collect(value[key], field.shape, childPath(path, key), problems);
      else if (shape.values) collect(value[key], shape.values, `${path}[${key}]`, problems);
      else problems.push(unknown(childPath(path, key), key, shape.fields.keys()));
    }
  }
}

function unknown(path: string, key: string, known: Iterable<string>): FieldProblem {
  return { severity: "error", reason: "unknown", path, message: unknownField(path) + didYouMean(key, known) };
}

/** Quotes no string, since it may be a Secret's. */
function mistyped(path: string, expected: string, value: unknown): FieldProblem {
  let found = "";
  if (typeof value === "object") found = Array.isArray(value) ? ", not a list" : ", not an object";
  else if (typeof value !== "string")
    found = expected === "a string" ? "; put it in quotes" : `, not ${stringifyJson(value)}`;
  else if (/^(an integer|a number|true or false)$/.test(expected)) found = ", not a string";
  return {
    severity: "error",
    reason: "mistyped",
    path,
    message: `${path || "the object"} must be ${expected}${found}`,
  };
}
