import { MAX_UINT64, Range, type Estimate, type Operand } from "../estimate/range.js";
import { method, type Costs, type Library } from "../library.js";
import { spend, spendOnItems, spendOnText } from "../meter.js";
import { describe } from "../values/inspect.js";
import { isInt, type Int } from "../values/numbers.js";
import { codePointCount, hasSurrogates } from "../values/text.js";
import { INT, listOf, STRING } from "../values/types.js";
import { fail, type ErrorValue, type List, type ValueOrError } from "../values/value.js";
import { PER_CHARACTER, REWRITING, scanCost, scanning } from "./costs.js";
import { TRAVERSING } from "./lists.js";
import { spendOnSearch } from "./standard.js";

const outOfRange = (index: Int): ErrorValue => fail(`index out of range: ${index}`);

/** The UTF-16 offset of a code point. */
function offsetOf(text: string, index: Int): number {
  if (!hasSurrogates(text)) return Number(index);
  spend(text.length);
  let offset = 0;
  for (let i = 0; i < index; i++) offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  return offset;
}

function substring(text: string, start: Int, end?: Int): ValueOrError {
  if (end !== undefined && start > end) return fail(`invalid substring range. start: ${start}, end: ${end}`);
  const length = codePointCount(text);
  if (start < 0 || start > length) return outOfRange(start);
  if (end !== undefined && end > length) return outOfRange(end);
  return text.slice(offsetOf(text, start), offsetOf(text, end ?? length));
}

function charAt(text: string, index: Int): ValueOrError {
  return substring(text, index, index < codePointCount(text) ? Number(index) + 1 : undefined);
}

function search(direction: "indexOf" | "lastIndexOf", text: string, part: string, from: Int): ValueOrError {
  if (part === "") return from;
  if (from < 0) return outOfRange(from);
  if (from >= codePointCount(text)) return -1;
  spendOnSearch(text, part);
  const offset = text[direction](part, offsetOf(text, from));
  return offset === -1 ? -1 : codePointCount(text.slice(0, offset));
}

const indexOf = (text: string, part: string, from: Int = 0): ValueOrError => search("indexOf", text, part, from);

function lastIndexOf(text: string, part: string, from?: Int): ValueOrError {
  const length = codePointCount(text);
  return search("lastIndexOf", text, part, from ?? (part === "" ? length : Math.max(0, length - 1)));
}

/** At most `limit` pieces, the last holding the rest. A negative limit is none. */
function split(text: string, separator: string, limit: Int = -1): string[] {
  if (limit === 0) return [];
  spendOnSearch(text, separator);
  spend(text.length * (separator === "" ? 16 : 4));
  const pieces = separator === "" ? Array.from(text) : text.split(separator);
  spendOnItems(pieces.length);
  if (limit > 0 && pieces.length > limit) pieces.push(pieces.splice(Number(limit) - 1).join(separator));
  return pieces;
}

function join(pieces: List, separator = ""): ValueOrError {
  let length = separator.length * pieces.length;
  for (const piece of pieces) {
    if (typeof piece !== "string") return fail(`join: invalid input: ${describe(piece)}`);
    length += piece.length + 1;
  }
  spendOnText(length);
  return (pieces as string[]).join(separator);
}

function replace(text: string, old: string, replacement: string, limit: Int = -1): ValueOrError {
  if (limit === 0) return text;
  if (old !== "") return join(split(text, old, limit < 0 ? -1 : Number(limit) + 1), replacement);
  const pieces = ["", ...split(text, "", limit)];
  return join(limit < 0 || pieces.length <= limit ? [...pieces, ""] : pieces, replacement);
}

function changingCase(letters: RegExp, change: (text: string) => string): (text: string) => string {
  return (text) => {
    const isAscii = !/[\x80-\uffff]/.test(text);
    spend(text.length * (isAscii ? 1 : 12));
    return isAscii ? change(text) : text.replace(letters, change);
  };
}

/** Unicode's white space, which unlike JavaScript's has U+0085 and lacks U+FEFF. */
const isSpace = (char: string): boolean => /[^\S\ufeff]|\x85/.test(char);

export function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && isSpace(text.charAt(start))) start++;
  while (start < end && isSpace(text.charAt(end - 1))) end--;
  spend((text.length - end + start) * 8);
  return text.slice(start, end);
}

/** As Go converts a float on amd64, where 2^64 comes out as 2^63. */
function ceilingOfRatio(size: bigint, part: bigint): bigint {
  const ratio = Math.ceil(Number(size) / Number(part));
  return ratio >= 2 ** 64 ? 2n ** 63n : BigInt(ratio);
}

/** One end of the range of a replacement's size: how many are made, and how much of the text stays. */
function replacements(size: bigint, old: bigint, noGain: boolean): { count: bigint; kept: bigint } {
  if (old === 0n) return { count: size < MAX_UINT64 ? size + 1n : size, kept: size };
  return noGain ? { count: 0n, kept: size } : { count: ceilingOfRatio(size, old), kept: 0n };
}

const REPLACING: Costs = {
  ...scanning(2),
  estimate({ size }, { size: old }, { size: replacement }) {
    const least = replacements(size.min, old.max, old.max <= replacement.min);
    const most = replacements(size.max, old.min, replacement.max <= old.min);
    return {
      cost: size.scaled(2 * PER_CHARACTER),
      size: new Range(least.count, most.count).times(replacement).plus(new Range(least.kept, most.kept)),
    };
  },
};

const SPLITTING: Costs = {
  ...scanning(2),
  estimate({ size }: Operand, _separator: Operand, limit?: Operand): Estimate {
    const max =
      limit?.literal !== undefined && isInt(limit.literal) ? BigInt.asUintN(64, BigInt(limit.literal)) : size.max;
    return { cost: size.scaled(2 * PER_CHARACTER), size: new Range(0n, max) };
  },
};

const JOINING: Costs = {
  cost: (_operands, result) => scanCost(result, 2),
  estimate(list: Operand, separator?: Operand): Estimate {
    const { min, max } = list.size;
    const gaps = new Range(min > 0n ? min - 1n : 0n, max > 0n ? max - 1n : 0n);
    const size = list.size.times(list.itemSize() ?? Range.ZERO).plus(gaps.times(separator?.size ?? Range.ZERO));
    return { cost: size.scaled(PER_CHARACTER), size };
  },
};

export const stringsLibrary: Library = {
  overloads: [
    method("charAt", [STRING, INT], STRING, charAt),
    method("indexOf", [STRING, STRING], INT, indexOf, TRAVERSING),
    method("indexOf", [STRING, STRING, INT], INT, indexOf, TRAVERSING),
    method("lastIndexOf", [STRING, STRING], INT, lastIndexOf, TRAVERSING),
    method("lastIndexOf", [STRING, STRING, INT], INT, lastIndexOf, TRAVERSING),
    method(
      "lowerAscii",
      [STRING],
      STRING,
      changingCase(/[A-Z]+/g, (text) => text.toLowerCase()),
      REWRITING,
    ),
    method(
      "upperAscii",
      [STRING],
      STRING,
      changingCase(/[a-z]+/g, (text) => text.toUpperCase()),
      REWRITING,
    ),
    method("replace", [STRING, STRING, STRING], STRING, replace, REPLACING),
    method("replace", [STRING, STRING, STRING, INT], STRING, replace, REPLACING),
    method("split", [STRING, STRING], listOf(STRING), split, SPLITTING),
    method("split", [STRING, STRING, INT], listOf(STRING), split, SPLITTING),
    method("substring", [STRING, INT], STRING, substring, REWRITING),
    method("substring", [STRING, INT, INT], STRING, substring, REWRITING),
    method("trim", [STRING], STRING, trim, REWRITING),
    method("join", [listOf(STRING)], STRING, join, JOINING),
    method("join", [listOf(STRING), STRING], STRING, join, JOINING),
  ],
};
