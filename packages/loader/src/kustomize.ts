import { basename, dirname, relative, resolve } from "node:path";
import { InputError, isRecord, type JsonObject, listOf, recordOf, type SourceDocument } from "@pratique/core";
import { type FoundFile, KUSTOMIZATION_FILE, readText } from "./files.js";
import { APPLIED_FIELDS, withCommonFields } from "./kustomize-fields.js";
import { type Patch, withPatch } from "./kustomize-patches.js";
import { located } from "./parsed-value.js";
import { renderAdvice } from "./render-advice.js";
import { parseYamlStream } from "./yaml-stream.js";

interface Kustomization {
  folder: string;
  text: string;
  spec: JsonObject;
  /** Absolute paths, of files and of folders. */
  resources: string[];
  components: string[];
  patches: Patch[];
  /** Those of what is no object of its own: patches, generators' data and settings. */
  inputs: Set<string>;
  skipped: string[];
}

export interface Kustomized {
  files: FoundFile[];
  /** A file's documents, with the patches and common fields of its kustomization, and of the first overlay on that. */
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
        ? `skipped ${skipped.join(", ")}, which Kustomize only uses to build other objects`
        : "this kustomization is not rendered";
    const advice =
      spec.kind === "Component"
        ? "render a kustomization that uses this component into `pratique check -`"
        : renderAdvice("kubectl kustomize", folder);
    notice?.(`${folder}: ${what}; ${advice}`);
  }

  /** From the kustomization that lists a path, out to the one that nothing builds on. */
  function layersOver(path: string): Set<Kustomization> {
    const layers = new Set<Kustomization>();
    for (
      let [one] = byResource.get(path) ?? [];
      one && !layers.has(one);
      [one] = byResource.get(resolve(one.folder)) ?? []
    ) {
      for (const component of one.components.flatMap((folder) => byFolder.get(folder) ?? [])) layers.add(component);
      layers.add(one);
    }
    return layers;
  }
  return {
    files: kept,
    finish({ path, inFolder }, documents) {
      const layers = inFolder ? [...layersOver(resolve(path))] : [];
      if (layers.length === 0) return documents;
      return documents
        .filter(
          ({ object }) => (object.metadata?.annotations?.["config.kubernetes.io/local-config"] ?? "false") === "false",
        )
        .map((document) => ({ ...document, object: layers.reduce(withLayer, document.object) }));
    },
  };
}

function withLayer(object: SourceDocument["object"], { patches, spec }: Kustomization): SourceDocument["object"] {
  return withCommonFields(patches.reduce(withPatch, object), spec);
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
    const resources = absolute([...listOf(spec.resources), ...listOf(spec.bases)]);
    const components = absolute([...listOf(spec.components)]);
    const patches = await readPatches(spec, folder);
    return {
      folder,
      text,
      spec,
      resources,
      components,
      patches,
      inputs: new Set(absolute(inputsOf(spec))),
      skipped: [],
    };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function readPatches(spec: JsonObject, folder: string): Promise<Patch[]> {
  const patches: Patch[] = [];
  for (const entry of ["patchesStrategicMerge", "patches", "patchesJson6902"].flatMap((field) => listOf(spec[field]))) {
    const given = typeof entry === "string" ? { [entry.includes("\n") ? "patch" : "path"]: entry } : recordOf(entry);
    const { path, patch, target } = given;
    try {
      const text = typeof path === "string" ? await readText(resolve(folder, path)) : patch;
      const values = typeof text === "string" ? await located(text, folder, () => parseYamlStream(text)) : [];
      for (const { value } of values) patches.push({ body: value, ...(isRecord(target) && { target }) });
    } catch (error) {
      // The notice names it as skipped, and Kustomize will tell what is wrong with it.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return patches;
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
