import { lineFinder, ParseError } from "./parsed-value.js";

const QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*'(?:'[^']*')*`;

/** What comes between the nodes of a block: space, a comment, a document's marker, an indicator, an anchor or tag. */
const BETWEEN_NODES = /\s+|#.*|(?<marker>^(?:---|\.\.\.)(?!\S))|(?<indicator>[-?:](?!\S))|(?<property>[&!]\S*)/my;
/** An unquoted scalar's first line, or a block scalar's header. */
const BARE = /.*?(?=:(?!\S)|[ \t]#|$)/my;
const KEY_END = /[ \t]*:(?!\S)/y;
const NODE_END = /[ \t]*(?:#|$)/my;
const IN_BRACKETS = new RegExp(
  String.raw`[ \t\r\n]+|#.*|[[\]{},:]|\?(?!\S)|[&!][^\s[\]{},]*|${QUOTED}|[^"'](?:[^[\]{},:#]+|:(?![\s[\]{},])|(?<!\s)#)*`,
  "y",
);

/** How much longer a text may get. Each of many lines could otherwise need as many spaces as the longest has. */
const MAX_GROWTH = 16;

/**
 * For kubectl, a line within quotes or brackets may have any indentation, which YAML 1.2 forbids. This indents such
 * lines, which changes no value and no line's number. It throws for a quote or bracket that is left open.
 */
export function indentContinuations(text: string): string {
  const parts: string[] = [];
  let room = text.length * MAX_GROWTH;
  let copied = 0;
  for (const { start, tokens, indent } of flowNodes(text)) {
    // The library takes any tab on a line with brackets for indentation.
    parts.push(text.slice(copied, start).replace(/(?<=[^ \t\n])[ \t]+$/, (space) => " ".repeat(space.length)));
    const node = tokens.map((token) => (/^[ \t\r\n]/.test(token) ? token.replaceAll("\t", " ") : token)).join("");
    copied = start + node.length;
    room -= indent * (node.split("\n").length - 1);
    if (room < 0) throw new ParseError("the continuation lines here need indentation", lineFinder(text)(start));
    parts.push(node.replaceAll(/\n(?!(?:---|\.\.\.)\s)/g, () => "\n".padEnd(indent + 1)));
  }
  return parts.join("") + text.slice(copied);
}

/** The outermost nodes in quotes or brackets, with the indentation that YAML 1.2 wants of their later lines. */
function* flowNodes(text: string): Generator<{ start: number; tokens: string[]; indent: number }> {
  let [at, lineStart, indent] = [0, 0, 0];
  /** Where the anchor or tag of the next node begins. */
  let propertyStart: number | undefined;
  while (at < text.length) {
    const start = at;
    const between = matchAt(BETWEEN_NODES, text, at);
    if (between) {
      const { marker, indicator, property } = between.groups ?? {};
      if (marker) indent = 0;
      if (indicator) indent = at - lineStart + 1;
      if (property) propertyStart ??= at;
      at += between[0].length;
    } else {
      const tokens = `"'[{`.includes(text.charAt(at)) ? tokensOfFlowNode(text, at) : undefined;
      const node = tokens?.join("") ?? matchAt(BARE, text, at)?.[0] ?? "";
      at += Math.max(1, node.length);
      // A quote that is left open ends where the next one should begin.
      if (/^["'].*\n/.test(node) && !matchAt(NODE_END, text, at)) throw leftOpen(text, start);
      if (node.includes("\n---\n")) throw leftOpen(text, start);
      const keyEnd = matchAt(KEY_END, text, at);
      if (keyEnd) [indent, at] = [(propertyStart ?? start) - lineStart + 1, at + keyEnd[0].length];
      else if (tokens) yield { start, tokens, indent };
      else at = endOfScalarLines(text, at, indent);
      propertyStart = undefined;
    }
    const lineBreak = text.slice(start, at).lastIndexOf("\n");
    if (lineBreak !== -1) [lineStart, propertyStart] = [start + lineBreak + 1, undefined];
  }
}

function tokensOfFlowNode(text: string, start: number): string[] {
  const tokens: string[] = [];
  const opened: number[] = [];
  let at = start;
  do {
    const token = matchAt(IN_BRACKETS, text, at)?.[0];
    if (token === undefined) throw leftOpen(text, at < text.length ? at : (opened.at(-1) ?? start));
    if (token === "[" || token === "{") opened.push(at);
    else if (token === "]" || token === "}") opened.pop();
    tokens.push(token);
    at += token.length;
  } while (opened.length > 0);
  return tokens;
}

function leftOpen(text: string, at: number): ParseError {
  return new ParseError(`the ${text.charAt(at)} that opens here is not closed`, lineFinder(text)(at));
}

/** The lines of a block scalar or an unquoted one are text, whatever they hold. */
function endOfScalarLines(text: string, from: number, indent: number): number {
  const lines = /\n( *)(?:(---|\.\.\.)(?!\S)|[^ \r\n])/g;
  lines.lastIndex = from;
  for (let line; (line = lines.exec(text));) {
    const [, spaces = "", marker] = line;
    if (spaces.length < indent || (marker && !spaces)) return line.index;
  }
  return text.length;
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}
