import { endOfJsonString, MAX_DEPTH, NestingError, parseJson } from "@pratique/core";
import { MAX_FILE_DEPTH, ParseError, type ParsedValue } from "./parsed-value.js";

/** One JSON object or several in a row, as `jq` writes them. Undefined if the text is not that. */
export function parseJsonStream(text: string): ParsedValue[] | undefined {
  const values: ParsedValue[] = [];
  let itemOffsets: number[] = [];
  let [depth, start] = [0, 0];
  let inItems = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i] ?? "";
    if (depth === 0) {
      if (/\s/.test(char)) continue;
      if (char !== "{") return undefined;
      [start, itemOffsets] = [i, []];
    }
    if (char === '"') {
      if (depth === 1) inItems = text.startsWith('"items"', i);
      i = endOfJsonString(text, i);
    } else if (char === "{" || char === "[") {
      if (++depth === 3 && inItems) itemOffsets.push(i);
      if (depth > MAX_FILE_DEPTH) throw new ParseError(new NestingError(MAX_DEPTH).message, i);
    } else if ((char === "}" || char === "]") && --depth === 0) {
      try {
        values.push({ value: parseJson(text.slice(start, i + 1), MAX_FILE_DEPTH), offset: start, itemOffsets });
      } catch {
        return undefined;
      }
    }
  }
  return depth === 0 ? values : undefined;
}
