import { type Event, getScalarValue, parseEvents, SCALAR_STYLE, type ScalarEvent, YAMLException } from "js-yaml";
import { lineFinder, MAX_FILE_DEPTH, ParseError } from "./parsed-value.js";
import { explainYamlError } from "./yaml-errors.js";
import { indentContinuations } from "./yaml-indentation.js";

/** The structure of a text. Its scalars are left as text, since none of the library's schemas is kubectl's. */
export interface YamlEvents {
  events: Event[];
  /** What their offsets refer to. It has the given text's lines. */
  text: string;
}

/** kubectl ends a line at these and editors do not, so a comment could hide a field from both readers and policies. */
const HIDDEN_LINE_BREAK = /[\u0085\u2028\u2029]/;

/** The lines of `text` end in `\n`. */
export function parseYamlEvents(text: string): YamlEvents {
  const hidden = HIDDEN_LINE_BREAK.exec(text);
  if (hidden) {
    const code = hidden[0].charCodeAt(0).toString(16).padStart(4, "0");
    const cure = `use an ordinary line break, or write \\u${code} in double quotes`;
    const message = `holds U+${code.toUpperCase()}, which kubectl treats as a line break; ${cure}`;
    throw new ParseError(message, lineFinder(text)(hidden.index));
  }
  const mark = text.indexOf("\n\ufeff");
  if (mark !== -1) {
    const message = "starts with a byte-order mark (U+FEFF), which kubectl treats as text here; remove it";
    throw new ParseError(message, lineFinder(text)(mark + 1));
  }
  const strict = attempt(text);
  if (!(strict instanceof YAMLException)) return strict;
  const free = /^deficient indentation|^unexpected end of the stream/.test(strict.reason)
    ? attempt(indentContinuations(text))
    : strict;
  if (free instanceof YAMLException) throw explainYamlError(free);
  return free;
}

function attempt(text: string): YamlEvents | YAMLException {
  try {
    // The library also counts scalars, and a block that turns out to be brackets.
    return { text, events: parseEvents(text, { maxDepth: MAX_FILE_DEPTH + 2 }) };
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

/** A scalar's text. In double quotes, the library would drop the blank lines that follow a `\` at the end of a line. */
export function scalarText(text: string, node: ScalarEvent): string {
  const quoted = node.style === SCALAR_STYLE.DOUBLE_QUOTED ? text.slice(node.valueStart, node.valueEnd) : "";
  if (!quoted.includes("\n")) return getScalarValue(text, node);
  const joined = quoted.replace(/\\(?:(\n[ \t\n]*)|.)/g, (escape, breaks?: string) =>
    breaks ? "\\n".repeat(breaks.split("\n").length - 2) : escape,
  );
  return getScalarValue(joined, { ...node, valueStart: 0, valueEnd: joined.length });
}
