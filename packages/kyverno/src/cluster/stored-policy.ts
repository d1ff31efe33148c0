import { Definitions } from "@pratique/cel-policy";
import {
  type Host,
  type KubeObject,
  messageOf,
  type Plugin,
  type Policy as PolicyFields,
  type ResourceRule,
  stringifyJson,
} from "@pratique/core";
import { refuseUnreachablePolicies } from "@pratique/matcher";
import { type Violation, violations } from "@pratique/schema";
import type { KyvernoOptions } from "../kind.js";
import type { Policy } from "../policy.js";
import { readDocument } from "../read.js";
import { GROUPS, isNamespaced } from "./definitions.js";

/** Every thread of every replica compiles each policy. */
const MAX_SPEC_BYTES = 256 * 1024;

/** A policy from the cluster. It has plugins only if it has no errors. */
export interface StoredPolicy {
  id: string;
  object: KubeObject;
  errors: Violation[];
  warnings: Violation[];
  policies: readonly Policy[];
  plugins: Plugin[];
}

export function idOf({ kind = "", metadata }: KubeObject): string {
  return [kind, isNamespaced(kind) ? metadata?.namespace || "default" : undefined, metadata?.name]
    .filter(Boolean)
    .join("/");
}

export const describeAll = (found: readonly Violation[]): string => found.map(violations.describeViolation).join("; ");

/** Never throws, so that one bad policy stops no other. */
export async function compileStored(
  object: KubeObject,
  options: KyvernoOptions,
  { namespace, ignoredNamespaces }: Pick<Host, "namespace" | "ignoredNamespaces">,
): Promise<StoredPolicy> {
  const id = idOf(object);
  const refused: StoredPolicy = { id, object, errors: [], warnings: [], policies: [], plugins: [] };
  try {
    if (Buffer.byteLength(stringifyJson(object.spec ?? null)) > MAX_SPEC_BYTES)
      return {
        ...refused,
        errors: [{ path: "spec", message: `Too long: may not be more than ${MAX_SPEC_BYTES} bytes` }],
      };
    const { compiled, errors, warnings } = await readDocument(object);
    if (!compiled) return { ...refused, errors, warnings };
    const context = { options, title: id, definitions: new Definitions([]), allDocuments: [], notice: () => undefined };
    const plugins = compiled.toPlugins(context).map((plugin) => removable(plugin, isNamespaced(object.kind ?? "")));
    // It would otherwise make the webhooks refuse the whole set.
    if (!options.background) {
      const reach = { namespace, ignoredNamespaces, excludedNamespaces: options.excludedNamespaces };
      warnings.push(
        ...refuseUnreachablePolicies(plugins, reach).map((message) => ({ path: "spec.matchConstraints", message })),
      );
    }
    return { id, object, errors, warnings, policies: compiled.policies ?? [], plugins };
  } catch (error) {
    return { ...refused, errors: [{ path: "spec", message: messageOf(error) }] };
  }
}

/**
 * Keeps a policy from judging the updates and deletions of policies in its own scope, so that none can protect itself,
 * and no two each other. One that is cluster-scoped still governs those in namespaces.
 */
function removable(plugin: Plugin, isInNamespace: boolean): Plugin {
  const rule = { apiGroups: GROUPS, apiVersions: ["*"], operations: ["UPDATE", "DELETE"] } as const;
  const spared: ResourceRule[] = [
    { ...rule, resources: ["*"], scope: isInNamespace ? "*" : "Cluster" },
    { ...rule, resources: ["*/status"] },
  ];
  const sparing = <P extends PolicyFields>(policy: P): P => {
    const { resourceRules = [], excludeResourceRules = [] } = policy.match;
    if (!resourceRules.some(({ apiGroups }) => ["*", ...GROUPS].some((group) => apiGroups.includes(group))))
      return policy;
    return { ...policy, match: { ...policy.match, excludeResourceRules: [...excludeResourceRules, ...spared] } };
  };
  return { ...plugin, mutators: plugin.mutators?.map(sparing), validators: plugin.validators?.map(sparing) };
}
