import { endOfJsonString, MAX_DEPTH, NestingError, parseJson } from "@pratique/core";
import {
  type DuplicateKeys,
  lineFinder,
  MAX_DUPLICATES,
  MAX_FILE_DEPTH,
  ParseError,
  type ParsedValue,
} from "./parsed-value.js";

/** The JSON objects that a text starts with, one or several in a row as `jq` writes them, and where the last ends. */
export function parseJsonStream(text: string): { values: ParsedValue[]; end: number } {
  const values: ParsedValue[] = [];
  const lineAt = lineFinder(text);
  let itemLines: number[] = [];
  let [depth, start, end, line] = [0, 0, 0, 1];
  let inItems = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i] ?? "";
    if (depth === 0) {
      if (/\s/.test(char)) continue;
      if (char !== "{") break;
      [start, line, itemLines] = [i, lineAt(i), []];
    }
    if (char === '"') {
      if (depth === 1) inItems = text.startsWith('"items"', i);
      i = endOfJsonString(text, i);
    } else if (char === "{" || char === "[") {
      if (++depth === 3 && inItems) itemLines.push(lineAt(i));
      if (depth > MAX_FILE_DEPTH) throw new ParseError(new NestingError(MAX_DEPTH).message, lineAt(i));
    } else if ((char === "}" || char === "]") && --depth === 0) {
      try {
        const json = text.slice(start, i + 1);
        values.push({ value: parseJson(json, MAX_FILE_DEPTH), line, itemLines, duplicates: duplicatesIn(json) });
        end = i + 1;
      } catch {
        break;
      }
    }
  }
  return { values, end };
}

/** `json` is valid. */
function duplicatesIn(json: string): DuplicateKeys {
  const duplicates: DuplicateKeys = [];
  const path: (string | number)[] = [];
  const seen: (Set<string> | undefined)[] = [];
  let [start, end] = [0, 0];
  for (let i = 0; i < json.length && duplicates.length < MAX_DUPLICATES; i++) {
    const char = json[i];
    const last = path.length - 1;
    if (char === '"') [start, end] = [i, (i = endOfJsonString(json, i))];
    else if (char === "{" || char === "[") seen[path.push(0) - 1] = char === "{" ? new Set() : undefined;
    else if (char === "}" || char === "]") path.pop();
    else if (char === "," && !seen[last]) path[last] = Number(path[last]) + 1;
    else if (char === ":") {
      const written = json.slice(start + 1, end);
      const key = (path[last] = written.includes("\\") ? (JSON.parse(`"${written}"`) as string) : written);
      if (seen[last]?.has(key)) duplicates.push([...path]);
      seen[last]?.add(key);
    }
  }
  return duplicates;
}
