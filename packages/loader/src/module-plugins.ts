import {
  checkPlugin,
  InputError,
  jsonEqual,
  onAbort,
  type Plugin,
  type PluginSettings,
  type PluginSource,
  within,
} from "@pratique/core";
import { useVariables, type Variables, variablesBeside, variablesInForce, withoutOverridden } from "./environment.js";
import { type EvaluatedModule, type Evaluation, evaluateModules } from "./evaluation.js";
import type { FoundFile } from "./files.js";
import type { ImportOptions } from "./importer.js";
import { PROVIDER } from "./provider.js";
import { remember } from "./snapshot.js";

/** A source with settings of its own, as a PeprModule has. */
export interface ConfiguredSource extends PluginSource {
  /** Set in `process.env` while the modules load and while they run. */
  readonly env?: Variables;
  /** What the user should know of its settings. */
  readonly notices?: readonly string[];
}

export interface LoadedModule {
  path: string;
  /** Those that no earlier module has exported too. */
  plugins: Plugin[];
  /** The real paths of the file, and of the files outside node_modules that it has imported. */
  imports: string[];
}

export interface ModulePlugins {
  modules: LoadedModule[];
  env: Variables;
  /** The files that export or declare something. */
  withPolicies: string[];
}

interface Options extends ImportOptions, PluginSettings {
  notice?: (message: string) => void;
}

/** Ends the hold on the variables of the set that was loaded last, if that has not started. */
let releaseUnstarted: (() => void) | undefined;

/** The plugins of policy modules. */
export async function importPlugins(files: readonly FoundFile[], options: Options): Promise<ModulePlugins> {
  const { modules, notices, env } = await evaluateWithVariables(files, options);
  const { notice, onError, reconcileStrategy } = options;
  for (const message of notices) notice?.(message);
  for (const name of Object.keys(env)) {
    if (Object.hasOwn(withoutOverridden(env), name) || process.env[name] === env[name]) continue;
    if (!modules.some(({ isBundle }) => isBundle))
      notice?.(`${name} is set in the environment, which wins over pepr.env`);
  }

  // By identity, so that what one file exports and another exports again loads once.
  const origins = new Map<Plugin | ConfiguredSource, EvaluatedModule>();
  for (const module of modules) {
    const { path, inFolder, policies } = module;
    for (const one of policies) if (!origins.has(one)) origins.set(one, module);
    if (policies.length > 0) continue;
    if (!inFolder) throw new InputError(`${path}: exports no capability or plugin; is an \`export\` missing?`);
    notice?.(`${path}: exports no capability or plugin`);
  }
  for (const source of [...origins.keys()])
    if ("toPlugins" in source) source.parts?.forEach((part) => origins.delete(part));

  const pathsByName = new Map<string, string>();
  const loaded = new Map(modules.map(({ path, imports }) => [path, { path, imports, plugins: [] as Plugin[] }]));
  for (const [exported, { path, isBundle }] of origins) {
    const plugins = within(path, () => {
      // For a bundle, the build has said these.
      if ("toPlugins" in exported && !isBundle) exported.notices?.forEach((message) => notice?.(`${path}: ${message}`));
      const own = "toPlugins" in exported ? exported.toPlugins({ onError, reconcileStrategy }) : [exported];
      for (const plugin of own) {
        checkPlugin(plugin);
        const other = pathsByName.get(plugin.name);
        if (other) throw new InputError(`the name "${plugin.name}" is taken already in ${other}`);
        pathsByName.set(plugin.name, path);
      }
      return "toPlugins" in exported && exported.env ? own.map((plugin) => startingWith(env, plugin)) : own;
    });
    loaded.get(path)?.plugins.push(...plugins);
  }
  for (const { path, code, isBundle } of modules) {
    const module = loaded.get(path);
    if (!module?.plugins.length) continue;
    const { plugins } = module;
    module.plugins = (await options.provided[PROVIDER]?.amend?.({ plugins, files: code, isBundle })) ?? plugins;
  }
  // What a module has left running may read them before its plugins start. A set that is serving keeps its own.
  if (Object.keys(variablesInForce()).length === 0) releaseUnstarted = useVariables(env);
  return {
    modules: [...loaded.values()],
    env,
    withPolicies: modules.filter(({ policies }) => policies.length > 0).map(({ path }) => path),
  };
}

/**
 * Pepr's Pods have the variables from the start, so modules read them as they load, before the PeprModule names them.
 * If the first run had others, the modules are run again.
 */
async function evaluateWithVariables(
  files: readonly FoundFile[],
  options: Options,
): Promise<Evaluation & { env: Variables }> {
  const evaluate = (variables: Variables): Promise<Evaluation> => {
    const release = useVariables(variables);
    return evaluateModules(files, options).finally(release);
  };
  const paths = files.map(({ path }) => path);
  const likely = await remember(options.snapshot, `variables ${JSON.stringify(paths)}`, () => variablesBeside(paths));
  releaseUnstarted?.();
  // Those of the set that is serving stay, until it is known that this one loads.
  const guess = { ...likely, ...variablesInForce() };
  const first = await evaluate(guess);
  const env = variablesOf(first.modules);
  return { ...(jsonEqual(withoutOverridden(env), withoutOverridden(guess)) ? first : await evaluate(env)), env };
}

function variablesOf(modules: readonly EvaluatedModule[]): Variables {
  const found = new Map<string, { value: string; path: string }>();
  for (const { path, policies } of modules) {
    const sources = policies.filter((one): one is ConfiguredSource => "toPlugins" in one);
    for (const [name, value] of sources.flatMap(({ env = {} }) => Object.entries(env))) {
      const other = found.get(name);
      if (other && other.value !== value) {
        throw new InputError(
          `${path}: pepr.env.${name} has another value in ${other.path}; serve the two modules apart`,
        );
      }
      found.set(name, { value, path });
    }
  }
  return Object.fromEntries([...found].map(([name, { value }]) => [name, value]));
}

function startingWith(env: Variables, plugin: Plugin): Plugin {
  return {
    ...plugin,
    start(host) {
      onAbort(host.signal, useVariables(env));
      releaseUnstarted?.();
      return plugin.start?.(host);
    },
  };
}
