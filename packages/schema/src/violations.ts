import { type Problem, stringifyJson } from "@pratique/core";

/** A problem in the API server's words. The list that holds it gives its severity. The path `""` is the whole object. */
export interface Violation extends Omit<Problem, "severity"> {
  /** CEL rules rely on types, sizes and required fields, so the API server runs none after such a violation. */
  blocksRules?: boolean;
}

export interface ValidationResult {
  violations: Violation[];
  warnings: Violation[];
}

/** Of one sort, for one object. Each takes a hundred times the heap of the `{}` that can cause it. */
export const MAX_VIOLATIONS = 10_000;

/** Ends a list that has reached `MAX_VIOLATIONS`. */
export const CUT_SHORT: Violation = { path: "", message: `no more than ${MAX_VIOLATIONS} such problems are listed` };

export const childPath = (path: string, name: string): string => (path === "" ? name : `${path}.${name}`);

export const describeViolation = ({ path, message }: Violation): string => (path ? `${path}: ${message}` : message);

/** As Go's `%v` writes a float. */
export function showFloat(value: number): string {
  const [digits = "", exponent = ""] = value.toExponential().split("e");
  if (Number(exponent) >= -4 && Math.abs(value) < 1e6) return String(value);
  return `${digits}e${exponent.charAt(0)}${exponent.slice(1).padStart(2, "0")}`;
}

function words(title: string, value: unknown, detail: string): string {
  if (value === undefined) return detail ? `${title}: ${detail}` : title;
  const shown = typeof value === "number" && !Number.isInteger(value) ? showFloat(value) : stringifyJson(value);
  return words(`${title}: ${shown}`, undefined, detail);
}

/** Give no `value` where it would be a whole rule or schema. */
export function invalid(path: string, value: unknown, detail: string): Violation {
  return { path, message: words("Invalid value", value, detail) };
}

export function wrongType(path: string, value: unknown, detail: string): Violation {
  return { ...invalid(path, value, detail), blocksRules: true };
}

export function required(path: string, detail = ""): Violation {
  return { path, message: words("Required value", undefined, detail), blocksRules: true };
}

export function forbidden(path: string, detail: string): Violation {
  return { path, message: words("Forbidden", undefined, detail) };
}

export function duplicate(path: string, value: unknown): Violation {
  return { path, message: words("Duplicate value", value, "") };
}

export function unsupported(path: string, value: unknown, supported: readonly string[]): Violation {
  const detail = `supported values: ${supported.map((one) => JSON.stringify(one)).join(", ")}`;
  return { path, message: words("Unsupported value", value, detail), blocksRules: true };
}

export function tooLong(path: string, limit: number): Violation {
  return {
    path,
    message: `Too long: may not be more than ${limit} ${limit === 1 ? "byte" : "bytes"}`,
    blocksRules: true,
  };
}

export function tooMany(path: string, count: number, limit: number): Violation {
  const detail = `must have at most ${limit} ${limit === 1 ? "item" : "items"}`;
  return { path, message: words("Too many", count, detail), blocksRules: true };
}

/** For a violation that was found in a part of an object, taken alone. */
export function under(path: string, violation: Violation): Violation {
  return { ...violation, path: violation.path === "" ? path : `${path}.${violation.path}` };
}

export function withoutRepeats(violations: readonly Violation[]): Violation[] {
  return [...new Map(violations.map((violation) => [describeViolation(violation), violation])).values()];
}

/** For the packages that judge other kinds of document in the same words. */
export const violations = { describeViolation, duplicate, forbidden, invalid, required, tooMany, unsupported };
