import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { collectDeclared, InputError, messageOf, type Plugin, type PluginSource } from "@pratique/core";
import { BackgroundWork } from "./background-work.js";
import type { FoundFile } from "./files.js";
import { Importer, type ImportOptions } from "./importer.js";
import { bundledNames, policyExports } from "./modules.js";
import type { ModuleCode } from "./provider.js";

export interface EvaluatedModule extends FoundFile {
  /** What it exports, and what it declares. */
  policies: (Plugin | PluginSource)[];
  isBundle: boolean;
  /** The real paths of the file, and of the user's own files that it imports. */
  imports: string[];
  code: ModuleCode[];
}

export interface Evaluation {
  modules: EvaluatedModule[];
  notices: string[];
}

/** How long work that a module has not awaited may take to construct its PeprModule, and to add anything else. */
const PEPR_MODULE_MS = 30_000;
const BACKGROUND_MS = 2000;
const POLL_MS = 5;

/** Runs policy modules, and waits for what they declare late. Throws an `InputError` if a capability would be lost. */
export async function evaluateModules(files: readonly FoundFile[], options: ImportOptions): Promise<Evaluation> {
  return new ModuleRun(new Importer(options)).evaluate(files);
}

interface Origin {
  /** The policy file that was being loaded. */
  path: string;
  /** The user's files on the stack, with their lines, from the innermost. */
  frames: { file: string; line: string }[];
}

class ModuleRun {
  readonly #work = new BackgroundWork();
  readonly #exports = new Map<FoundFile, unknown>();
  readonly #declared = new Map<PluginSource, Origin>();
  readonly #capabilities = new Map<PluginSource & { name: string }, Origin>();
  readonly #rejections: { path?: string; reason: unknown; isThrown?: boolean }[] = [];
  #exit: InputError | undefined;

  constructor(private readonly importer: Importer) {}

  async evaluate(files: readonly FoundFile[]): Promise<Evaluation> {
    // A rejection may be the reason why no PeprModule comes. Any other is raised again, as if nobody had listened.
    const onRejection = (reason: unknown): void => void this.#rejections.push({ path: this.#work.path, reason });
    const onThrow = (reason: unknown): void =>
      void this.#rejections.push({ path: this.#work.path, reason, isThrown: true });
    process.on("unhandledRejection", onRejection).on("uncaughtExceptionMonitor", onThrow);
    const allowExit = this.#refuseExit();
    try {
      const [evaluation] = await collectDeclared(() => this.#run(files), {
        declared: (source) => this.#record(source, this.#declared),
        announced: (capability) => this.#record(capability, this.#capabilities),
        actionAdded: () => this.importer.actionCalls.record(),
      });
      // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- It is passed on as it came.
      for (const { reason, isThrown } of this.#rejections) if (!isThrown) void Promise.reject(reason);
      return evaluation;
    } finally {
      process.off("unhandledRejection", onRejection).off("uncaughtExceptionMonitor", onThrow);
      this.#work.close();
      allowExit();
    }
  }

  /** A module that gives up would end the command with a status of its own, and 1 means "denied". */
  #refuseExit(): () => void {
    const before = Reflect.get(process, "exit");
    const guarded = (status?: number | string | null): never => {
      const { path } = this.#work;
      if (path === undefined) return before.call(process, status);
      const { file = path, line = "" } = this.importer.ownFrames()[0] ?? {};
      throw (this.#exit ??= new InputError(`${file}${line}: called process.exit(${status ?? ""}) as it loaded`));
    };
    process.exit = guarded;
    return () => {
      // Another load may have put its own guard over this one, which passes calls on from now.
      if (process.exit === guarded) process.exit = before;
    };
  }

  async #run(files: readonly FoundFile[]): Promise<Evaluation> {
    await this.importer
      .during(async () => {
        for (const file of files) {
          this.#exports.set(file, await this.#work.run(file.path, () => this.importer.import(file.path)));
        }
      })
      .catch((error: unknown) => {
        throw this.#exit ?? error;
      });
    await this.#waitForBackgroundWork();
    if (this.#exit) throw this.#exit;
    this.#checkPeprModules();

    const modules = this.#modules();
    this.#checkRejections(modules);
    const notices = [...new Set(this.#work.pending.map(({ path }) => path))].map(
      (path) => `${path}: has work under way that it did not await; an action that this adds later is not loaded`,
    );
    const faults: string[] = [];
    for (const [{ name }, { path, frames }] of this.#lostCapabilities(modules)) {
      // A bundle holds its libraries too, and what it runs was settled when it was built.
      if (modules.some((one) => one.path === path && one.isBundle)) {
        notices.push(`the bundle's capability "${name}" is not exported, so it does not run`);
        continue;
      }
      const { file = path, line = "" } = frames[0] ?? {};
      const cure = this.#declared.size > 0 ? "add it to the PeprModule's list" : `export it from ${path}`;
      faults.push(`${file}${line}: the capability "${name}" would never run; ${cure}, or remove it`);
    }
    if (faults.length > 0) throw new InputError(faults.join("\n"));
    return { modules, notices };
  }

  #record<T>(made: T, origins: Map<T, Origin>): void {
    // Otherwise it comes from another load, or from the policies that are serving.
    const { path } = this.#work;
    if (path !== undefined) origins.set(made, { path, frames: this.importer.ownFrames() });
  }

  async #waitForBackgroundWork(): Promise<void> {
    const start = performance.now();
    await setImmediate();
    for (;;) {
      const elapsedMs = performance.now() - start;
      const isBusy = this.#work.pending.some(({ delayMs }) => delayMs <= BACKGROUND_MS);
      // A PeprModule may also wait for what cannot be followed, such as a connection that the server has open.
      const awaitsModule = this.#fileWithoutModule() !== undefined && (isBusy || !this.#ownRejection());
      if (!(awaitsModule && elapsedMs < PEPR_MODULE_MS) && !(isBusy && elapsedMs < BACKGROUND_MS)) return;
      await sleep(POLL_MS);
    }
  }

  #checkPeprModules(): void {
    const file = this.#fileWithoutModule();
    if (file === undefined) return;
    const rejection = this.#ownRejection();
    throw new InputError(
      rejection
        ? `${file}: failed before its PeprModule was constructed: ${messageOf(rejection.reason)}`
        : `${file}: its PeprModule was not constructed within ${PEPR_MODULE_MS / 1000} s`,
      { cause: rejection?.reason },
    );
  }

  /** A stray rejection must not keep a server from starting, unless it may have cost a module an action. */
  #checkRejections(modules: EvaluatedModule[]): void {
    for (const { path, reason } of this.#rejections) {
      const module = modules.find((one) => one.path === path);
      if (!module) continue;
      const isEmpty = module.policies.length === 0 || module.policies.some(isEmptyCapability);
      const missed = this.importer.actionCalls.firstMissed();
      if (!isEmpty && missed === undefined) continue;
      const lost = isEmpty ? "its actions" : `the action at ${missed}`;
      throw new InputError(`${module.path}: failed before it added ${lost}: ${messageOf(reason)}`, { cause: reason });
    }
  }

  #ownRejection(): { reason: unknown } | undefined {
    return this.#rejections.find(({ path }) => path !== undefined);
  }

  /** A file whose code constructs a PeprModule, and has not done so yet. */
  #fileWithoutModule(): string | undefined {
    return [...this.importer.peprModuleFiles].find((file) => {
      const made = [...this.#declared.values()].filter(({ frames }) => frames.some((frame) => frame.file === file));
      // A bundle joins many files into one.
      const names = bundledNames([...this.#exports].find(([{ path }]) => path === file)?.[1]);
      return made.length < (names?.filter((name) => name.startsWith("module/")).length ?? 1);
    });
  }

  #modules(): EvaluatedModule[] {
    return [...this.#exports].map(([file, exported]) => {
      const declared = [...this.#declared].filter(([, { path }]) => path === file.path).map(([source]) => source);
      const isBundle = bundledNames(exported) !== undefined;
      return {
        ...file,
        policies: [...policyExports(exported), ...declared],
        isBundle,
        imports: this.importer.filesOf(file.path),
        code: this.importer.codeOf(file.path),
      };
    });
  }

  /** A library may offer capabilities to choose from, so only those that the user's own code makes count. */
  #lostCapabilities(modules: EvaluatedModule[]): [{ name: string }, Origin][] {
    const loaded = modules.flatMap(({ policies }) => policies);
    const parts = loaded.flatMap((one) => ("toPlugins" in one ? (one.parts ?? []) : []));
    const claimed = new Set<unknown>([...loaded, ...parts]);
    // A module may export what `toPlugins()` gives, or a source of its own that calls it.
    const names = new Set(loaded.flatMap((one) => ("toPlugins" in one ? [] : one.name)));
    const lost = [...this.#capabilities].filter(
      ([capability, { frames }]) => frames.length > 0 && !claimed.has(capability) && !names.has(capability.name),
    );
    if (lost.length === 0) return [];
    for (const one of loaded) {
      if (!("toPlugins" in one) || one.parts || this.#capabilities.has(one as never)) continue;
      for (const { name } of one.toPlugins()) names.add(name);
    }
    return lost.filter(([{ name }]) => !names.has(name));
  }
}

function isEmptyCapability(policy: Plugin | PluginSource): boolean {
  if (!("toPlugins" in policy) || policy.parts) return false;
  return policy
    .toPlugins()
    .every(
      ({ mutators, validators, controllers }) => ![mutators, validators, controllers].some((list) => list?.length),
    );
}
