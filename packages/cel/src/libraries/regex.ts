import type { RE2JS } from "re2js";
import { Range } from "../estimate/range.js";
import { func, method, type Costs, type Library, type OverloadOptions } from "../library.js";
import { MAX_UNTIMED_STEPS, spendOnItems, spendTime, timed } from "../meter.js";
import { sizeOf } from "../values/inspect.js";
import { isInt, type Int } from "../values/numbers.js";
import { BOOL, INT, listOf, STRING } from "../values/types.js";
import { ErrorValue, fail, NO_SUCH_OVERLOAD, type ValueOrError, type Value } from "../values/value.js";
import { misapplied } from "./arithmetic.js";
import { matchCost, matchEstimate } from "./costs.js";
import { compileComputedRegex, compileRegex } from "./regex-compiler.js";

/** `a{1000}` is priced as seven characters, but each character of the text may visit a thousand states. */
const stepsPerCharacter = (regex: RE2JS): number => 200 + 15 * regex.programSize();

/** A text that spends the time of a search as it is read, so that the search can be stopped half way. */
class MeteredText extends String {
  #reads = 0;

  constructor(
    private readonly text: string,
    private readonly readsPerCharge: number,
  ) {
    super(text);
  }

  override charCodeAt(index: number): number {
    if (++this.#reads % this.readsPerCharge === 0) spendTime();
    return this.text.charCodeAt(index);
  }
}

/** `worstCase` is that of finding one match. */
type Search = (regex: RE2JS, text: string, worstCase: number, limit: Int) => ValueOrError;

const test: Search = (regex, text, worstCase) => timed(worstCase, () => regex.test(text));

const findAll: Search = (regex, text, worstCase, limit) => {
  const found: string[] = [];
  const matcher = regex.matcher(text);
  const findNext = (): boolean => matcher.find();
  for (let lastEnd = -1; (limit < 0 || found.length < limit) && timed(worstCase, findNext); lastEnd = matcher.end()) {
    spendOnItems(8);
    // An empty match counts for nothing if it touches the match before it.
    if (matcher.end() !== lastEnd) found.push(text.slice(matcher.start(), matcher.end()));
  }
  return found;
};

const find: Search = (regex, text, worstCase) => {
  const matcher = regex.matcher(text);
  return timed(worstCase, () => matcher.find()) ? text.slice(matcher.start(), matcher.end()) : "";
};

function searchWith(search: Search, regex: RE2JS, text: Value, limit: Value): ValueOrError {
  if (typeof text !== "string" || !isInt(limit)) return NO_SUCH_OVERLOAD;
  const steps = stepsPerCharacter(regex);
  const worstCase = (text.length + 1) * steps;
  const input = worstCase > MAX_UNTIMED_STEPS ? new MeteredText(text, Math.ceil(MAX_UNTIMED_STEPS / 10 / steps)) : text;
  return search(regex, input as string, worstCase, limit);
}

/** A constant pattern is compiled with the program. */
function precompiling(search: Search): OverloadOptions["specialize"] {
  return ([, pattern]) => {
    const regex = typeof pattern === "string" ? compileRegex(pattern) : undefined;
    if (regex === undefined || regex instanceof ErrorValue) return regex;
    return (text: Value, _pattern: Value, limit: Value = -1) => searchWith(search, regex, text, limit);
  };
}

function matches(text: Value, pattern: Value): ValueOrError {
  if (typeof text !== "string" || typeof pattern !== "string") return misapplied("matches", text);
  const regex = compileComputedRegex(pattern);
  return regex instanceof ErrorValue ? regex : searchWith(test, regex, text, -1);
}

const cost: Costs["cost"] = ([text, pattern]) => matchCost(text, sizeOf(pattern));
const MATCHING: OverloadOptions = { unguarded: true, specialize: precompiling(test) };

function finding(search: Search): [(text: string, pattern: string, limit?: Int) => ValueOrError, OverloadOptions] {
  return [
    (text, pattern, limit = -1) => {
      const regex = compileComputedRegex(pattern);
      return regex instanceof ErrorValue
        ? fail(`Illegal regex: ${regex.message}`)
        : searchWith(search, regex, text, limit);
    },
    {
      specialize: precompiling(search),
      cost,
      estimate: (text, pattern) => ({
        cost: matchEstimate(text.size, pattern.size),
        size: new Range(0n, text.size.max),
      }),
    },
  ];
}

export const regexLibrary: Library = {
  overloads: [
    // The API server prices only the method by size.
    func("matches", [STRING, STRING], BOOL, matches, MATCHING),
    method("matches", [STRING, STRING], BOOL, matches, {
      ...MATCHING,
      cost,
      estimate: (text, pattern) => ({ cost: matchEstimate(text.size, pattern.size) }),
    }),
    method("find", [STRING, STRING], STRING, ...finding(find)),
    method("findAll", [STRING, STRING], listOf(STRING), ...finding(findAll)),
    method("findAll", [STRING, STRING, INT], listOf(STRING), ...finding(findAll)),
  ],
};
