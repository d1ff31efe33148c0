import { Range } from "../estimate/range.js";
import type { Costs } from "../library.js";
import { sizeOf } from "../values/inspect.js";
import type { ValueOrError } from "../values/value.js";

/** What reading one character costs. */
export const PER_CHARACTER = 0.1;
/** A pattern is taken to have one state for every four characters. */
export const PER_PATTERN_CHARACTER = 0.25;

export function scanCost(value: ValueOrError | undefined, passes = 1): number {
  // However its characters are counted, a short string rounds up to one.
  if (typeof value === "string" && value.length * passes <= 10) return value === "" ? 0 : 1;
  return Math.ceil(sizeOf(value) * passes * PER_CHARACTER);
}

/** For a call that reads its first operand so many times. `resultSize` is given that operand's size. */
export function scanning(passes = 1, resultSize?: (size: Range) => Range): Costs {
  return {
    cost: ([text]) => scanCost(text, passes),
    estimate: ({ size }) => ({ cost: size.scaled(passes * PER_CHARACTER), size: resultSize?.(size) }),
  };
}

/** For a call that reads its first operand once, and gives something no larger. */
export const REWRITING = scanning(1, (size) => size);

export const matchCost = (text: ValueOrError | undefined, patternSize: number): number =>
  Math.ceil((1 + sizeOf(text)) * PER_CHARACTER) * Math.ceil(patternSize * PER_PATTERN_CHARACTER);

export const matchEstimate = (text: Range, pattern: Range): Range =>
  text.plus(Range.ONE).scaled(PER_CHARACTER).times(pattern.scaled(PER_PATTERN_CHARACTER));

/** For a library's type whose values are compared at a flat rate. */
export const FLAT_EQUALITY = { estimateEquality: (): Range => Range.ONE };
