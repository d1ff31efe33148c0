import {
  builtInResources,
  type ClusterNeed,
  type GroupVersionKind,
  isNamespaceKind,
  type MatchResources,
  toGroupVersionKind,
} from "@pratique/core";
import { confineNeed } from "../confinement.js";

export const READ = ["get", "list", "watch"];
export const LEASE_KIND = toGroupVersionKind("coordination.k8s.io/v1", "Lease");
export const DEFINITION_KIND = toGroupVersionKind("apiextensions.k8s.io/v1", "CustomResourceDefinition");
export const LEASE_NEED: ClusterNeed = {
  kind: LEASE_KIND,
  verbs: [...READ, "create", "patch", "delete"],
  inOwnNamespace: true,
};

/** A kind as a policy's text names it. What the text leaves open is `*`. */
export type NamedKind = Pick<ClusterNeed, "kind" | "resource" | "subresource">;

export function namedByPlural(group: string, version: string, resource: string): NamedKind {
  const builtIn = builtInResources.find((one) => one.group === group && one.resource === resource);
  return { kind: { group, version, kind: builtIn?.kind ?? "*" }, resource };
}

export function namedByKind(kind: GroupVersionKind): NamedKind {
  return {
    kind,
    resource: builtInResources.find((one) => one.group === kind.group && one.kind === kind.kind)?.resource,
  };
}

export function namedByRules({ resourceRules = [] }: MatchResources): NamedKind[] {
  return resourceRules.flatMap(({ apiGroups = [], apiVersions: [version = "*"] = [], resources = [] }) =>
    apiGroups.flatMap((group) =>
      resources.map((pattern) => {
        const [resource = "", subresource = "*"] = pattern.split("/");
        return { ...namedByPlural(group, version, resource), ...(subresource !== "*" && { subresource }) };
      }),
    ),
  );
}

/** `verbs` on the kinds themselves, in the policy's namespace if it has one. */
export function needsOn(kinds: readonly NamedKind[], verbs: readonly string[], namespace?: string): ClusterNeed[] {
  return kinds.map(({ kind, resource }) => confineNeed(namespace, { kind, resource, verbs }));
}

/** The leader reads what a background policy looks up from the API server, so no replica need keep it in memory. */
export function uncached({ cached, indexes, ...need }: ClusterNeed): ClusterNeed {
  if (!cached && !indexes?.length) return need;
  return isNamespaceKind(need.kind) ? { ...need, cached: true } : { ...need, verbs: [...READ, ...(need.verbs ?? [])] };
}
