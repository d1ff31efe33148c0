import { realpath } from "node:fs/promises";
import { createRequire } from "node:module";
import { InputError, messageOf } from "@pratique/core";
import type * as Jiti from "jiti";
import { compile, prepareCompiler } from "./compiler.js";
import { readText } from "./files.js";
import { forgettingRequired, ownModuleCache } from "./own-modules.js";

export type ImportModule = (path: string) => Promise<unknown>;

/**
 * Imports TypeScript and JavaScript files, in which the names of `provided` resolve with nothing installed.
 * One importer evaluates each file once. Another evaluates it afresh.
 */
export async function createImporter(
  provided: Record<string, unknown>,
  onImport?: (file: string) => void,
): Promise<ImportModule> {
  await prepareCompiler();
  // An import would first have Node scan the whole library for its exports.
  const { createJiti } = createRequire(import.meta.url)("jiti") as typeof Jiti;
  const jiti = createJiti(import.meta.url, {
    transform: compile,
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
