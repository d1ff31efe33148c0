import { realpath } from "node:fs/promises";
import { InputError, isRecord, messageOf, type Plugin, type PluginSource } from "@pratique/core";
import { readText } from "./files.js";
import { forgettingRequired, ownModuleCache } from "./own-modules.js";

const MODULE_FILE = /\.[cm]?[jt]s$/;
const NOT_A_POLICY = /\.(d|test|spec|config)\.[cm]?[jt]s$/;

export const isModule = (name: string): boolean => MODULE_FILE.test(name);
export const isPolicyModule = (name: string): boolean => isModule(name) && !NOT_A_POLICY.test(name);

/** Most likely a tool's settings, which must not be run. It could be a policy, so the user is told. */
export const isConfigModule = (name: string): boolean => /\.config\.[cm]?[jt]s$/.test(name);

export type ImportModule = (path: string) => Promise<unknown>;

/**
 * Imports TypeScript and JavaScript files, in which the names of `provided` resolve with nothing installed.
 * One importer evaluates each file once. Another evaluates it afresh.
 */
export async function createImporter(
  provided: Record<string, unknown>,
  onImport?: (file: string) => void,
): Promise<ImportModule> {
  // This entry holds the compiler, so that it can be bundled.
  const { createJiti } = await import("jiti/static");
  const jiti = createJiti(import.meta.url, {
    virtualModules: provided,
    fsCache: false,
    moduleCache: false,
    sourceMaps: false,
  });
  const importModule: ImportModule = async (path) => {
    const filename = await realpath(path);
    const known = cache[filename];
    if (known) return known.exports as unknown;
    const source = await readText(path);
    try {
      return await jiti.evalModule(source, { filename, async: true, forceTranspile: true, cache });
    } catch (cause) {
      throw new InputError(describeFailure(path, filename, cause), { cause });
    }
  };
  const cache = ownModuleCache(provided, importModule, onImport);
  return (path) => forgettingRequired(() => importModule(path), onImport);
}

function describeFailure(path: string, filename: string, error: unknown): string {
  const trace = error instanceof Error ? `${error.message}\n${error.stack ?? ""}` : "";
  const line = /^:(\d+)/.exec(trace.split(filename).find((part, i) => i > 0 && /^:\d/.test(part)) ?? "")?.[1];
  const [reason = ""] = messageOf(error).split("\nRequire stack:");
  return `${path}${line ? `:${line}` : ""}: ${reason.replace(/\s+/g, " ").trim()}`;
}

/** The capabilities and plugins that a module exports, alone or in a list. */
export function policyExports(exported: unknown): (Plugin | PluginSource)[] {
  const values: unknown[] = isPolicyExport(exported) ? [exported] : Object.values(exported ?? {});
  return values.flat().filter(isPolicyExport);
}

/** By shape, since a module can have its own copy of the classes. */
function isPolicyExport(value: unknown): value is Plugin | PluginSource {
  if (!isRecord(value)) return false;
  return (
    typeof value.toPlugins === "function" ||
    ["mutators", "validators", "controllers"].some((key) => key in value) ||
    (typeof value.name === "string" && typeof value.start === "function")
  );
}
