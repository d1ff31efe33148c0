import type { RE2JS } from "re2js";
import { LimitExceeded, metered, oncePerMeter, spend, spendOnItems, spendWorstCase, type WorkMeter } from "../meter.js";
import type { Int } from "../values/numbers.js";
import { countingCopy } from "./regex-counting.js";

/** The states that a copy has built are paid for, so no other meter may use them. */
const copyOf = oncePerMeter(countingCopy);

/** Beyond Latin-1, each character's class is searched for. */
const WIDE = /[\u0100-\uffff]/;

/** `a{1000}` is priced as seven characters, but each character of the text may visit a thousand states. */
const worstCase = (regex: RE2JS, text: string): number => (text.length + 1) * (200 + 15 * regex.programSize());

function countedTest(regex: RE2JS, text: string): boolean {
  spend(20 + text.length * (WIDE.test(text) ? 3 : 1));
  return copyOf(regex.pattern(), regex).test(text);
}

export function hasMatch(regex: RE2JS, text: string): boolean {
  return spendWorstCase(worstCase(regex, text)) ? regex.test(text) : countedTest(regex, text);
}

/** Whether a pattern is found in a text, outside any expression. Undefined if the meter runs out. */
export function testRegex(regex: RE2JS, text: string, meter: WorkMeter): boolean | undefined {
  try {
    return metered(() => hasMatch(regex, text), meter);
  } catch (error) {
    if (error instanceof LimitExceeded) return undefined;
    throw error;
  }
}

/** A negative `limit` is none. */
export function findMatches(regex: RE2JS, text: string, limit: Int): string[] {
  return readMatches(regex, text, limit, (match) => text.slice(match.start(), match.end()));
}

export function readMatches<T>(
  regex: RE2JS,
  text: string,
  limit: Int,
  read: (match: ReturnType<RE2JS["matcher"]>) => T,
): T[] {
  const found: T[] = [];
  const matcher = regex.matcher(text);
  let isCounted = false;
  for (let lastEnd = -1; limit < 0 || found.length < limit; lastEnd = matcher.end()) {
    if (!isCounted && !spendWorstCase(worstCase(regex, text))) {
      // To learn that there is no match is far cheaper than to look for its place.
      if (!countedTest(regex, text)) break;
      matcher.patternInput = copyOf(regex.pattern(), regex);
      isCounted = true;
    }
    // Each search starts by clearing its tables.
    spend(60 + (matcher.groupCount() >> 2));
    if (!matcher.find()) break;
    spendOnItems(8);
    // An empty match counts for nothing if it touches the match before it.
    if (matcher.end() !== lastEnd) found.push(read(matcher));
  }
  return found;
}
