import type { Host, Plugin, PolicyResult } from "@pratique/core";
import { compiledModuleIn, type LoadedModule, type LoadedPolicies, type Snapshot } from "@pratique/loader";
import { loadPoliciesFor, type PolicyOptions } from "@pratique/offline";
import { PRESET_NAMES } from "@pratique/presets/names";
import { mayUseEngine, type ModuleState, mostOf, stateOf } from "./module-state.js";

/** Modules that share files of the user's, and so are evaluated together. */
interface ModuleGroup {
  modules: LoadedModule[];
  state: ModuleState;
  mayUseEngine: boolean;
  /** The names of its policies. */
  policies: Set<string>;
  hasRun: boolean;
}

/**
 * One set of policies, for test after test. An engine starts a plugin afresh, with an empty Store, but leaves a module's
 * own variables as they are. So a module whose variables may have changed is evaluated again; nothing is compiled twice.
 */
export class PolicyCache {
  #loaded: LoadedPolicies | undefined;
  #groups: ModuleGroup[] = [];
  /** The plugins that the first engine has started, and that have no use for another start, without their lifecycles. */
  readonly #started = new Map<Plugin, Plugin>();

  constructor(private readonly snapshot: Snapshot) {}

  /** Without the presets, whose plugins bear their names. */
  get ownPlugins(): readonly Plugin[] {
    return this.#loaded?.plugins.filter(({ name }) => !PRESET_NAMES.some((preset) => preset === name)) ?? [];
  }

  readonly load = async (host: Host, given: PolicyOptions): Promise<LoadedPolicies> => {
    const options = { ...given, snapshot: this.snapshot };
    // Each test has a cluster of its own, and with it other stored policies.
    if (options.clusterPolicies) return (this.#loaded = await loadPoliciesFor(host, options));
    if (!this.#loaded) {
      this.#loaded = await loadPoliciesFor(host, options);
      this.#groups = this.#groupsIn(this.#loaded);
      const plain = this.#groups.filter(({ state, mayUseEngine }) => state === "never" && !mayUseEngine);
      for (const plugin of plain.flatMap(({ modules }) => modules).flatMap(({ plugins }) => plugins)) {
        this.#started.set(plugin, { ...plugin, start: undefined, prepare: undefined, stopped: undefined });
      }
      return this.#loaded;
    }

    const stale = this.#groups.filter(({ state, hasRun }) => state === "always" || (state === "when-run" && hasRun));
    if (stale.length > 0) this.#loaded = await this.#reload(this.#loaded, stale, host, options);
    for (const group of stale) group.hasRun = false;
    return { ...this.#loaded, plugins: this.#loaded.plugins.map((plugin) => this.#started.get(plugin) ?? plugin) };
  };

  /** Hears which policies a test has run. Undefined if that is not known. */
  noteRun(results: readonly PolicyResult[] | undefined): void {
    const names = results && [...new Set(results.map(({ policy }) => policy))];
    for (const group of this.#groups) {
      if (group.state === "when-run") group.hasRun ||= names?.some((name) => group.policies.has(name)) ?? true;
    }
  }

  #groupsIn({ modules = [], env = {} }: LoadedPolicies): ModuleGroup[] {
    // Any module may read the variables that one sets.
    return (Object.keys(env).length > 0 ? [modules] : groupsOf(modules)).map((own) => {
      const files = new Set(own.flatMap(({ imports }) => imports));
      const codes = [...files].map((file) => compiledModuleIn(this.snapshot, file));
      return {
        modules: own,
        // What is not code is JSON, which its importer may change.
        state: mostOf(codes.map((code) => (code ? stateOf(code) : "when-run"))),
        mayUseEngine: codes.some((code) => code && mayUseEngine(code)),
        policies: new Set(own.flatMap(({ plugins }) => plugins.flatMap(policyNamesOf))),
        hasRun: false,
      };
    });
  }

  async #reload(
    old: LoadedPolicies,
    stale: ModuleGroup[],
    host: Host,
    options: PolicyOptions,
  ): Promise<LoadedPolicies> {
    const isStale = new Set(stale.flatMap(({ modules }) => modules.map(({ path }) => path)));
    const modules = (old.modules ?? []).filter(({ path }) => isStale.has(path));
    const entries = modules.filter(({ plugins }) => plugins.length > 0);
    const reached = new Set(entries.flatMap(({ imports }) => imports));
    // A file that exports nothing, and adds actions to another's capability, loads only with its folder.
    if (!modules.every(({ imports }) => imports.every((file) => reached.has(file))))
      return loadPoliciesFor(host, options);

    if (entries.length === 0) return old;
    const policies = entries.map(({ path }) => path);
    // The first load has said what it had to, and knew the needs of all the modules.
    const quiet = { notice: undefined, onMissingNeed: undefined };
    const fresh = await loadPoliciesFor(host, { ...options, ...quiet, policies, presets: [], clusterPolicies: false });
    const byPath = new Map(fresh.modules?.map((module) => [module.path, module]));
    const replacements = new Map<Plugin, Plugin[]>();
    for (const { path, plugins } of entries) {
      plugins.forEach((plugin, i) => replacements.set(plugin, i === 0 ? (byPath.get(path)?.plugins ?? []) : []));
    }
    return {
      ...old,
      plugins: old.plugins.flatMap((plugin) => replacements.get(plugin) ?? plugin),
      modules: old.modules?.map((module) => byPath.get(module.path) ?? module),
    };
  }
}

export function policyNamesOf({ mutators = [], validators = [] }: Plugin): string[] {
  return [...mutators, ...validators].map(({ name }) => name);
}

function groupsOf(modules: readonly LoadedModule[]): LoadedModule[][] {
  const byFile = new Map<string, LoadedModule[]>();
  for (const module of modules) {
    const group = [...new Set(module.imports.flatMap((file) => byFile.get(file) ?? [])), module];
    for (const file of group.flatMap(({ imports }) => imports)) byFile.set(file, group);
  }
  return [...new Set(byFile.values())];
}
