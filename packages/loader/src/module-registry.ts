import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import { messageOf } from "@pratique/core";
import { type CompiledModule, Compiler } from "./compiler.js";
import { readText } from "./files.js";
import { defineGetter, type Namespace, namespaceOf, reexport } from "./namespaces.js";
import { lineFinder } from "./parsed-value.js";
import { dependsOnAny, type ModuleCode, type Provided, PROVIDER } from "./provider.js";
import { isOwn, resolveFile } from "./resolution.js";
import { remember, rememberSync, type Snapshot } from "./snapshot.js";
import { SourceError } from "./source-error.js";

export interface RegistryOptions {
  /** What modules can import by name with nothing installed. A name is read only if one imports it. */
  provided: Provided;
  snapshot?: Snapshot;
  /** Hears of each file outside node_modules before it is read. */
  onImport?: (file: string) => void;
  /** Gets the code of each such file before it runs. It has no comments, and keeps the file's lines. */
  onCompiled?: (file: string, code: string) => void;
}

interface Module {
  filename: string;
  exports: unknown;
  /** It has `export` statements, so `exports` is its namespace. */
  isNamespace?: boolean;
  evaluated?: Promise<void>;
  compiled?: CompiledModule;
  /** What its `import` statements have given, by specifier. */
  imported: Map<string, Namespace>;
  dependencies: Set<Module>;
  /** The imports that it is waiting for now. */
  waitsFor: Set<Module>;
}

/** Why Node may refuse a library that a bundler takes: it imports a provided name or TypeScript, or leaves extensions out. */
const NEEDS_COMPILING =
  /^(ERR_)?MODULE_NOT_FOUND$|^ERR_(UNSUPPORTED_DIR_IMPORT|UNKNOWN_FILE_EXTENSION|IMPORT_A\w+_MISSING|UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING)$/;

const nodeRequire = createRequire(import.meta.url);

/**
 * Evaluates the user's own files, each once, and leaves libraries to Node. Node would never read a file again, nor free
 * it; another registry evaluates it afresh.
 */
export class ModuleRegistry {
  readonly compiler = new Compiler();
  readonly #modules = new Map<string, Module>();
  readonly #namespaces = new Map<string, Namespace>();

  constructor(private readonly options: RegistryOptions) {}

  /** The exports of the file with this real path. */
  async load(file: string): Promise<unknown> {
    return (await this.#importFile(file)).exports;
  }

  /** The file, and the user's own that it has imported, directly or not. */
  filesOf(file: string): string[] {
    return this.#reachedFrom(file).flatMap(({ filename }) => (isOwn(filename) ? filename : []));
  }

  /** The code of the file, and of all that it has imported but for what Node has loaded. */
  codeOf(file: string): ModuleCode[] {
    return this.#reachedFrom(file).flatMap(({ filename, compiled, imported }) => {
      if (!compiled) return [];
      const imports = compiled.imports.map(
        ({ variable, specifier }) => [variable, { specifier, namespace: imported.get(specifier) ?? {} }] as const,
      );
      return { path: filename, code: compiled.body, imports: new Map(imports) };
    });
  }

  #reachedFrom(file: string): Module[] {
    const found = new Set([this.#modules.get(file)]);
    for (const module of found) module?.dependencies.forEach((one) => found.add(one));
    return [...found].filter((module) => module !== undefined);
  }

  async #import(specifier: string, parent: Module, line?: number): Promise<Namespace> {
    if (this.#isGiven(specifier)) return this.#givenNamespace(specifier);
    const file = this.#resolve(specifier, parent, "import", line);
    if (this.#isNodes(file)) {
      try {
        if (/\.(json|node)$/.test(file)) return namespaceOf(nodeRequire(file));
        const namespace = (await import(pathToFileURL(file).href)) as Namespace;
        // Node finds only some of the names that CommonJS exports.
        const required: unknown = nodeRequire.cache[file]?.exports;
        return required !== undefined && required === namespace.default ? namespaceOf(required) : namespace;
      } catch (error) {
        if (!needsCompiling(error)) throw error;
      }
    }
    return namespaceOfModule(await this.#importFile(file, parent));
  }

  #require(specifier: string, parent: Module, line?: number): Module | { exports: unknown; isNamespace?: false } {
    if (this.#isGiven(specifier)) return { exports: this.#given(specifier) };
    const file = this.#resolve(specifier, parent, "require", line);
    if (this.#isNodes(file)) {
      try {
        return { exports: nodeRequire(file) as unknown };
      } catch (error) {
        if (!needsCompiling(error)) throw error;
      }
    }
    return this.#requireFile(file, parent);
  }

  async #importFile(file: string, parent?: Module): Promise<Module> {
    if (file.endsWith(".json")) return this.#requireFile(file, parent);
    let module = this.#modules.get(file);
    if (!module) {
      const added = (module = this.#add(file));
      const compile = async (): Promise<CompiledModule> => this.compiler.compile(file, await readText(file));
      module.evaluated = remember(this.options.snapshot, `module ${file}`, compile).then((compiled) =>
        this.#evaluate(added, compiled, "async"),
      );
    }
    parent?.dependencies.add(module);
    // In a cycle, the importer goes on with what has been exported so far.
    if (parent && isWaitingFor(module, parent)) return module;
    parent?.waitsFor.add(module);
    try {
      await module.evaluated;
    } finally {
      parent?.waitsFor.delete(module);
    }
    return module;
  }

  #requireFile(file: string, parent?: Module): Module {
    let module = this.#modules.get(file);
    if (!module) {
      module = this.#add(file);
      const { snapshot } = this.options;
      const read = (): string => new TextDecoder().decode(readFileSync(file));
      try {
        if (file.endsWith(".json")) module.exports = parseJsonFile(file, rememberSync(snapshot, `text ${file}`, read));
        else {
          const compiled = rememberSync(snapshot, `module ${file}`, () => this.compiler.compileSync(file, read()));
          void this.#evaluate(module, compiled, "sync");
        }
      } catch (error) {
        this.#modules.delete(file);
        throw error;
      }
    }
    parent?.dependencies.add(module);
    return module;
  }

  #add(filename: string): Module {
    if (isOwn(filename)) this.options.onImport?.(filename);
    const module: Module = { filename, exports: {}, imported: new Map(), dependencies: new Set(), waitsFor: new Set() };
    this.#modules.set(filename, module);
    return module;
  }

  #evaluate(module: Module, compiled: CompiledModule, mode: "async" | "sync"): Promise<void> | undefined {
    const { filename } = module;
    if (isOwn(filename)) this.options.onCompiled?.(filename, compiled.body);
    module.compiled = compiled;
    const exports = module.exports as object;
    module.isNamespace = compiled.exports.length > 0 || compiled.imports.some(({ isReexported }) => isReexported);
    if (module.isNamespace) Object.defineProperty(exports, "__esModule", { value: true });

    const resolve = (specifier: string, condition: "import" | "require"): string =>
      this.#isGiven(specifier) ? specifier : this.#resolve(specifier, module, condition);
    const require = Object.assign((specifier: string) => this.#require(specifier, module).exports, {
      resolve: (specifier: string) => resolve(specifier, "require"),
      cache: nodeRequire.cache,
    });
    const linker = {
      export: (name: string, get: () => unknown) => defineGetter(exports, name, get),
      reexport: (from: Namespace) => reexport(from, exports),
      import: (specifier: string, line: number) => {
        const note = (namespace: Namespace): Namespace => {
          module.imported.set(specifier, namespace);
          return namespace;
        };
        return mode === "async"
          ? this.#import(specifier, module, line).then(note)
          : note(namespaceOfModule(this.#require(specifier, module, line)));
      },
      importLater: async (specifier: unknown) => this.compiler.during(() => this.#import(String(specifier), module)),
      meta: {
        url: pathToFileURL(filename).href,
        filename,
        dirname: dirname(filename),
        env: process.env,
        resolve: (specifier: string) =>
          this.#isGiven(specifier) ? specifier : pathToFileURL(resolve(specifier, "import")).href,
      },
    };
    const run = functionOf(filename, compiled, mode);
    return run(exports, require, module, filename, dirname(filename), linker).call(exports);
  }

  #resolve(specifier: string, { filename }: Module, condition: "import" | "require", line?: number): string {
    const key = `${condition} ${JSON.stringify([specifier, filename])}`;
    const file = rememberSync(this.options.snapshot, key, () => resolveFile(specifier, filename, condition));
    if (file !== undefined) return file;
    const reason = `Cannot find module '${specifier}'`;
    const error = line === undefined ? new Error(reason) : new SourceError(filename, line, reason);
    throw Object.assign(error, { code: condition === "import" ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND" });
  }

  #isNodes(file: string): boolean {
    if (file.endsWith(".node")) return true;
    if (isOwn(file) || /\.[cm]?ts$/.test(file) || this.#modules.has(file)) return false;
    const { provided, snapshot } = this.options;
    const { replaces } = provided[PROVIDER] ?? {};
    return !replaces || !rememberSync(snapshot, `dependent ${file}`, () => dependsOnAny(file, replaces));
  }

  #isGiven(specifier: string): boolean {
    return Object.hasOwn(this.options.provided, specifier) || isBuiltin(specifier);
  }

  #given(specifier: string): unknown {
    const { provided } = this.options;
    return Object.hasOwn(provided, specifier) ? provided[specifier] : nodeRequire(specifier);
  }

  #givenNamespace(specifier: string): Namespace {
    const namespace = this.#namespaces.get(specifier) ?? namespaceOf(this.#given(specifier));
    this.#namespaces.set(specifier, namespace);
    return namespace;
  }
}

type ModuleFunction = (...scope: unknown[]) => () => Promise<void> | undefined;

/** All that comes before the body is on its first line. The inner function lets a module declare a `require` of its own. */
function functionOf(filename: string, compiled: CompiledModule, mode: "async" | "sync"): ModuleFunction {
  const [async, wait] = mode === "async" ? ["async ", "await "] : ["", ""];
  const head = [
    compiled.isStrict ? '"use strict";' : "",
    ...compiled.exports.map(([name, value]) => `__module.export(${JSON.stringify(name)},()=>${value});`),
    ...compiled.imports.map(
      ({ variable, specifier, line, isReexported }) =>
        `const ${variable}=${wait}__module.import(${JSON.stringify(specifier)},${line});` +
        (isReexported ? `__module.reexport(${variable});` : ""),
    ),
  ].join("");
  const code = `(exports,require,module,__filename,__dirname,__module)=>${async}function(){${head}${compiled.body}\n}`;
  try {
    return runInThisContext(code, { filename }) as ModuleFunction;
  } catch (cause) {
    if (mode === "async" || !messageOf(cause).includes("await")) throw cause;
    throw new Error(`${filename} has an await at its top level, so it must be imported, not required`, { cause });
  }
}

function namespaceOfModule({ exports, isNamespace }: { exports: unknown; isNamespace?: boolean }): Namespace {
  return isNamespace ? (exports as Namespace) : namespaceOf(exports);
}

function isWaitingFor(module: Module, other: Module): boolean {
  return module === other || [...module.waitsFor].some((next) => isWaitingFor(next, other));
}

function needsCompiling(error: unknown): boolean {
  return error instanceof Error && NEEDS_COMPILING.test((error as NodeJS.ErrnoException).code ?? "");
}

function parseJsonFile(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [, position = text.length] = /position (\d+)/.exec(messageOf(error)) ?? [];
    throw new SourceError(file, lineFinder(text)(Number(position)), messageOf(error));
  }
}
