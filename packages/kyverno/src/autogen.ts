import {
  type KubeObject,
  type MatchResources,
  podTemplateOf,
  type ResourceRule,
  type Workload,
  WORKLOADS,
} from "@pratique/core";
import type { Shape } from "@pratique/schema/fields";
import type { Document } from "./kind.js";
import type { CommonSpec } from "./policy.js";
import { list, struct, TEXT } from "./shapes.js";

const CONTROLLERS = WORKLOADS.filter(({ group }) => group !== "");
/** Kyverno has no rules for it but in a ClusterPolicy, so it is covered only where it is listed. */
const ON_REQUEST = WORKLOADS.filter(({ kind }) => kind === "ReplicationController");

export interface AutogenSpec extends CommonSpec {
  autogen?: { podControllers?: { controllers?: string[] } };
}

export function autogenField(own: Record<string, Shape> = {}): Shape {
  return struct({ podControllers: struct({ controllers: list(TEXT) }), ...own });
}

/** The controllers that a policy covers besides Pods. Kyverno knows them by their plurals alone. */
export function readControllers({ spec, readContext }: Document<AutogenSpec>, { alsoByKind = false } = {}): Workload[] {
  if (!isForPodsAlone(spec.matchConstraints ?? {})) return [];
  const known = alsoByKind ? [...CONTROLLERS, ...ON_REQUEST] : CONTROLLERS;
  const named = spec.autogen?.podControllers?.controllers?.map((name, i) => {
    const found = known.find(({ resource, kind }) =>
      alsoByKind ? [resource, kind.toLowerCase()].includes(name.toLowerCase()) : resource === name,
    );
    if (found) return found;
    const message = `${JSON.stringify(name)} gets no rules, since it is not one of ${known.map(({ resource }) => resource).join(", ")}`;
    readContext.warnings.push({ path: `spec.autogen.podControllers.controllers[${i}]`, message });
    return undefined;
  });
  return named ? known.filter((controller) => named.includes(controller)) : CONTROLLERS;
}

/** Names, labels and exclusions would mean something else for a controller, so Kyverno makes no rules for those. */
function isForPodsAlone({
  resourceRules = [],
  excludeResourceRules = [],
  objectSelector = {},
}: MatchResources): boolean {
  const [rule, ...others]: readonly Partial<ResourceRule>[] = resourceRules;
  const isOnly = (list: readonly string[] | undefined, item: string): boolean => list?.length === 1 && list[0] === item;
  return (
    others.length + excludeResourceRules.length + (rule?.resourceNames?.length ?? 0) === 0 &&
    Object.keys(objectSelector.matchLabels ?? {}).length + (objectSelector.matchExpressions?.length ?? 0) === 0 &&
    isOnly(rule?.apiGroups, "") &&
    isOnly(rule?.apiVersions, "v1") &&
    isOnly(rule?.resources, "pods")
  );
}

/** The constraints of a policy for Pods, for their controllers instead. */
export function constraintsFor(controllers: readonly Workload[], ofPods: MatchResources): MatchResources {
  const { resourceRules: [podRule] = [], namespaceSelector } = ofPods;
  const resourceRules = controllers.map(({ group, version, resource }) => ({
    apiGroups: [group],
    apiVersions: [version],
    resources: [resource],
    operations: podRule?.operations ?? [],
  }));
  return { resourceRules, namespaceSelector };
}

/** A controller with its template's `spec` and `metadata`. A template has no name or namespace, so those stay. */
export function asItsPod(controller: KubeObject): KubeObject {
  const { metadata, spec = {} } = podTemplateOf(controller) ?? {};
  const { name, namespace } = controller.metadata ?? {};
  return { ...controller, metadata: { ...(name && { name }), ...metadata, ...(namespace && { namespace }) }, spec };
}
