import { basename, resolve } from "node:path";
import { checkObject, FieldError, InputError, isRecord, type Json, type SourceDocument, within } from "@pratique/core";
import { DOCUMENT_FILE, findFiles, type FoundFile, KUSTOMIZATION_FILE, nameOf, readText } from "./files.js";
import { templateSources } from "./helm-output.js";
import { parseJsonStream } from "./json-stream.js";
import { type DuplicateKeys, located, ParseError, type ParsedValue } from "./parsed-value.js";
import { remember, type Snapshot } from "./snapshot.js";
import { countLines, withLineFeeds } from "./yaml-documents.js";

/** These mostly belong to other tools. But a Flux Kustomization is an API object, so only the content decides. */
const PROJECT_FILE =
  /^(package(-lock)?\.json|[jt]sconfig.*\.json|pnpm-(lock|workspace)\.yaml|Chart\.yaml|Kustomization|(kustomization|pratique)\.ya?ml)$/;
/** Declarative tests are named so, but so are the manifests of a test environment. Only the content tells them apart. */
const TEST_FILE = /\.test\.ya?ml$/;

/** Only an escape or a tag could spell these keys in another way. */
const MAY_HOLD_OBJECT = /apiVersion|metadata|[\\!]/;
const LOOKS_LIKE_MANIFEST = /^([ \t{]*")?apiVersion"?[ \t]*:/m;

export interface ReadOptions {
  /** Told of what is passed over. */
  notice?: (message: string) => void;
  /** Is filled with what is read, and then stands in for the files. */
  snapshot?: Snapshot;
  /** Lets a label or annotation through whose value is not a string, for a caller that denies it as the API server does. */
  keepsMistypedValues?: boolean;
}

export function isDocumentFile(name: string): boolean {
  return DOCUMENT_FILE.test(name);
}

/**
 * The Kubernetes objects in files, folders and `-` (standard input), in order, with each list opened.
 * A folder's Helm templates and Kustomize patches are left out. Throws an `InputError` that names the file, the line and
 * the cause.
 */
export async function readDocuments(paths: readonly string[], options: ReadOptions = {}): Promise<SourceDocument[]> {
  return remember(options.snapshot, `manifests ${JSON.stringify(paths)}`, async () => {
    const { notice } = options;
    let files = await findFiles(paths, (name) => isDocumentFile(name) || KUSTOMIZATION_FILE.test(name), notice);
    const has = (name: RegExp): boolean => files.some(({ path, inFolder }) => inFolder && name.test(basename(path)));
    if (has(/^Chart\.yaml$/) || paths.some((path) => basename(resolve(path)) === "templates")) {
      files = await (await import("./helm.js")).withoutChartTemplates(files, paths, notice);
    }
    const kustomized = has(KUSTOMIZATION_FILE)
      ? await (await import("./kustomize.js")).readKustomizations(files, notice)
      : undefined;
    const documents: SourceDocument[][] = [];
    for (const file of kustomized?.files ?? files) {
      const own = await documentsIn(file, options);
      documents.push(kustomized?.finish(file, own) ?? own);
    }
    return documents.flat();
  });
}

export function readDocumentFile(file: FoundFile, options: ReadOptions): Promise<SourceDocument[]> {
  return remember(options.snapshot, `documents ${JSON.stringify(file)}`, () => documentsIn(file, options));
}

async function documentsIn(
  { path, inFolder, hidden, isToolFile }: FoundFile,
  options: ReadOptions,
): Promise<SourceDocument[]> {
  if (hidden || isToolFile || (inFolder && PROJECT_FILE.test(basename(path)))) return readToolFile(path, options);
  const candidates = await parseText(await readText(path), nameOf(path), options);
  if (inFolder && candidates.length > 0 && !candidates.some(({ value }) => resemblesObject(value))) {
    if (!TEST_FILE.test(path)) options.notice?.(`${path}: skipped, as nothing in it has an apiVersion or a kind`);
    return [];
  }
  return candidates.map((candidate) => toDocument(candidate, options));
}

/** The Kubernetes objects in a YAML or JSON text. `name` stands for the file in sources and errors. */
export async function parseDocuments(text: string, name: string, options: ReadOptions = {}): Promise<SourceDocument[]> {
  return (await parseText(text, name, options)).map((candidate) => toDocument(candidate, options));
}

/** The API objects in a file that is most likely another tool's, and need not even be YAML or JSON. */
async function readToolFile(path: string, { notice }: ReadOptions): Promise<SourceDocument[]> {
  let text = "";
  let candidates: Candidate[] = [];
  try {
    text = await readText(path);
    if (MAY_HOLD_OBJECT.test(text)) candidates = await parseText(text, path, { notice });
  } catch (error) {
    if (!(error instanceof InputError) || LOOKS_LIKE_MANIFEST.test(text)) throw error;
    notice?.(`skipped ${error.message}`);
  }
  return candidates.flatMap((candidate) => {
    const { source, value } = candidate;
    if (!isRecord(value)) return resemblesObject(value) ? toDocument(candidate) : [];
    const { apiVersion, kind, metadata } = value;
    if (typeof apiVersion === "string" && apiVersion.startsWith("kustomize.config.k8s.io/")) return [];
    if (apiVersion && (metadata || kind === "AdmissionReview")) return toDocument(candidate);
    if (kind && (apiVersion ?? metadata))
      notice?.(`${source}: skipped, as it has no ${apiVersion ? "metadata" : "apiVersion"}`);
    return [];
  });
}

interface Candidate {
  source: string;
  value: Json;
  duplicates?: DuplicateKeys;
}

function parseText(text: string, name: string, { notice }: ReadOptions): Promise<Candidate[]> {
  return located(text, name, async (sourceAt) => {
    const withTemplate = templateSources(text, name);
    /** kubectl opens whatever has `items`, of any kind, and applies nothing else of it. */
    function open({ value, line, itemLines, duplicates }: ParsedValue): Candidate[] {
      const source = withTemplate?.(sourceAt(line), line) ?? sourceAt(line);
      if (!isRecord(value) || typeof value.kind !== "string") return [{ source, value }];
      const { apiVersion = null, kind, items } = value;
      const isNamedList = kind.endsWith("List");
      if (items == null)
        return kind === "List" || (isNamedList && items === null) ? [] : [{ source, value, duplicates }];
      if (!Array.isArray(items)) throw new ParseError("items: must be a list, as kubectl applies its entries", line);
      if (!isNamedList) notice?.(`${source}: this ${kind} has items, so kubectl applies those in its place`);

      // The API server leaves the type out of the items of a PodList and the like.
      const type = { apiVersion, kind: kind.replace(/List$/, "") };
      return items.flatMap((item, i) => {
        const typed = kind !== "List" && isRecord(item) && !item.apiVersion && !item.kind ? { ...item, ...type } : item;
        const own = duplicates?.flatMap((path) => (path[0] === "items" && path[1] === i ? [path.slice(2)] : []));
        return open({ value: typed, line: itemLines[i] ?? line, itemLines: [], duplicates: own });
      });
    }
    return (await parseValues(text)).filter(({ value }) => value !== null).flatMap(open);
  });
}

/** Like kubectl, it reads JSON as far as that goes, and gives the rest to the YAML parser. */
async function parseValues(text: string): Promise<ParsedValue[]> {
  const { values, end } = parseJsonStream(text);
  if (text.slice(end).trim() === "") return values;
  const start = end === 0 ? 0 : end + (/^[ \t\r]*\n?/.exec(text.slice(end))?.[0].length ?? 0);
  const linesBefore = countLines(withLineFeeds(text.slice(0, start)));
  const rest = (await import("./yaml-stream.js")).parseYamlStream(text.slice(start), "items", linesBefore);
  if (values.length > 1) throw new ParseError("after two JSON objects, kubectl takes only more JSON", linesBefore + 1);
  return [...values, ...rest];
}

/** A manifest that is wrapped in a list, or that a stray line has turned into text, must be an error, not be skipped. */
function resemblesObject(value: Json): boolean {
  if (Array.isArray(value)) return value.some((item) => isRecord(item) && "apiVersion" in item && "kind" in item);
  if (typeof value === "string") return value.includes("apiVersion");
  return isRecord(value) && ["apiVersion", "kind", "metadata"].some((field) => field in value);
}

function toDocument({ source, value, duplicates = [] }: Candidate, options: ReadOptions = {}): SourceDocument {
  return within(source, () => {
    if (!isRecord(value)) throw new FieldError("", "must be a Kubernetes object, with an apiVersion and a kind");
    for (const field of ["apiVersion", "kind"]) {
      if (typeof value[field] !== "string" || value[field] === "") throw new FieldError(field, "is required, as text");
    }
    checkObject(value, "", options.keepsMistypedValues);
    const object = value as SourceDocument["object"];
    if (duplicates.length === 0) return { source, object };
    const spell = (step: string | number): string => (typeof step === "number" ? `[${step}]` : `.${step}`);
    return {
      source,
      object,
      duplicateFields: [...new Set(duplicates.map((path) => path.map(spell).join("").slice(1)))],
    };
  });
}
