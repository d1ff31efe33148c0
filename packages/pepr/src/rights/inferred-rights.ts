import { builtInResources, type ClusterNeed, guessPlural, type Plugin } from "@pratique/core";
import type { LoadedFile, ModuleCode } from "@pratique/loader";
import { isModulePlugin } from "../module.js";
import type { ClusterApi, FoundCalls } from "./k8s-calls.js";

/** A plugin whose needs include some that were read from its module's code. */
export interface PluginWithInferredRights extends Plugin {
  inferredRights: FoundCalls;
}

/**
 * Unless it is told otherwise, Pepr lets a module do everything, so few list their rights. In place of that, a module
 * gets those that its calls need and that it has not listed.
 */
export async function withInferredRights({ plugins, files }: LoadedFile, api: ClusterApi): Promise<Plugin[]> {
  const last = plugins.at(-1);
  const callsApi = ({ code, imports }: ModuleCode): boolean =>
    /\b(K8s|writeEvent)\b/.test(code) && [...imports.values()].some(({ namespace }) => namespace.K8s === api.K8s);
  const configs = plugins.filter(isModulePlugin).map(({ peprConfig }) => peprConfig);
  if (!last || configs.some(({ rbacMode }) => rbacMode !== undefined) || !files.some(callsApi)) return plugins;

  const { needs, unclear } = (await import("./k8s-calls.js")).findCalls(files, api);
  // What `rbac` limits to some names stays so.
  const listed = plugins.filter(isModulePlugin).flatMap((plugin) => plugin.needs ?? []);
  const unlisted = needs
    .flatMap(({ verbs = [], ...need }) => verbs.map((verb) => ({ ...need, verbs: [verb] })))
    .filter((need) => !listed.some((one) => isAbout(one, need)));
  const inferredRights = { needs: withoutRepeats(widened(unlisted)), unclear };
  const amended: PluginWithInferredRights = {
    ...last,
    needs: [...(last.needs ?? []), ...inferredRights.needs],
    inferredRights,
  };
  return [...plugins.slice(0, -1), amended];
}

/** As RBAC spells it, such as `deployments.apps/scale`. */
export function resourceNameOf(need: ClusterNeed): string {
  const { kind, subresource } = need;
  return `${pluralOf(need)}${kind.group && `.${kind.group}`}${subresource ? `/${subresource}` : ""}`;
}

function pluralOf({ kind, resource }: ClusterNeed): string {
  return resource ?? builtInOf(kind)?.resource ?? guessPlural(kind.kind);
}

function builtInOf({ group, kind }: ClusterNeed["kind"]): (typeof builtInResources)[number] | undefined {
  return builtInResources.find((one) => one.group === group && one.kind === kind);
}

/** Whether `rule` has the one verb of `need` for its resource, wherever that may be. */
export function isAbout(rule: ClusterNeed, need: ClusterNeed): boolean {
  const isAny = (value: string | undefined, wanted: string | undefined): boolean => value === "*" || value === wanted;
  return (
    isAny(rule.kind.group, need.kind.group) &&
    isAny(pluralOf(rule), pluralOf(need)) &&
    (rule.subresource === need.subresource || (rule.resource === "*" && rule.subresource === undefined)) &&
    (rule.verbs ?? []).some((verb) => isAny(verb, need.verbs?.[0]))
  );
}

/** A Role grants nothing for a cluster-scoped kind, and cannot be installed in a namespace that the module has yet to create. */
function widened(needs: ClusterNeed[]): ClusterNeed[] {
  const creating = needs.filter(({ kind, verbs }) => kind.kind === "Namespace" && verbs?.[0] === "create");
  const mayCreate = (name: string): boolean =>
    creating.some(({ resourceNames }) => resourceNames?.includes(name) ?? true);
  return needs.map(({ namespaces, ...need }) =>
    namespaces?.some(mayCreate) || builtInOf(need.kind)?.namespaced === false ? need : { ...need, namespaces },
  );
}

function withoutRepeats(needs: ClusterNeed[]): ClusterNeed[] {
  const holds = (wide?: readonly string[], narrow?: readonly string[]): boolean => !wide || wide[0] === narrow?.[0];
  const covers = (wide: ClusterNeed, narrow: ClusterNeed): boolean =>
    isAbout(wide, narrow) &&
    holds(wide.namespaces, narrow.namespaces) &&
    holds(wide.resourceNames, narrow.resourceNames);
  return needs.reduce<ClusterNeed[]>(
    (kept, need) =>
      kept.some((one) => covers(one, need)) ? kept : [...kept.filter((one) => !covers(need, one)), need],
    [],
  );
}
