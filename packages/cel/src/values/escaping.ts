import { spend } from "../meter.js";
import { RESERVED_WORDS } from "../syntax/ast.js";

const ESCAPED = new Map([
  ["__", "underscores"],
  [".", "dot"],
  ["-", "dash"],
  ["/", "slash"],
]);
const UNESCAPED = new Map(Array.from(ESCAPED, ([text, word]) => [word, text]));

/** The field name by which CEL reaches a schema's property, or undefined if it cannot: `max-age` is `max__dash__age`. */
export function escapeProperty(property: string): string | undefined {
  if (RESERVED_WORDS.has(property)) return `__${property}__`;
  if (!/^(?!\d)[\w./-]+$/.test(property)) return undefined;
  return property.replace(/__|[./-]/g, (text) => `__${ESCAPED.get(text) ?? ""}__`);
}

/** The property that a field name stands for, or undefined if it holds an unknown escape. */
export function unescapeProperty(field: string): string | undefined {
  if (!field.includes("__")) return field;
  spend(field.length * 8);
  const parts = field.split(/__([^_]+)__/);
  const [before, word = "", after] = parts;
  if (parts.length === 3 && before === "" && after === "" && RESERVED_WORDS.has(word)) return word;
  const pieces = parts.map((part, i) => (i % 2 === 0 ? part : UNESCAPED.get(part)));
  return pieces.includes(undefined) ? undefined : pieces.join("");
}
