import {
  type ClusterNeed,
  type GroupKind,
  type GroupVersionResource,
  type Match,
  type Plugin,
  type WorkloadMode,
  WORKLOADS,
} from "@pratique/core";
import { podMatchesOf, REVIEW_GROUPS } from "@pratique/matcher";
import { CLUSTER_REPORT_KIND, definitionOf, REPORT_KIND } from "./definitions.js";

const READ = ["get", "list", "watch"];

/** A report on a report would never end, and Events and Leases change too often to be worth one. */
export function getsReports({ group, resource }: Omit<GroupVersionResource, "version">): boolean {
  if (resource === "events") return group !== "" && group !== "events.k8s.io";
  const groups = [REPORT_KIND.group, "wgpolicyk8s.io", "reports.kyverno.io", "coordination.k8s.io", ...REVIEW_GROUPS];
  return !groups.includes(group);
}

/** The two kinds of report, and the right to read whatever the policies judge when it is created. */
export function needsFor(plugins: readonly Plugin[], mode?: WorkloadMode): ClusterNeed[] {
  const verbs = [...READ, "create", "update", "delete"];
  const reads = plugins.flatMap(
    ({ mutators = [], validators = [], backgroundKinds }) =>
      backgroundKinds?.flatMap(({ group, kind }) => read(group, kind === "*" ? "*" : undefined, kind)) ??
      [...mutators, ...validators].flatMap(({ match }) => readsOf(match)),
  );
  const workloads = mode !== "off" && podMatchesOf(plugins).length > 0 ? WORKLOADS : [];
  return [
    { kind: REPORT_KIND, definition: definitionOf(REPORT_KIND), verbs, viewable: true },
    { kind: CLUSTER_REPORT_KIND, definition: definitionOf(CLUSTER_REPORT_KIND), verbs },
    ...reads,
    ...workloads.map((kind) => ({ kind, resource: kind.resource, verbs: READ })),
  ];
}

/** Whether the kind may be read for this plugin. Its policies' matches decide the rest. */
export function readsKind({ backgroundKinds }: Plugin, { group, kind }: GroupKind): boolean {
  return backgroundKinds?.some((one) => [group, "*"].includes(one.group) && [kind, "*"].includes(one.kind)) ?? true;
}

function read(group: string, resource: string | undefined, kind = "*"): ClusterNeed[] {
  if (!getsReports({ group, resource: resource ?? "" })) return [];
  return [{ kind: { group, version: "*", kind }, resource, verbs: READ }];
}

function readsOf({ kindRule, resourceRules }: Match): ClusterNeed[] {
  if (kindRule) {
    const { group = "*", kind, resource, operations, subresources = [""] } = kindRule;
    const isConcerned = operations.includes("CREATE") && subresources.some((one) => one === "" || one === "*");
    return isConcerned ? read(group, resource ?? (kind === undefined ? "*" : undefined), kind) : [];
  }
  if (!resourceRules?.length) return read("*", "*");
  return resourceRules
    .filter(({ operations }) => operations.includes("CREATE") || operations.includes("*"))
    .flatMap(({ apiGroups, resources }) =>
      resources
        .map((pattern) => pattern.replace(/\/\*$/, ""))
        .filter((resource) => !resource.includes("/"))
        .flatMap((resource) => apiGroups.flatMap((group) => read(group, resource))),
    );
}
