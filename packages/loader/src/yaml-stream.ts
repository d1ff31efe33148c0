import { isRecord, type Json, type JsonObject, MAX_DEPTH, messageOf, NestingError, setOwn } from "@pratique/core";
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  parseAllDocuments,
  type ParsedNode,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { MAX_FILE_DEPTH, ParseError, type ParsedValue } from "./parsed-value.js";
import { parseWithFreeIndentation } from "./yaml-indentation.js";
import { resolvePlainScalar } from "./yaml-scalars.js";

/** How much the aliases of one file may add to it, counting each value and each character. */
const MAX_EXPANSION = 8_000_000;
const WEIGHT_OF_VALUE = 16;

const TOO_DEEP = new NestingError(MAX_DEPTH).message;

/** The library gives the structure and leaves every scalar as text, since none of its schemas is kubectl's. */
const OPTIONS = { schema: "failsafe", resolveKnownTags: false, uniqueKeys: false, prettyErrors: false };

/** kubectl ends a line at these and editors do not, so a comment could hide a field from both readers and policies. */
const HIDDEN_LINE_BREAK = /[\u0085\u2028\u2029]|\r(?![\r\n]|$)/;

/** The documents of a YAML text, as kubectl reads them. */
export function parseYamlStream(text: string, listField = "items"): ParsedValue[] {
  const expansion = { left: MAX_EXPANSION };
  return parseStructure(text).flatMap(({ errors: [error], contents }) => {
    if (error) throw new ParseError(describe(error, text), error.pos[0]);
    if (!contents) return [];
    const items: unknown = isMap(contents) && contents.get(listField);
    return {
      value: new DocumentReader(expansion).read(contents, 1),
      offset: contents.range[0],
      itemOffsets: isSeq<ParsedNode>(items) ? items.items.map((item) => item.range[0]) : [],
    };
  });
}

function parseStructure(text: string): Document.Parsed[] {
  const hidden = HIDDEN_LINE_BREAK.exec(text);
  if (hidden) {
    const code = hidden[0].charCodeAt(0).toString(16).padStart(4, "0");
    const cure = `use an ordinary line break, or write \\u${code} in double quotes`;
    throw new ParseError(`holds U+${code.toUpperCase()}, which kubectl takes for a line break; ${cure}`, hidden.index);
  }
  const strict = [...parseAllDocuments(text, OPTIONS)];
  const mayBeIndentation = strict.some(({ errors: [error] }) =>
    ["BAD_INDENT", "MISSING_CHAR"].includes(error?.code ?? ""),
  );
  if (!mayBeIndentation) return strict;
  // A quote or a bracket that is really left open is best shown by the strict reading.
  const free = parseWithFreeIndentation(text, OPTIONS);
  return free.every(({ errors }) => errors.length === 0) ? free : strict;
}

function describe({ code, message, pos }: YAMLError, text: string): string {
  if (code === "RESOURCE_EXHAUSTION") return TOO_DEEP;
  // Text that is copied from a web page brings these, and no editor shows them.
  return text.slice(...pos).includes("\u00a0") ? `${message}; there is a no-break space (U+00A0) here` : message;
}

class DocumentReader {
  readonly #anchors = new Map<string, ParsedNode>();
  readonly #targets = new Map<ParsedNode, ParsedNode>();
  /** The alias that is being expanded. */
  #alias: ParsedNode | undefined;

  constructor(private readonly expansion: { left: number }) {}

  read(node: ParsedNode | null, depth: number): Json {
    if (node === null) return null;
    if (this.#alias) this.#charge(this.#alias, node);
    if (isAlias(node)) return this.#expand(node, node.source, depth);
    if (node.anchor && !this.#alias) this.#anchors.set(node.anchor, node);
    if (isScalar(node)) return readScalar(node);
    if (depth > MAX_FILE_DEPTH) throw new ParseError(TOO_DEEP, node.range[0]);
    return isMap(node) ? this.#readMap(node, depth) : node.items.map((item) => this.read(item, depth + 1));
  }

  #charge(alias: ParsedNode, node: ParsedNode): void {
    this.expansion.left -= WEIGHT_OF_VALUE + (isScalar(node) ? node.source.length : 0);
    if (this.expansion.left < 0) throw new ParseError("its aliases expand to too much", alias.range[0]);
  }

  /** Each use gets its own copy, so that a change to one is no change to another. */
  #expand(alias: ParsedNode, name: string, depth: number): Json {
    // An anchor's name can be used again, so an alias keeps the target that it had where it was written.
    const target = this.#targets.get(alias) ?? this.#anchors.get(name);
    if (!target) throw new ParseError(`no anchor &${name} comes before *${name} in this document`, alias.range[0]);
    if (target.range[1] > alias.range[0]) throw new ParseError(`&${name} contains itself`, alias.range[0]);
    this.#targets.set(alias, target);
    const outer = this.#alias;
    this.#alias ??= alias;
    const value = this.read(target, depth);
    this.#alias = outer;
    return value;
  }

  /** As in kubectl, the last of two equal keys wins, and that goes for the keys that `<<` brings too. */
  #readMap(map: YAMLMap.Parsed, depth: number): JsonObject {
    const object: JsonObject = {};
    for (const { key, value } of map.items) {
      if (isScalar(key) && key.type === "PLAIN" && key.source === "<<") {
        for (const merged of [this.read(value, depth)].flat().reverse()) {
          if (!isRecord(merged)) throw new ParseError("<< takes a map, or a list of maps", key.range[0]);
          for (const [name, child] of Object.entries(merged)) setOwn(object, name, child);
        }
      } else {
        setOwn(object, keyText(this.read(key, depth + 1), key), this.read(value, depth + 1));
      }
    }
    return object;
  }
}

function keyText(key: Json, node: ParsedNode): string {
  if (typeof key !== "object") return String(key);
  const hint = key === null ? "" : "; if this is a template such as {{ .Values.name }}, render it first";
  throw new ParseError(`a key must be text or a number${hint}`, node.range[0]);
}

function readScalar({ source, tag, type, range }: Scalar.Parsed): Json {
  const core = tag?.replace("tag:yaml.org,2002:", "");
  if (core === "binary") return Buffer.from(source, "base64").toString();
  if (core === undefined ? type !== "PLAIN" : !["int", "float", "bool", "null"].includes(core)) return source;
  try {
    return resolvePlainScalar(source);
  } catch (error) {
    throw new ParseError(messageOf(error), range[0]);
  }
}
