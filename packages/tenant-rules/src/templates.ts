import { getOwn, InputError, isRecord, type KubeObject } from "@pratique/core";

/** What a template can read. */
export interface TemplateScope {
  tenant: KubeObject;
  namespace: KubeObject;
}

/** One `{{ ... }}`, as written, and the fields that it follows. */
export interface Reference {
  source: string;
  path: readonly string[];
}

const PATH = String.raw`\$?\.((?:tenant|namespace)(?:\.\w+)*)`;
const FIELD_FORM = new RegExp(String.raw`\{\{\s*${PATH}\s*\}\}`, "y");
const INDEX_FORM = new RegExp(String.raw`\{\{\s*index\s+${PATH}\s+"([^"\\]*)"\s*\}\}`, "y");

/** The text and the references of a string, in turn. Undefined if it holds a template of another form. */
export function parseTemplate(text: string): (string | Reference)[] | undefined {
  const parts: (string | Reference)[] = [];
  let done = 0;
  for (let start = text.indexOf("{{"); start !== -1; start = text.indexOf("{{", done)) {
    FIELD_FORM.lastIndex = INDEX_FORM.lastIndex = start;
    const [source, fields = "", key] = FIELD_FORM.exec(text) ?? INDEX_FORM.exec(text) ?? [];
    const path = key === undefined ? fields.split(".") : [...fields.split("."), key];
    if (source === undefined || path.length < 2) return undefined;
    parts.push(text.slice(done, start), { source, path });
    done = start + source.length;
  }
  return [...parts, text.slice(done)];
}

/** Every reference in the strings of a value. */
export function referencesIn(value: unknown): Reference[] {
  if (typeof value === "string") return parseTemplate(value)?.filter((part) => typeof part !== "string") ?? [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(referencesIn) : [];
}

/** Throws an `InputError` unless the reference leads to text, a number or a boolean. */
export function resolve({ source, path }: Reference, scope: TemplateScope): string {
  const value = path.reduce<unknown>((parent, key) => (isRecord(parent) ? getOwn(parent, key) : undefined), scope);
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean") return String(value);
  const fault = value == null ? `has no "${path.at(-1) ?? ""}"` : "holds no single value";
  throw new InputError(`${source} cannot be filled in: the ${path[0] ?? ""} ${fault} there`);
}

function mapStrings(value: unknown, change: (text: string, field: string) => string, field = ""): unknown {
  if (typeof value === "string") return change(value, field);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, mapStrings(child, change, name)]));
}

function fillIn(text: string, insert: (reference: Reference) => string): string {
  return (parseTemplate(text) ?? [text]).map((part) => (typeof part === "string" ? part : insert(part))).join("");
}

/** A copy of a value with its templates filled in. `insert` is told the field, since `exp` needs its text quoted. */
export function render(value: unknown, insert: (reference: Reference, field: string) => string): unknown {
  return mapStrings(value, (text, field) =>
    fillIn(field === "exp" ? text.trim() : text, (reference) => insert(reference, field)),
  );
}

/** Like `render`, for a whole object, in which no field is special. Throws as `resolve` does. */
export function fill(object: KubeObject, scope: TemplateScope): KubeObject {
  return mapStrings(object, (text) => fillIn(text, (reference) => resolve(reference, scope))) as KubeObject;
}
