import { checkObject, FieldError, isRecord, type Json, type SourceDocument, within } from "@pratique/core";
import { findFiles, type FoundFile, nameOf, readText } from "./files.js";
import { parseJsonStream } from "./json-stream.js";
import { located, ParseError, type ParsedValue } from "./parsed-value.js";

const DOCUMENT_FILE = /\.(ya?ml|json)$/i;
const PROJECT_FILE =
  /^(package(-lock)?\.json|[jt]sconfig.*\.json|pnpm-(lock|workspace)\.yaml|Chart\.yaml|kustomization\.ya?ml)$/;
/** Declarative tests are named so, but so are the manifests of a test environment. Only the content tells them apart. */
const TEST_FILE = /\.test\.ya?ml$/;

export interface ReadOptions {
  /** Told of what is passed over. */
  notice?: (message: string) => void;
}

export function isDocumentFile(name: string): boolean {
  return DOCUMENT_FILE.test(name) && !PROJECT_FILE.test(name);
}

/**
 * The Kubernetes objects in files, folders and `-` (standard input), in order, with each List opened.
 * Throws an `InputError` that names the file, the line and the cause.
 */
export async function readDocuments(paths: readonly string[], options: ReadOptions = {}): Promise<SourceDocument[]> {
  const documents: SourceDocument[][] = [];
  for (const file of await findFiles(paths, isDocumentFile)) documents.push(await readDocumentFile(file, options));
  return documents.flat();
}

export async function readDocumentFile(
  { path, inFolder }: FoundFile,
  { notice }: ReadOptions,
): Promise<SourceDocument[]> {
  const candidates = await parseText(await readText(path), nameOf(path));
  if (inFolder && candidates.length > 0 && !candidates.some(({ value }) => resemblesObject(value))) {
    if (!TEST_FILE.test(path)) notice?.(`${path}: skipped, as nothing in it has an apiVersion or a kind`);
    return [];
  }
  return candidates.map(toDocument);
}

/** The Kubernetes objects in a YAML or JSON text. `name` stands for the file in sources and errors. */
export async function parseDocuments(text: string, name: string): Promise<SourceDocument[]> {
  return (await parseText(text, name)).map(toDocument);
}

interface Candidate {
  source: string;
  value: Json;
}

function parseText(given: string, name: string): Promise<Candidate[]> {
  // Files that are joined with `cat` each bring their byte-order mark.
  const text = given.replaceAll("\n\ufeff", "\n");
  return located(text, name, async (sourceAt) => {
    // Like kubectl, it gives a text that is not JSON to the YAML parser, which also knows the line of an error.
    const values = parseJsonStream(text) ?? (await import("./yaml-stream.js")).parseYamlStream(text);
    return values.flatMap((parsed) => openLists(parsed, sourceAt));
  });
}

function openLists({ value, line, itemLines }: ParsedValue, sourceAt: (line: number) => string): Candidate[] {
  if (value === null) return [];
  if (!isRecord(value)) return [{ source: sourceAt(line), value }];
  const { apiVersion = null, kind, items } = value;
  const isList = typeof kind === "string" && kind.endsWith("List") && (kind === "List" || items !== undefined);
  if (!isList) return [{ source: sourceAt(line), value }];
  if (items != null && !Array.isArray(items)) throw new ParseError("items: must be a list", line);

  // The API server leaves the type out of the items of a PodList and the like.
  const type = kind === "List" ? undefined : { apiVersion, kind: kind.slice(0, -"List".length) };
  return (items ?? []).flatMap((item, i) => {
    const typed = type && isRecord(item) ? { ...type, ...item } : item;
    return openLists({ value: typed, line: itemLines[i] ?? line, itemLines: [] }, sourceAt);
  });
}

/** A manifest that is wrapped in a list, or that a stray line has turned into text, must be an error, not be skipped. */
function resemblesObject(value: Json): boolean {
  if (Array.isArray(value)) return value.some((item) => isRecord(item) && "apiVersion" in item && "kind" in item);
  if (typeof value === "string") return value.includes("apiVersion");
  return isRecord(value) && ["apiVersion", "kind", "metadata"].some((field) => field in value);
}

function toDocument({ source, value }: Candidate): SourceDocument {
  return within(source, () => {
    if (!isRecord(value)) throw new FieldError("", "must be a Kubernetes object, with an apiVersion and a kind");
    for (const field of ["apiVersion", "kind"]) {
      if (typeof value[field] !== "string" || value[field] === "") throw new FieldError(field, "is required, as text");
    }
    checkObject(value, "");
    return { source, object: value as SourceDocument["object"] };
  });
}
