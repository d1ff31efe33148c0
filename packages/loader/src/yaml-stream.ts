import { unescape } from "node:querystring";
import { isRecord, type Json, type JsonObject, messageOf, setOwn } from "@pratique/core";
import { type AliasEvent, COLLECTION_STYLE, type Event, EVENT_ID, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import {
  type DuplicateKeys,
  lineFinder,
  MAX_DUPLICATES,
  MAX_FILE_DEPTH,
  ParseError,
  type ParsedValue,
} from "./parsed-value.js";
import { separateDocuments } from "./yaml-documents.js";
import { COLON_IN_VALUE, NO_COLON, SLASH_COMMENT, TEMPLATE_HINT, TOO_DEEP } from "./yaml-errors.js";
import { parseYamlEvents, scalarText, type YamlEvents } from "./yaml-events.js";
import { resolvePlainScalar } from "./yaml-scalars.js";

/** How much the aliases of one file may add to it, counting each value and each character. */
const MAX_EXPANSION = 8_000_000;
const WEIGHT_OF_VALUE = 16;

/** The library's offset for what is not written. */
const ABSENT = -1;

const CORE_TAG = /^(?:!!|!<tag:yaml\.org,2002:)(\w+)>?$/;

type NodeEvent = Extract<Event, { anchorStart: number }>;

/** The documents of a YAML text, as kubectl reads them. The text may be the rest of a file, after `linesBefore`. */
export function parseYamlStream(text: string, listField = "items", linesBefore = 0): ParsedValue[] {
  return new StreamReader(parseYamlEvents(separateDocuments(text, linesBefore)), listField).readDocuments();
}

class StreamReader {
  readonly #events: Event[];
  readonly #text: string;
  readonly #lineAt: (offset: number) => number;
  /** The index of the next event. */
  #next = 0;
  /** Of the latest node that is written out. An empty one has no place of its own. */
  #offset = 0;
  #scalarOffset = ABSENT;
  #itemLines: number[] = [];
  /** The keys and indexes that lead to the node being read. Entries past its depth are left over. */
  readonly #path: (string | number)[] = [];
  #duplicates: DuplicateKeys = [];
  /** Where each anchor's node begins, and whether it has ended. */
  readonly #anchors = new Map<string, { index: number; isRead: boolean }>();
  readonly #targets = new Map<AliasEvent, number>();
  /** The alias that is being expanded. */
  #alias: AliasEvent | undefined;
  #expansion = 0;

  constructor(
    { events, text }: YamlEvents,
    private readonly listField: string,
  ) {
    this.#events = events;
    this.#text = text;
    this.#lineAt = lineFinder(text);
  }

  readDocuments(): ParsedValue[] {
    const documents: ParsedValue[] = [];
    // Each node lies between the events that open and close its document.
    for (this.#next = 1; this.#next < this.#events.length; this.#next += 2) {
      this.#anchors.clear();
      [this.#itemLines, this.#duplicates] = [[], []];
      const line = this.#lineAt(this.#nextOffset());
      documents.push({ value: this.#read(1), line, itemLines: this.#itemLines, duplicates: this.#duplicates });
    }
    return documents;
  }

  #nextOffset(): number {
    const node = this.#events[this.#next] as NodeEvent;
    const start =
      node.type === EVENT_ID.SCALAR ? node.valueStart : node.type === EVENT_ID.ALIAS ? node.anchorStart : node.start;
    return start === ABSENT ? this.#offset : start;
  }

  #hasEntry(): boolean {
    if (this.#events[this.#next]?.type !== EVENT_ID.POP) return true;
    this.#next++;
    return false;
  }

  #read(depth: number, itemLines?: number[]): Json {
    const index = this.#next;
    const node = this.#events[index] as NodeEvent;
    if (this.#alias) this.#charge(node);
    else this.#offset = this.#nextOffset();
    this.#next++;
    if (node.type === EVENT_ID.ALIAS) return this.#expand(node, depth);
    if (node.anchorStart === ABSENT || this.#alias) return this.#readContent(node, depth, itemLines);

    const anchor = { index, isRead: false };
    this.#anchors.set(this.#text.slice(node.anchorStart, node.anchorEnd), anchor);
    const value = this.#readContent(node, depth, itemLines);
    anchor.isRead = true;
    return value;
  }

  #readContent(node: Exclude<NodeEvent, AliasEvent>, depth: number, itemLines?: number[]): Json {
    if (node.type === EVENT_ID.SCALAR) return this.#readScalar(node);
    if (depth > MAX_FILE_DEPTH) this.#fail(TOO_DEEP);
    if (node.type === EVENT_ID.MAPPING) return this.#readMap(depth, node.style === COLLECTION_STYLE.BLOCK);
    const items: Json[] = [];
    while (this.#hasEntry()) {
      itemLines?.push(this.#lineAt(this.#nextOffset()));
      this.#path[depth - 1] = items.length;
      items.push(this.#read(depth + 1));
    }
    return items;
  }

  #charge(node: NodeEvent): void {
    this.#expansion += WEIGHT_OF_VALUE + (node.type === EVENT_ID.SCALAR ? node.valueEnd - node.valueStart : 0);
    if (this.#expansion > MAX_EXPANSION) this.#fail("its aliases expand to too much");
  }

  /** Each use gets its own copy, so that a change to one is no change to another. */
  #expand(alias: AliasEvent, depth: number): Json {
    // An anchor's name can be used again, so an alias keeps the target that it had where it was written.
    const target = this.#targets.get(alias) ?? this.#findAnchor(this.#text.slice(alias.anchorStart, alias.anchorEnd));
    this.#targets.set(alias, target);
    const [outer, next] = [this.#alias, this.#next];
    [this.#alias, this.#next] = [alias, target];
    const value = this.#read(depth);
    [this.#alias, this.#next] = [outer, next];
    return value;
  }

  #findAnchor(name: string): number {
    // The name is left out, as it may be a password that starts with *.
    const anchor =
      this.#anchors.get(name) ??
      this.#fail(
        "no anchor comes before this alias in its document; if it is text that starts with *, put it in quotes",
      );
    return anchor.isRead ? anchor.index : this.#fail("an anchor contains its own alias");
  }

  /** As in kubectl, the last of two equal keys wins, and that goes for the keys that `<<` brings too. */
  #readMap(depth: number, isBlock: boolean): JsonObject {
    const object: JsonObject = {};
    /** Overriding a key that `<<` brings is what it is for. */
    let written: Set<string> | undefined;
    while (this.#hasEntry()) {
      if (isBlock && !this.#alias) this.#checkKeyPlace();
      const node = this.#events[this.#next];
      const key = this.#readKey(depth + 1);
      if (!isBlock && key.includes(" ")) this.#checkKeyLines(node);
      if (key === "<<" && node?.type === EVENT_ID.SCALAR && this.#isMergeKey(node)) {
        written ??= new Set(Object.keys(object));
        this.#merge(object, depth);
      } else {
        this.#path[depth - 1] = key;
        const isDuplicate = written ? written.has(key) : Object.hasOwn(object, key);
        if (isDuplicate && this.#duplicates.length < MAX_DUPLICATES) this.#duplicates.push(this.#path.slice(0, depth));
        written?.add(key);
        const isList = depth === 1 && key === this.listField && !this.#alias;
        setOwn(object, key, this.#read(depth + 1, isList ? (this.#itemLines = []) : undefined));
      }
    }
    return object;
  }

  #isMergeKey(node: ScalarEvent): boolean {
    if (node.tagStart === ABSENT) return node.style === SCALAR_STYLE.PLAIN;
    return ["!", "merge"].includes(this.#tagOf(node));
  }

  /** `int` for YAML's own `!!int`, however it is spelt. Any other tag starts with `!`. */
  #tagOf({ tagStart, tagEnd }: ScalarEvent): string {
    const tag = unescape(this.#text.slice(tagStart, tagEnd)).replace(/^!<!>$/, "!");
    return CORE_TAG.exec(tag)?.[1] ?? tag;
  }

  /** The library takes `a: &x b: c` and `- "a" b: c`, which kubectl refuses. */
  #checkKeyPlace(): void {
    const offset = this.#nextOffset();
    if (offset > this.#scalarOffset && this.#text.lastIndexOf("\n", offset) < this.#scalarOffset)
      this.#fail(COLON_IN_VALUE, offset);
  }

  /** In braces, the library joins a stray line to the key below it, where kubectl refuses both. */
  #checkKeyLines(key: Event | undefined): void {
    if (key?.type !== EVENT_ID.SCALAR || key.style !== SCALAR_STYLE.PLAIN) return;
    const written = this.#text.slice(key.valueStart, key.valueEnd);
    if (written.includes("\n")) this.#fail(written.startsWith("//") ? SLASH_COMMENT : NO_COLON);
  }

  #readKey(depth: number): string {
    const key = this.#read(depth);
    if (typeof key !== "object") return String(key);
    return this.#fail(`a key must be text or a number${key === null ? "" : TEMPLATE_HINT}`);
  }

  #merge(object: JsonObject, depth: number): void {
    const offset = this.#offset;
    for (const merged of [this.#read(depth)].flat().reverse()) {
      if (!isRecord(merged)) this.#fail("<< takes a map, or a list of maps", offset);
      for (const [name, child] of Object.entries(merged)) setOwn(object, name, child);
    }
  }

  #readScalar(node: ScalarEvent): Json {
    const source = scalarText(this.#text, node);
    // An empty block scalar begins on the line after its own.
    if (source !== "") this.#scalarOffset = node.valueStart;
    if (node.tagStart === ABSENT) return node.style === SCALAR_STYLE.PLAIN ? this.#resolve(source) : source;
    const tag = this.#tagOf(node);
    if (tag === "binary") return Buffer.from(source, "base64").toString();
    return ["int", "float", "bool", "null"].includes(tag) ? this.#resolve(source) : source;
  }

  #resolve(source: string): Json {
    try {
      return resolvePlainScalar(source);
    } catch (error) {
      return this.#fail(messageOf(error));
    }
  }

  #fail(message: string, offset = this.#offset): never {
    throw new ParseError(message, this.#lineAt(offset));
  }
}
