import { childPath } from "../violations.js";
import type { Schema } from "./schema.js";

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "'": "'",
  "\\": "\\",
};

/** A quoted name, a delimiter, or whatever lies before the next delimiter. */
const TOKEN = /'.*?(?:(?<!\\)'|$)|[.[\]]|[^.[\]]+/gs;

export type Resolved = { path: string; target: Schema | undefined; fault?: never } | { fault: string };

/** Follows a path such as `.spec.limits['a.b']` down a schema. The result's `path` is as the API server spells it. */
export function resolveFieldPath(text: string, from: Schema, { allowBrackets = true } = {}): Resolved {
  const tokens = (text.match(TOKEN) ?? []).reverse();
  const ended = { fault: "unexpected end of JSON path" };
  let target: Schema | undefined = from;
  let path = "";
  for (let opener = tokens.pop(); opener !== undefined; opener = tokens.pop()) {
    if (opener !== "." && opener !== "[") return { fault: `expected [ or . but got: ${opener}` };
    if (opener === "[" && !allowBrackets) return { fault: "array notation is not allowed" };
    let name = tokens.pop();
    if (name === undefined) return ended;
    if (opener === "[") {
      if (!/^'(?:[^\\]|\\[abfnrtv'\\])*'$/.test(name))
        return { fault: `expected single quoted string but got ${name}` };
      if (tokens.pop() !== "]") return ended;
      name = name.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
    }
    if (target?.properties.has(name)) {
      path = childPath(path, name);
      target = target.properties.get(name);
    } else if (target?.properties.size === 0 && target.keywords.additionalProperties !== undefined) {
      path += `[${name}]`;
      target = target.values;
    } else {
      return { fault: "does not refer to a valid field" };
    }
  }
  return { path, target };
}
