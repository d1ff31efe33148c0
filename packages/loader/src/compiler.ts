import { createRequire } from "node:module";
import type * as Esbuild from "esbuild";
import { hasModuleSyntax, type ModuleParts, splitModule } from "./module-syntax.js";
import { SourceError } from "./source-error.js";
import { onSourceLines } from "./source-lines.js";

export interface CompiledModule extends ModuleParts {
  /** False for CommonJS in JavaScript. */
  isStrict: boolean;
}

/** Output on one line and with no comments, which is what `onSourceLines` takes. */
const ONE_LINE: Esbuild.TransformOptions = {
  minifyWhitespace: true,
  legalComments: "none",
  // A file's extension says whether it is JSON, so `with` and `assert` are dropped.
  supported: { "template-literal": false, "import-assertions": false, "import-attributes": false },
  target: `node${process.versions.node}`,
  charset: "utf8",
  sourcemap: "external",
  sourcesContent: false,
  logLevel: "silent",
};

type Transform = [code: string, options: Esbuild.TransformOptions];

/** Yields what it wants of esbuild, so that one function serves `import`, which can wait, and `require`, which cannot. */
function* compiling(file: string, source: string): Generator<Transform, CompiledModule, Esbuild.TransformResult> {
  const isTypeScript = /\.[cm]?tsx?$/.test(file);
  const text = source.replace(/^#!/, "//");
  const isStrict = isTypeScript || file.endsWith(".mjs") || hasModuleSyntax(text);
  const isCommonJs = !isStrict || (isTypeScript && /^export\s*=/m.test(text));
  // With no export, esbuild would take a use of `module` for CommonJS, and wrap it.
  const stripped = yield [
    isCommonJs ? text : `${text}\n;export {};`,
    {
      ...ONE_LINE,
      loader: isTypeScript ? "ts" : "js",
      ...(isStrict && { format: isCommonJs ? "cjs" : "esm" }),
      tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    },
  ];
  const { bindings, ...parts } = splitModule(onSourceLines(stripped));
  if (Object.keys(bindings).length === 0) return { ...parts, isStrict };
  // An import is read from its module at each use, so that it follows an `export let`.
  return { ...parts, isStrict, body: onSourceLines(yield [parts.body, { ...ONE_LINE, define: bindings }]) };
}

/** Compiles TypeScript and JavaScript. esbuild's process lasts only while it is in use, so a server keeps no compiler. */
export class Compiler {
  #esbuild: typeof Esbuild | undefined;
  #users = 0;

  /** Keeps esbuild's process, if one is started, until `work` is done. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#users++;
    try {
      return await work();
    } finally {
      if (--this.#users === 0) {
        void this.#esbuild?.stop();
        this.#esbuild = undefined;
      }
    }
  }

  compile(file: string, source: string): Promise<CompiledModule> {
    return this.during(async () => {
      const esbuild = (this.#esbuild ??= ownEsbuild());
      const steps = compiling(file, source);
      let step = steps.next();
      while (!step.done) step = steps.next(await esbuild.transform(...step.value).catch(failureIn(file)));
      return step.value;
    });
  }

  compileSync(file: string, source: string): CompiledModule {
    const esbuild = this.#esbuild ?? ownEsbuild();
    const steps = compiling(file, source);
    try {
      let step = steps.next();
      while (!step.done) step = steps.next(esbuild.transformSync(...step.value));
      return step.value;
    } catch (error) {
      return failureIn(file)(error);
    }
  }
}

function failureIn(file: string): (cause: unknown) => never {
  return (cause) => {
    const [first] = (cause as Partial<Esbuild.TransformFailure>).errors ?? [];
    throw first?.location ? new SourceError(file, first.location.line, first.text) : cause;
  };
}

/**
 * A copy that nothing else uses, since stopping it ends all its builds. The variable has synchronous calls start a
 * process each, where esbuild would keep a thread and a process for good.
 */
function ownEsbuild(): typeof Esbuild {
  const load = createRequire(import.meta.url);
  const file = load.resolve("esbuild");
  const [shared, threads] = [load.cache[file], process.env.ESBUILD_WORKER_THREADS];
  delete load.cache[file];
  process.env.ESBUILD_WORKER_THREADS = "0";
  try {
    return load(file) as typeof Esbuild;
  } finally {
    if (threads === undefined) delete process.env.ESBUILD_WORKER_THREADS;
    else process.env.ESBUILD_WORKER_THREADS = threads;
    if (shared) load.cache[file] = shared;
    else delete load.cache[file];
  }
}
