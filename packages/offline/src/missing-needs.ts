import {
  type ApiCall,
  builtInResources,
  type ClusterNeed,
  guessPlural,
  type Host,
  InputError,
  messageOf,
  type Plugin,
} from "@pratique/core";

export interface MissingNeedsOptions {
  /** Hears of each `K8s()` call that the built RBAC would refuse, with the line to add. By default each is a notice, once. */
  onMissingNeed?: (message: string) => void;
  notice?: (message: string) => void;
}

/** A module has failed to load, after it asked for objects that are not there. */
export class ReadAtLoadError extends InputError {
  constructor(
    readonly objects: string,
    cause: unknown,
  ) {
    super(`${messageOf(cause)}\nIt reads ${objects} as it loads, and found none; give it with --cluster`, { cause });
  }
}

const CACHE_VERBS = ["get", "list", "watch"];

/** For a host's `onApiCall`. All the plugins run under one account, so the needs of any of them count. */
export function reportMissingNeeds(plugins: readonly Plugin[], options: MissingNeedsOptions): (call: ApiCall) => void {
  const needs = plugins.flatMap((plugin) => plugin.needs ?? []);
  const said = new Set<string>();
  return (call) => {
    const verbs = call.verbs.filter((verb) => !needs.some((need) => allows(need, call, verb)));
    if (verbs.length === 0) return;
    const message = describe({ ...call, verbs });
    if (options.onMissingNeed) options.onMissingNeed(message);
    else if (!said.has(message)) options.notice?.(message);
    said.add(message);
  };
}

/** Gives `load` a host that checks the calls which modules make outside any action, once their needs are known. */
export async function withNeedsChecked<T extends { plugins: Plugin[] }>(
  host: Host,
  options: MissingNeedsOptions,
  load: (host: Host) => Promise<T>,
): Promise<T> {
  if (host.connection) return load(host);
  const early: ApiCall[] = [];
  let report = (call: ApiCall): void => {
    early.push(call);
    host.onApiCall?.(call);
  };
  const loaded = await load({ ...host, onApiCall: (call) => report(call) }).catch(async (error: unknown) => {
    const missing = new Set<string>();
    for (const { kind, name, namespace, verbs } of early) {
      if (name === undefined || !verbs.includes("get") || (await host.cluster.get(kind, name, namespace))) continue;
      missing.add(`the ${kind.kind} ${namespace ? `${namespace}/` : ""}${name}`);
    }
    throw missing.size > 0 ? new ReadAtLoadError([...missing].join(" and "), error) : error;
  });
  report = reportMissingNeeds(loaded.plugins, options);
  for (const call of early) report(call);
  return loaded;
}

function allows(need: ClusterNeed, call: ApiCall, verb: string): boolean {
  const { kind, resource, subresource, resourceNames, namespaces, verbs = [] } = need;
  const isAny = (value: string | undefined, wanted: string | undefined): boolean => value === "*" || value === wanted;
  if (!isAny(kind.group, call.kind.group)) return false;
  if (kind.kind !== call.kind.kind && !isAny(resource, pluralOf(call))) return false;
  if ((need.cached === true || need.indexes?.length) && !call.subresource && CACHE_VERBS.includes(verb)) return true;
  return (
    verbs.some((one) => isAny(one, verb)) &&
    // In a rule, a lone * stands for subresources too.
    (subresource === call.subresource || (resource === "*" && subresource === undefined)) &&
    (resourceNames?.includes(call.name ?? "") ?? true) &&
    (namespaces?.includes(call.namespace ?? "") ?? true) &&
    // The installation's namespace is not known offline.
    !(need.inOwnNamespace && call.namespace === undefined)
  );
}

function pluralOf({ kind, resource }: ApiCall): string {
  return resource ?? guessPlural(kind.kind);
}

function describe(call: ApiCall): string {
  const { kind, subresource, verbs, capability, moduleId } = call;
  const resource = pluralOf(call);
  const path = subresource ? `${resource}/${subresource}` : resource;
  const fault = `K8s() would be refused in a cluster, as nothing asks for the right to ${verbs.join(" and ")} ${path}`;
  if (moduleId !== undefined) {
    const rule = JSON.stringify({ apiGroups: [kind.group], resources: [path], verbs });
    return `${capability ?? moduleId}: ${fault}; add this to the module's pepr.rbac: ${rule}`;
  }
  const isKnown = builtInResources.some((one) => one.group === kind.group && one.kind === kind.kind);
  const fields = [
    `kind: { group: ${JSON.stringify(kind.group)}, version: ${JSON.stringify(kind.version)}, kind: ${JSON.stringify(kind.kind)} }`,
    ...(isKnown ? [] : [`resource: ${JSON.stringify(resource)}`]),
    ...(subresource ? [`subresource: ${JSON.stringify(subresource)}`] : []),
    `verbs: [${verbs.map((verb) => JSON.stringify(verb)).join(", ")}]`,
  ];
  const line = `needs: [{ ${fields.join(", ")} }]`;
  if (capability !== undefined) return `${capability}: ${fault}; add this to the capability: ${line}`;
  return `outside any action, ${fault}; add this to a capability or plugin: ${line}`;
}
