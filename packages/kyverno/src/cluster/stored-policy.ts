import { Definitions } from "@pratique/cel-policy";
import {
  type AdmissionRequest,
  type ClusterView,
  type Host,
  type KubeObject,
  messageOf,
  type ObjectAddress,
  type Plugin,
  type Policy as PolicyFields,
  type ResourceRule,
  stringifyJson,
} from "@pratique/core";
import { refuseUnreachablePolicies } from "@pratique/matcher";
import { type Violation, violations } from "@pratique/schema/fields";
import { DEFINITION_KIND } from "../background/needs.js";
import { isKeptByTenant } from "../background/protection.js";
import type { KyvernoOptions } from "../kind.js";
import type { Policy } from "../policy.js";
import { isClusterPolicy, readDocument } from "../read.js";
import { GROUPS, isNamespaced, kindNamed } from "./definitions.js";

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

export function addressOfId(id: string): ObjectAddress {
  const [kind = "", ...rest] = id.split("/");
  return { kind: kindNamed(kind), name: rest.at(-1) ?? "", namespace: isNamespaced(kind) ? rest[0] : undefined };
}

export const describeAll = (found: readonly Violation[]): string => found.map(violations.describeViolation).join("; ");

export function refused(object: KubeObject, message: string): StoredPolicy {
  return { id: idOf(object), object, errors: [{ path: "spec", message }], warnings: [], policies: [], plugins: [] };
}

/** Reads the cluster's CRDs when they are first asked for. Without them, a ClusterPolicy's plurals are guessed. */
export function definitionsIn(cluster: ClusterView): () => Promise<readonly KubeObject[]> {
  const read = async (): Promise<readonly KubeObject[]> => cluster.list(DEFINITION_KIND);
  let known: Promise<readonly KubeObject[]> | undefined;
  return () => (known ??= read().catch(() => []));
}

/** Never throws, so that one bad policy stops no other. */
export async function compileStored(
  object: KubeObject,
  options: KyvernoOptions,
  { namespace, ignoredNamespaces, cluster }: Pick<Host, "namespace" | "ignoredNamespaces" | "cluster">,
  definitions = definitionsIn(cluster),
): Promise<StoredPolicy> {
  const id = idOf(object);
  try {
    if (Buffer.byteLength(stringifyJson(object.spec ?? null)) > MAX_SPEC_BYTES)
      return refused(object, `Too long: may not be more than ${MAX_SPEC_BYTES} bytes`);
    const first = await readDocument(object);
    // Each guess draws a warning. The CRDs can be large, so they are read for no other policy.
    const mayHaveGuessed = isClusterPolicy(object) && first.compiled !== undefined && first.warnings.length > 0;
    const { compiled, errors, warnings } = mayHaveGuessed ? await readDocument(object, await definitions()) : first;
    if (!compiled) return { id, object, errors, warnings, policies: [], plugins: [] };
    const context = { options, title: id, definitions: new Definitions([]), allDocuments: [], notice: () => undefined };
    const isInNamespace = isNamespaced(object.kind ?? "");
    const plugins = compiled
      .toPlugins(context)
      .map((plugin) => removable(isInNamespace ? sparingTenants(plugin, namespace) : plugin, isInNamespace));
    // It would otherwise make the webhooks refuse the whole set.
    if (!options.background) {
      const reach = { namespace, ignoredNamespaces, excludedNamespaces: options.excludedNamespaces };
      warnings.push(
        ...refuseUnreachablePolicies(plugins, reach).map((message) => ({ path: "spec.matchConstraints", message })),
      );
    }
    return { id, object, errors, warnings, policies: compiled.policies ?? [], plugins };
  } catch (error) {
    return refused(object, messageOf(error));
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

/** A Tenant's owner could otherwise blank its NetworkPolicy as Pratique writes it, or deny the removal of their own role. */
function sparingTenants(plugin: Plugin, ownNamespace: string): Plugin {
  const isSpared = ({ userInfo, object, oldObject }: AdmissionRequest): boolean =>
    [object, oldObject].some((one) => one && isKeptByTenant(one)) &&
    userInfo.username?.startsWith(`system:serviceaccount:${ownNamespace}:`) === true;
  return {
    ...plugin,
    mutators: plugin.mutators?.map((mutator) => ({
      ...mutator,
      mutate: (draft, request, context) => (isSpared(request) ? undefined : mutator.mutate(draft, request, context)),
    })),
    validators: plugin.validators?.map((validator) => ({
      ...validator,
      validate: (request, context) => (isSpared(request) ? [] : validator.validate(request, context)),
    })),
  };
}
