import { cloneJson, isRecord, setOwn } from "@pratique/core";
import type { Dice } from "../dice.js";

const PIECES = [
  ...String.raw`( ) [ ] { } {{ }} . .? , : :: ? ! - + * / % \ \u \x \ud800 ' " ''' r' b' $ # & | && || == < ~ = _ e E u`.split(
    " ",
  ),
  ...String.raw`0 1 9 00 -0 0x 1e999 1e-999 255 256 2147483648 9223372036854775808 null true in __proto__ constructor`.split(
    " ",
  ),
  ...[
    "",
    " ",
    "\t",
    "\n",
    "\r",
    "\0",
    "é",
    "😀",
    "\ud800",
    "\u2028",
    "\ufeff",
    "9".repeat(400),
    "&a ",
    "*a",
    "!!",
    "---\n",
    "<<: ",
  ],
];

/** One to three edits at the edges of tokens. A few repeat a piece thousands of times, which finds depths and squares. */
export function mutateText(dice: Dice, text: string): string {
  const { below, pick } = dice;
  const tokens: string[] = text.match(/\w+|\s+|./gsu) ?? [];
  for (let edits = pick([1, 1, 1, 2, 3]); edits > 0; edits--) {
    const at = below(tokens.length + 1);
    const run = tokens.slice(at, at + 1 + below(4)).join("");
    if (dice.chance(3))
      tokens.splice(at, 0, pick([run.slice(0, 40), pick(PIECES).slice(0, 40)]).repeat(pick([30, 300, 5000])));
    else if (dice.chance(50)) tokens.splice(at, below(2), pick(PIECES));
    else if (dice.chance(40)) tokens.splice(at, 1, tokens[below(tokens.length || 1)] ?? "");
    else if (dice.chance(60)) tokens.splice(at, 0, run);
    else tokens.splice(at, 1 + below(3));
  }
  return tokens.join("");
}

const ODD_VALUES: unknown[] = [
  ...[null, null, true, false, 0, -1, 0.5, 1e308, 2 ** 31, 2n ** 63n, -(2n ** 64n), "", " ", "*", "a", "__proto__"],
  ...[
    [],
    [null],
    [[]],
    [{}],
    [""],
    {},
    { "": null },
    { toString: 1 },
    JSON.parse('{"__proto__": {"a": 1}}') as unknown,
  ],
];
const ODD_KEYS = ["", "__proto__", "constructor", "toString", "length", "a/b~c", "0"];

type Parent = Record<string, unknown>;

/** A copy with one to three members changed, dropped, renamed, repeated, or swapped for another of the same document. */
export function mutateJson<T>(dice: Dice, value: T): T {
  const { chance, pick } = dice;
  const copy = cloneJson(value);
  for (let edits = pick([1, 1, 1, 2, 3]); edits > 0; edits--) {
    // Most members lie deep, but those above them matter more.
    const places = placesIn(copy, pick([3, 4, 5, 6, Infinity, Infinity]));
    if (places.length === 0) break;
    const [[parent, key], [otherParent, otherKey]] = [pick(places), pick(places)];
    const old = parent[key];
    if (typeof old === "string" && chance(40)) setOwn<unknown>(parent, key, mutateText(dice, old));
    else if (chance(45)) setOwn(parent, key, cloneJson(pick(ODD_VALUES)));
    else if (chance(25)) setOwn(parent, key, cloneJson(otherParent[otherKey]));
    else if (Array.isArray(parent)) parent.splice(Number(key), 1, ...(chance(50) ? [] : [old, cloneJson(old)]));
    else if (chance(30)) setOwn(parent, pick([otherKey, mutateText(dice, key), ...ODD_KEYS]), cloneJson(old));
    else delete parent[key];
  }
  return copy;
}

function placesIn(value: unknown, levels: number): [Parent, string][] {
  if (levels === 0 || (!isRecord(value) && !Array.isArray(value))) return [];
  return Object.entries(value).flatMap(([key, child]): [Parent, string][] => [
    [value as Parent, key],
    ...placesIn(child, levels - 1),
  ]);
}
