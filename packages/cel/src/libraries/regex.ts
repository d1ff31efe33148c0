import { createRequire } from "node:module";
import { messageOf } from "@pratique/core";
import type { RE2JS } from "re2js";
import { Range } from "../estimate/range.js";
import { func, method, type Costs, type Library, type OverloadOptions } from "../library.js";
import { spend, spendOnItems, stopwatch } from "../meter.js";
import { sizeOf } from "../values/inspect.js";
import { isInt, type Int } from "../values/numbers.js";
import { BOOL, INT, listOf, STRING } from "../values/types.js";
import { ErrorValue, fail, NO_SUCH_OVERLOAD, type Outcome, type Value } from "../values/value.js";
import { misapplied } from "./arithmetic.js";
import { matchCost, matchEstimate } from "./costs.js";

/** Each may hold megabytes of automaton states. */
const MAX_CACHED_PATTERNS = 32;
const MAX_CACHED_SIZE = 5000;
const cache = new Map<string, RE2JS | ErrorValue>();
let engine: typeof RE2JS | undefined;

/** RE2's syntax and linear time. The engine is loaded at the first pattern, as it takes longer than all the rest. */
export function compileRegex(pattern: string): RE2JS | ErrorValue {
  let regex = cache.get(pattern);
  if (regex) return regex;
  spend(5000 + pattern.length * 500);
  engine ??= (createRequire(import.meta.url)("re2js") as { RE2JS: typeof RE2JS }).RE2JS;
  try {
    regex = engine.compile(withoutGroupNames(pattern));
  } catch (error) {
    regex = fail(messageOf(error));
  }
  const size = regex instanceof ErrorValue ? pattern.length : regex.programSize();
  spend(size * 200);
  if (size > MAX_CACHED_SIZE) return regex;
  if (cache.size === MAX_CACHED_PATTERNS) cache.delete(cache.keys().next().value ?? "");
  cache.set(pattern, regex);
  return regex;
}

/** Go lets two groups have one name, but re2js does not. No function reads groups, so the names can go. */
function withoutGroupNames(pattern: string): string {
  if (pattern.split(/\(\?P?</, 3).length < 3) return pattern;
  const quotedOrClassOrName = /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]?|(\(\?P?<\w+>)/gs;
  return pattern.replace(quotedOrClassOrName, (text, name?: string) => (name ? "(" : text));
}

type Search = (regex: RE2JS, text: string, limit: Int) => Outcome;

const test: Search = (regex, text) => regex.test(text);

const findAll: Search = (regex, text, limit) => {
  const found: string[] = [];
  const matcher = regex.matcher(text);
  // Each search may read all the rest of the text, or next to none of it. Only the time that it takes tells which.
  const spendTime = text.length > 1000 ? stopwatch() : undefined;
  for (let lastEnd = -1; (limit < 0 || found.length < limit) && matcher.find(); lastEnd = matcher.end()) {
    spendOnItems(8);
    spendTime?.();
    // An empty match counts for nothing if it touches the match before it.
    if (matcher.end() !== lastEnd) found.push(text.slice(matcher.start(), matcher.end()));
  }
  return found;
};

const find: Search = (regex, text) => {
  const matcher = regex.matcher(text);
  return matcher.find() ? text.slice(matcher.start(), matcher.end()) : "";
};

function searchWith(search: Search, regex: RE2JS, text: Value, limit: Value): Outcome {
  if (typeof text !== "string" || !isInt(limit)) return NO_SUCH_OVERLOAD;
  // `a{1000}` is priced as seven characters, but has a thousand states.
  spend((text.length * regex.programSize()) / 4);
  return search(regex, text, limit);
}

/** A constant pattern is compiled with the program. */
function precompiling(search: Search): OverloadOptions["specialize"] {
  return ([, pattern]) => {
    const regex = typeof pattern === "string" ? compileRegex(pattern) : undefined;
    if (regex === undefined || regex instanceof ErrorValue) return regex;
    return (text: Value, _pattern: Value, limit: Value = -1) => searchWith(search, regex, text, limit);
  };
}

function matches(text: Value, pattern: Value): Outcome {
  if (typeof text !== "string" || typeof pattern !== "string") return misapplied("matches", text);
  const regex = compileRegex(pattern);
  return regex instanceof ErrorValue ? regex : searchWith(test, regex, text, -1);
}

const cost: Costs["cost"] = ([text, pattern]) => matchCost(text, sizeOf(pattern));
const MATCHING: OverloadOptions = { unguarded: true, specialize: precompiling(test) };

function finding(search: Search): [(text: string, pattern: string, limit?: Int) => Outcome, OverloadOptions] {
  return [
    (text, pattern, limit = -1) => {
      const regex = compileRegex(pattern);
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
