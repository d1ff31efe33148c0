import { spend } from "../meter.js";
import { ErrorValue, fail } from "../values/value.js";
import { compileComputedRegex } from "./regex-compiler.js";

/** Of re2js's compiled form. */
interface Instruction {
  op: number;
  out: number;
  arg: number;
  /** One code point, or the first and last of each range. */
  runes: ArrayLike<number>;
}

const [ALT, ALT_MATCH, FAIL, MATCH, RUNE, RUNE_ANY] = [1, 2, 5, 6, 8, 10];
const PRINTABLE = [0x20, 0x7e] as const;
const LAST_CODE_POINT = 0x10ffff;

/** A string that the pattern matches, found by taking any way through it. `choose(n)` gives a whole number below `n`. */
export function sampleOf(pattern: string, choose: (count: number) => number): string | ErrorValue {
  const regex = compileComputedRegex(pattern);
  if (regex instanceof ErrorValue) return regex;
  const { inst, start } = regex.re2().prog as unknown as { inst: Instruction[]; start: number };
  let text = "";
  for (let at = start; ;) {
    const { op, out, arg, runes } = inst[at] as Instruction;
    spend(40 + runes.length * 8);
    if (op === MATCH) return text;
    if (op === FAIL || (op === RUNE && runes.length === 0)) return fail("the pattern matches nothing");
    if (op >= RUNE) text += String.fromCodePoint(pick(op >= RUNE_ANY ? [...PRINTABLE] : Array.from(runes), choose));
    at = (op === ALT || op === ALT_MATCH) && choose(2) === 1 ? arg : out;
  }
}

function pick(runes: number[], choose: (count: number) => number): number {
  const all = runes.flatMap((first, i) => (i % 2 === 0 ? [[first, runes[i + 1] ?? first] as const] : []));
  // A class such as [^a] is nearly all of Unicode, which nobody wants in a name.
  const printable = all
    .map(([first, last]) => [Math.max(first, PRINTABLE[0]), Math.min(last, PRINTABLE[1])] as const)
    .filter(([first, last]) => first <= last);
  const ranges = runes.at(-1) === LAST_CODE_POINT && printable.length > 0 ? printable : all;
  let index = choose(ranges.reduce((count, [first, last]) => count + last - first + 1, 0));
  for (const [first, last] of ranges) {
    if (index <= last - first) return first + index;
    index -= last - first + 1;
  }
  return PRINTABLE[0];
}
