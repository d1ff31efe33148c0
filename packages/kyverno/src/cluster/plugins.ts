import {
  builtInKinds,
  type ClusterNeed,
  type Host,
  type Informers,
  NAMESPACE_KIND,
  type Plugin,
  POD_OWNERS,
  SUBJECT_ACCESS_REVIEW_KIND,
} from "@pratique/core";
import { DEFINITION_KIND, LEASE_NEED, READ } from "../background/needs.js";
import { triggerNeed } from "../background/triggers/record.js";
import type { KyvernoOptions } from "../kind.js";
import { definitionOf, EXCEPTION_KIND, isNamespaced, policyKinds } from "./definitions.js";
import { storedExceptions } from "./exceptions.js";
import { policyGuard } from "./guard.js";
import { WEBHOOKS_KIND } from "./kyverno-webhooks.js";
import type { LivePlugin } from "./live-plugin.js";
import { compileStored, definitionsIn, describeAll, idOf } from "./stored-policy.js";

export interface ClusterPolicyOptions extends KyvernoOptions {
  /** With no connection: hears of each stored policy that is not applied. */
  notice?: (message: string) => void;
}

/** Kept from one load of the policy files to the next, so that their controllers go on. */
const live = new WeakMap<Informers, LivePlugin>();

export async function pluginsForCluster(
  host: Host,
  fromFiles: readonly Plugin[],
  options: ClusterPolicyOptions,
): Promise<Plugin[]> {
  const exceptions = storedExceptions(host, options);
  const own: Plugin = {
    name: "kyverno/cluster-policies",
    exceptions,
    validators: [policyGuard(host, options)],
    needs: clusterNeeds(),
    start: (engineHost) => exceptions.follow(engineHost),
  };
  const overridden = new Set(
    fromFiles
      .map(({ name }) => name.split("/"))
      .map((parts) => parts.slice(0, isNamespaced(parts[0] ?? "") ? 3 : 2).join("/")),
  );
  const { connection } = host;
  if (!connection) return [own, ...(await readOnce(host, overridden, options))];

  const known =
    live.get(connection.informers) ?? new (await import("./live-plugin.js")).LivePlugin(host, connection, options);
  live.set(connection.informers, known);
  known.stored.override(overridden);
  await known.settle();
  return [own, known.plugin];
}

/** For `check` and `scan`. A manifest that is being checked does not become a policy for the next. */
async function readOnce(host: Host, overridden: ReadonlySet<string>, options: ClusterPolicyOptions): Promise<Plugin[]> {
  const lists = await Promise.all(policyKinds().map(async (kind) => host.cluster.list(kind)));
  const plugins: Plugin[] = [];
  const definitions = definitionsIn(host.cluster);
  for (const object of lists.flat().sort((a, b) => (idOf(a) < idOf(b) ? -1 : 1))) {
    if (overridden.has(idOf(object)) || object.metadata?.deletionTimestamp) continue;
    const { id, errors, plugins: own } = await compileStored(object, options, host, definitions);
    if (errors.length > 0)
      options.notice?.(`${id} in the cluster is invalid, so it is not applied: ${describeAll(errors)}`);
    plugins.push(...own);
  }
  return plugins;
}

/** What it takes to run any policy. What one reads and writes itself cannot be known before it is stored. */
function clusterNeeds(): ClusterNeed[] {
  return [
    ...[...policyKinds(), EXCEPTION_KIND].map((kind) => ({ kind, definition: definitionOf(kind), cached: true })),
    ...policyKinds().map((kind) => ({ kind, subresource: "status", verbs: ["patch"] })),
    { kind: NAMESPACE_KIND, cached: true },
    { kind: SUBJECT_ACCESS_REVIEW_KIND, verbs: ["create"] },
    // For the schemas of the custom resources that are mutated.
    { kind: DEFINITION_KIND, verbs: READ },
    ...POD_OWNERS.map((kind) => ({ kind, verbs: ["get"] })),
    // For the defaults of a workload's Pods. LimitRanges and ServiceAccounts come with `view`.
    { kind: builtInKinds.PriorityClass, verbs: ["get", "list"] },
    { kind: builtInKinds.RuntimeClass, verbs: ["get"] },
    // They tell whether Kyverno runs.
    { kind: WEBHOOKS_KIND, verbs: ["list", "watch"] },
    triggerNeed(),
    LEASE_NEED,
  ];
}
