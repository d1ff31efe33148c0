import type { RE2JS } from "re2js";
import { func, type Library } from "../library.js";
import { spend, spendOnText } from "../meter.js";
import type { Int } from "../values/numbers.js";
import { Optional } from "../values/optional.js";
import { INT, listOf, optionalOf, STRING } from "../values/types.js";
import { ErrorValue, fail, type ValueOrError } from "../values/value.js";
import { compileComputedRegex } from "./regex-compiler.js";
import { readMatches } from "./regex-search.js";

/** In `replacement`, `\1` is a group and `\\` a backslash. A negative `limit` is none. */
function replace(text: string, pattern: string, replacement: string, limit: Int = -1): ValueOrError {
  const regex = compileComputedRegex(pattern);
  if (regex instanceof ErrorValue) return regex;
  spendOnText(text.length + replacement.length * 8);
  // The odd parts are what follows a backslash.
  const parts = replacement.split(/\\(.?)/s);
  const stray = parts.find(
    (part, i) => i % 2 === 1 && part !== "\\" && !(/\d/.test(part) && Number(part) <= regex.groupCount()),
  );
  let end = 0;
  const pieces = readMatches(regex, text, limit, (match) => {
    const before = text.slice(end, match.start());
    end = match.end();
    const filled = parts.map((part, i) =>
      i % 2 === 0 || part === "\\" || stray !== undefined ? part : (match.group(Number(part)) ?? ""),
    );
    for (const part of filled) spend(8 + part.length * 2);
    return before + filled.join("");
  });
  if (stray !== undefined && pieces.length > 0)
    return fail(`invalid replacement string: \\${stray} names no group of the pattern`);
  return pieces.join("") + text.slice(end);
}

/** The matches, or what the pattern's one group holds in each. */
function extract(text: string, pattern: string, limit: number): string[] | ErrorValue {
  const regex: RE2JS | ErrorValue = compileComputedRegex(pattern);
  if (regex instanceof ErrorValue) return regex;
  const group = regex.groupCount();
  if (group > 1) return fail(`regular expression has more than one capturing group: ${JSON.stringify(pattern)}`);
  return readMatches(regex, text, limit, (match) => match.group(group) ?? "").filter(
    (found) => group === 0 || found !== "",
  );
}

/** cel-go's `regex`, which Kubernetes lacks. */
export const regexExtensionsLibrary: Library = {
  overloads: [
    func("regex.replace", [STRING, STRING, STRING], STRING, replace),
    func("regex.replace", [STRING, STRING, STRING, INT], STRING, replace),
    func("regex.extract", [STRING, STRING], optionalOf(STRING), (text: string, pattern: string) => {
      const found = extract(text, pattern, 1);
      return found instanceof ErrorValue ? found : new Optional(found[0]);
    }),
    func("regex.extractAll", [STRING, STRING], listOf(STRING), (text: string, pattern: string) =>
      extract(text, pattern, -1),
    ),
  ],
};
