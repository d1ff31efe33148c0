import { basename, dirname, relative, resolve } from "node:path";
import { InputError, isRecord, type JsonObject, listOf, recordOf, type SourceDocument } from "@pratique/core";
import { type FoundFile, KUSTOMIZATION_FILE, readText } from "./files.js";
import { APPLIED_FIELDS, withCommonFields } from "./kustomize-fields.js";
import { located } from "./parsed-value.js";
import { renderAdvice } from "./render-advice.js";
import { parseYamlStream } from "./yaml-stream.js";

interface Kustomization {
  folder: string;
  text: string;
  spec: JsonObject;
  /** Absolute paths, of files and of folders. */
  resources: string[];
  /** Those of what is no object of its own: patches, generators' data and settings. */
  inputs: Set<string>;
  skipped: string[];
}

export interface Kustomized {
  files: FoundFile[];
  /** A file's documents, with what its kustomization sets on all its resources. */
  finish(file: FoundFile, documents: SourceDocument[]): SourceDocument[];
}

const CHANGES_NOTHING = ["apiVersion", "kind", "metadata", "resources", "sortOptions", "buildMetadata"];

/** Leaves out the files that kustomizations only merge into others, with a notice wherever rendering would differ. */
export async function readKustomizations(
  files: readonly FoundFile[],
  notice?: (message: string) => void,
): Promise<Kustomized> {
  const all: Kustomization[] = [];
  for (const { path, inFolder } of files) {
    const one = inFolder && KUSTOMIZATION_FILE.test(basename(path)) && (await readKustomization(path));
    if (one) all.push(one);
  }
  const byResource = groupBy(all, ({ resources }) => resources);
  const byInput = groupBy(all, ({ inputs }) => inputs);
  const byFolder = groupBy(all, ({ folder }) => [resolve(folder)]);

  const kept = files.filter((file) => {
    const path = resolve(file.path);
    if (!file.inFolder || KUSTOMIZATION_FILE.test(basename(path))) return true;
    if (byResource.has(path) && !byInput.has(dirname(path))) return true;
    const users = byInput.get(path) ?? byInput.get(dirname(path));
    // A patch that is not in use is often only commented out.
    const nearest = byFolder.get(dirname(path)) ?? byFolder.get(resolve(path, "../.."));
    const isUnusedPatch = ({ folder, text }: Kustomization): boolean =>
      /patch/i.test(relative(folder, path)) || text.includes(relative(folder, path));
    const owners = users ?? nearest?.filter(isUnusedPatch) ?? [];
    for (const { folder, skipped } of owners) skipped.push(relative(folder, path));
    return owners.length === 0;
  });

  const read = new Set(kept.map(({ path }) => resolve(path)));
  for (const { folder, spec, resources, skipped } of all) {
    const isPlain = Object.keys(spec).every((key) => [...CHANGES_NOTHING, ...APPLIED_FIELDS].includes(key));
    if (isPlain && skipped.length === 0 && resources.every((path) => read.has(path))) continue;
    const what =
      skipped.length > 0
        ? `skipped ${skipped.join(", ")}, which only Kustomize can apply`
        : "this kustomization is not rendered";
    const advice =
      spec.kind === "Component"
        ? "render a kustomization that uses this component into `pratique check -`"
        : renderAdvice("kubectl kustomize", folder);
    notice?.(`${folder}: ${what}; ${advice}`);
  }
  return {
    files: kept,
    finish({ path, inFolder }, documents) {
      const [owner] = (inFolder && byResource.get(resolve(path))) || [];
      if (!owner) return documents;
      return documents
        .filter(
          ({ object }) => (object.metadata?.annotations?.["config.kubernetes.io/local-config"] ?? "false") === "false",
        )
        .map((document) => ({ ...document, object: withCommonFields(document.object, owner.spec) }));
    },
  };
}

/** Undefined for anything else of that name, such as Flux's Kustomization. The reader of documents reports a broken one. */
async function readKustomization(path: string): Promise<Kustomization | undefined> {
  try {
    const text = await readText(path);
    const spec = (await located(text, path, () => parseYamlStream(text))).find(({ value }) => value !== null)?.value;
    if (!isRecord(spec)) return undefined;
    const { apiVersion = "kustomize.config.k8s.io/" } = spec;
    if (typeof apiVersion !== "string" || !apiVersion.startsWith("kustomize.config.k8s.io/")) return undefined;
    const folder = dirname(path);
    const absolute = (names: unknown[]): string[] =>
      names.flatMap((name) => (typeof name === "string" ? resolve(folder, name) : []));
    const resources = absolute(listOf(spec.resources));
    return { folder, text, spec, resources, inputs: new Set(absolute(inputsOf(spec))), skipped: [] };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function inputsOf(spec: JsonObject): unknown[] {
  const entries = (...fields: string[]): unknown[] => fields.flatMap((field) => listOf(spec[field]));
  const members = (list: unknown[], ...names: string[]): unknown[] =>
    list.flatMap((entry) => names.flatMap((name) => recordOf(entry)[name]));
  const patches = entries("patches", "patchesStrategicMerge", "patchesJson6902", "replacements");
  const data = members(entries("configMapGenerator", "secretGenerator"), "files", "envs");
  return [
    ...patches,
    ...members([...patches, spec.openapi], "path"),
    ...entries("transformers", "generators", "validators", "configurations", "crds"),
    ...members(entries("helmCharts"), "valuesFile", "additionalValuesFiles"),
    // A generator's file can be written KEY=PATH.
    ...data.map((file) => (typeof file === "string" ? file.slice(file.indexOf("=") + 1) : file)),
  ];
}

function groupBy<T>(items: readonly T[], keysOf: (item: T) => Iterable<string>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) for (const key of keysOf(item)) groups.set(key, [...(groups.get(key) ?? []), item]);
  return groups;
}
