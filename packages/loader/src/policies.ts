import { realpath } from "node:fs/promises";
import { type DocumentFormat, InputError, type Plugin, type PluginSettings, type SourceDocument } from "@pratique/core";
import { isDocumentFile, type ReadOptions, readDocumentFile } from "./documents.js";
import type { Variables } from "./environment.js";
import { findFiles, type FoundFile } from "./files.js";
import type { LoadedModule, ModulePlugins } from "./module-plugins.js";
import { isModule, isPolicyModule } from "./modules.js";
import { checkSkippedFiles } from "./skipped-files.js";
import { remember } from "./snapshot.js";

export interface LoadOptions extends ReadOptions, PluginSettings {
  /** The kinds of document that can be loaded. Any other is an error. */
  formats?: readonly DocumentFormat[];
  /** What modules can import by name with nothing installed beside them. Called only if there is a module, and a name is read only if one imports it. */
  provide?: () => Promise<Record<string, unknown>>;
  /** Hears of each file outside node_modules that a module imports. */
  onImport?: (file: string) => void;
}

export interface LoadedPolicies {
  /** Those of the documents, in the order of the formats, then those of the modules. */
  plugins: Plugin[];
  documents: SourceDocument[];
  /** Where the plugins of modules come from. */
  modules?: LoadedModule[];
  /** What the modules' settings put in `process.env` while their plugins run. */
  env?: Variables;
}

/** Loads the policies in files and folders. Throws an `InputError` unless every one of them loads. */
export async function loadPolicies(paths: readonly string[], options: LoadOptions = {}): Promise<LoadedPolicies> {
  const { snapshot } = options;
  const files = await remember(snapshot, `policies ${JSON.stringify(paths)}`, () => findPolicyFiles(paths, options));
  const read = new Map<string, SourceDocument[]>();
  for (const file of files) if (!isModule(file.path)) read.set(file.path, await readPolicyDocuments(file, options));
  const documents = [...read.values()].flat();

  const fromDocuments = await compileDocuments(documents, options);
  const moduleFiles = files.filter(({ path }) => isModule(path));
  const imported = new Set<string>();
  const onImport = (file: string): void => {
    imported.add(file);
    options.onImport?.(file);
  };
  const { modules, env, withPolicies } = await loadModules(moduleFiles, { ...options, onImport });
  await remember(snapshot, `checked ${JSON.stringify(paths)}`, async () => {
    await checkSkippedFiles(paths, imported, options.notice);
    const withDocuments = [...read.keys()].filter((path) => read.get(path)?.length);
    await requirePolicyInEach(paths, [...withDocuments, ...withPolicies]);
  });
  return { plugins: [...fromDocuments, ...modules.flatMap(({ plugins }) => plugins)], documents, modules, env };
}

/** Kyverno's users keep tests beside each policy, with parts and variants of it. */
const TEST_FOLDER = /[\\/]\.(chainsaw|kyverno)-test[^\\/]*[\\/]/;

/** A file that is reached twice, by its name and through its folder, is still one set of policies. */
export async function findPolicyFiles(paths: readonly string[], { notice }: ReadOptions = {}): Promise<FoundFile[]> {
  const byRealPath = new Map<string, FoundFile>();
  const files = await findFiles(paths, isPolicyFile, notice);
  const isTest = ({ hidden, path }: FoundFile): boolean => !!hidden && TEST_FOLDER.test(`/${path}`);
  // One notice for all, since a library has hundreds of these folders.
  const test = files.find(isTest);
  if (test)
    notice?.(`${test.path}: skipped, as is all in .kyverno-test and .chainsaw-test; name a file to have it read`);
  for (const file of files.filter((one) => !isTest(one))) {
    const real = await realPathOf(file.path);
    if (!byRealPath.has(real)) byRealPath.set(real, file);
  }
  return [...byRealPath.values()];
}

/** Hidden folders mostly hold other tools' objects, which are no error there. */
export async function readPolicyDocuments(file: FoundFile, options: LoadOptions): Promise<SourceDocument[]> {
  const { formats = [], notice } = options;
  return (await readDocumentFile(file, options)).filter(({ source, object }) => {
    if (!file.hidden || formats.some((format) => format.accepts(object))) return true;
    notice?.(`${source}: skipped, as ${object.kind} (${object.apiVersion}) is not a kind of policy that can be loaded`);
    return false;
  });
}

export const isPolicyFile = (name: string): boolean => isDocumentFile(name) || isPolicyModule(name);

const realPathOf = (path: string): Promise<string> => realpath(path).catch(() => path);

async function requirePolicyInEach(paths: readonly string[], withPolicies: string[]): Promise<void> {
  if (withPolicies.length === 0) throw new InputError(`found no policy in ${paths.join(", ")}`);
  if (paths.length === 1) return;
  const real = new Set(await Promise.all(withPolicies.map(realPathOf)));
  for (const path of paths) {
    const own = await Promise.all((await findFiles([path], isPolicyFile)).map((file) => realPathOf(file.path)));
    if (!own.some((file) => real.has(file))) throw new InputError(`found no policy in ${path}`);
  }
}

async function compileDocuments(documents: SourceDocument[], options: LoadOptions): Promise<Plugin[]> {
  const { formats = [], notice = () => undefined } = options;
  const stray = documents.find(({ object }) => !formats.some((format) => format.accepts(object)));
  if (stray) {
    const { apiVersion, kind } = stray.object;
    throw new InputError(`${stray.source}: ${kind} (${apiVersion}) is not a kind of policy that can be loaded`);
  }
  const plugins: Plugin[] = [];
  for (const format of formats) {
    const own = documents.filter(({ object }) => format.accepts(object));
    if (own.length > 0) plugins.push(...(await format.compile(own, { allDocuments: documents, notice })));
  }
  return plugins;
}

async function loadModules(files: FoundFile[], options: LoadOptions): Promise<ModulePlugins> {
  if (files.length === 0) return { modules: [], env: {}, withPolicies: [] };
  const { importPlugins } = await import("./module-plugins.js");
  return importPlugins(files, { ...options, provided: (await options.provide?.()) ?? {} });
}
