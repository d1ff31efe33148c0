import { realpath } from "node:fs/promises";
import {
  checkPlugin,
  collectDeclared,
  type DocumentFormat,
  InputError,
  type Plugin,
  type PluginSettings,
  type PluginSource,
  type SourceDocument,
  within,
} from "@pratique/core";
import { isDocumentFile, type ReadOptions, readDocumentFile } from "./documents.js";
import { findFiles, type FoundFile } from "./files.js";
import { isConfigModule, isModule, isPolicyModule, policyExports } from "./modules.js";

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
}

/** Loads the policies in files and folders. Throws an `InputError` unless every one of them loads. */
export async function loadPolicies(paths: readonly string[], options: LoadOptions = {}): Promise<LoadedPolicies> {
  const files = await findPolicyFiles(paths, options);
  const read: SourceDocument[][] = [];
  for (const file of files) if (!isModule(file.path)) read.push(await readDocumentFile(file, options));
  const documents = read.flat();

  const fromDocuments = await compileDocuments(documents, options);
  const fromModules = await importPlugins(
    files.filter(({ path }) => isModule(path)),
    options,
  );
  if (documents.length === 0 && fromModules.length === 0)
    throw new InputError(`found no policy in ${paths.join(", ")}`);
  return { plugins: [...fromDocuments, ...fromModules], documents };
}

/** A file that is reached twice, by its name and through its folder, is still one set of policies. */
export async function findPolicyFiles(paths: readonly string[], { notice }: ReadOptions = {}): Promise<FoundFile[]> {
  const files = await findFiles(paths, (name) => isDocumentFile(name) || isPolicyModule(name) || isConfigModule(name));
  const byRealPath = new Map<string, FoundFile>();
  for (const file of files) {
    if (file.inFolder && isConfigModule(file.path)) {
      notice?.(`${file.path}: skipped, as its name is that of a tool's settings; rename it if it is a policy`);
      continue;
    }
    const real = await realpath(file.path).catch(() => file.path);
    if (!byRealPath.has(real)) byRealPath.set(real, file);
  }
  return [...byRealPath.values()];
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

async function importPlugins(files: FoundFile[], options: LoadOptions): Promise<Plugin[]> {
  if (files.length === 0) return [];
  const { createImporter } = await import("./importer.js");
  const importModule = await createImporter((await options.provide?.()) ?? {}, options.onImport);
  // By identity, so that what one file exports and another exports again loads once.
  const origins = new Map<Plugin | PluginSource, string>();
  for (const { path, inFolder } of files) {
    const [module, declared] = await collectDeclared(() => importModule(path));
    const exported = [...policyExports(module), ...declared];
    for (const one of exported) if (!origins.has(one)) origins.set(one, path);
    if (exported.length > 0) continue;
    if (!inFolder) throw new InputError(`${path}: exports no capability or plugin; is an \`export\` missing?`);
    options.notice?.(`${path}: exports no capability or plugin`);
  }

  for (const source of [...origins.keys()])
    if ("toPlugins" in source) source.parts?.forEach((part) => origins.delete(part));

  const { onError, reconcileStrategy } = options;
  const pathsByName = new Map<string, string>();
  return [...origins].flatMap(([exported, path]) =>
    within(path, () => {
      const plugins = "toPlugins" in exported ? exported.toPlugins({ onError, reconcileStrategy }) : [exported];
      for (const plugin of plugins) {
        checkPlugin(plugin);
        const other = pathsByName.get(plugin.name);
        if (other) throw new InputError(`the name "${plugin.name}" is taken already in ${other}`);
        pathsByName.set(plugin.name, path);
      }
      return plugins;
    }),
  );
}
