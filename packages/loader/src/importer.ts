import { realpath } from "node:fs/promises";
import { createRequire } from "node:module";
import { InputError, messageOf } from "@pratique/core";
import { ActionCalls } from "./action-calls.js";
import { ModuleRegistry, type RegistryOptions } from "./module-registry.js";
import type { ModuleCode } from "./provider.js";
import { isOwn } from "./resolution.js";
import { remember } from "./snapshot.js";
import { SourceError } from "./source-error.js";

export type ImportOptions = Omit<RegistryOptions, "onCompiled">;

/** In compiled code, which has no comments, and reads an import from its module whatever it was renamed to. */
const CONSTRUCTS_PEPR_MODULE = /\bnew\s+([\w$]+\.\s*)?PeprModule\(/;
const FRAME = /^\s*at (?:async )?(?:.*? \()?(.+)(:\d+):\d+\)?$/;

/** Imports policy files, each once, and notes what their code would do if all of it ran. */
export class Importer {
  /** The user's own files whose code has `new PeprModule(`, whether or not that has run. */
  readonly peprModuleFiles = new Set<string>();
  /** Those in the user's own files. */
  readonly actionCalls = new ActionCalls();
  readonly #ownFiles = new Set<string>();
  readonly #realPaths = new Map<string, string>();
  readonly #registry: ModuleRegistry;

  constructor(private readonly options: ImportOptions) {
    this.#registry = new ModuleRegistry({
      ...options,
      onCompiled: (file, code) => {
        this.#ownFiles.add(file);
        if (CONSTRUCTS_PEPR_MODULE.test(code)) this.peprModuleFiles.add(file);
        this.actionCalls.findIn(file, code);
      },
    });
  }

  /** The imports that `work` makes share one compiler. */
  during<T>(work: () => Promise<T>): Promise<T> {
    return this.#registry.compiler.during(() => forgettingRequired(work, this.options.onImport));
  }

  async import(path: string): Promise<unknown> {
    const filename = await remember(this.options.snapshot, `realpath ${path}`, () => realpath(path));
    this.#realPaths.set(path, filename);
    try {
      return await this.#registry.load(filename);
    } catch (cause) {
      throw new InputError(describeFailure(path, filename, cause), { cause });
    }
  }

  /** The real paths of an imported file, and of the user's own files that it has imported. */
  filesOf(path: string): string[] {
    return this.#registry.filesOf(this.#realPaths.get(path) ?? path);
  }

  codeOf(path: string): ModuleCode[] {
    return this.#registry.codeOf(this.#realPaths.get(path) ?? path);
  }

  /** The user's own files among the callers, from the innermost. A line is written `:12`. */
  ownFrames(): { file: string; line: string }[] {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 50;
    const { stack = "" } = new Error();
    Error.stackTraceLimit = stackTraceLimit;
    return stack.split("\n").flatMap((frame) => {
      const [, file = "", line = ""] = FRAME.exec(frame) ?? [];
      if (this.#ownFiles.has(file)) return { file, line };
      // A folder's name can have a bracket too.
      const other = file.includes(")") ? [...this.#ownFiles].find((one) => frame.includes(`${one}:`)) : undefined;
      return other === undefined ? [] : { file: other, line };
    });
  }
}

/** Runs `load`, then makes Node forget the user's files that a `createRequire` of theirs has loaded meanwhile. */
async function forgettingRequired<T>(load: () => Promise<T>, onImport?: (file: string) => void): Promise<T> {
  const { cache } = createRequire(import.meta.url);
  const before = new Set(Object.keys(cache));
  try {
    return await load();
  } finally {
    for (const file of Object.keys(cache)) {
      if (before.has(file) || !isOwn(file) || file.endsWith(".node")) continue;
      onImport?.(file);
      delete cache[file];
    }
  }
}

function describeFailure(path: string, filename: string, error: unknown): string {
  if (error instanceof SourceError && error.file === filename) return `${path}:${error.line}: ${error.reason}`;
  if (error instanceof InputError && error.message.startsWith(`${filename}: `))
    return path + error.message.slice(filename.length);
  const trace = error instanceof Error && !(error instanceof SourceError) ? (error.stack ?? "") : "";
  // All of a file's imports are awaited on its first line, wherever they are written.
  const frame = trace.split("\n").find((one) => one.includes(`${filename}:`) && !/at async .*:1:\d+\)?$/.test(one));
  const line = /^\d+/.exec(frame?.split(`${filename}:`)[1] ?? "")?.[0];
  const [reason = ""] = messageOf(error).split("\nRequire stack:");
  return `${path}${line ? `:${line}` : ""}: ${reason.replace(/\s+/g, " ").trim()}`;
}
