import { type KubeObject, type MatchResources, podTemplateOf, type ResourceRule, WORKLOADS } from "@pratique/core";
import type { ReadContext } from "../documents/read-context.js";
import type { KyvernoPolicy } from "../model.js";

const CONTROLLERS = WORKLOADS.filter(({ group }) => group !== "");

/** The plurals of the controllers that a policy covers besides Pods. `listed` may also name them by kind. */
export function readControllers(
  constraints: MatchResources,
  listed: string[] | undefined,
  readContext: ReadContext,
): string[] {
  if (!isForPodsAlone(constraints)) return [];
  const all = CONTROLLERS.map(({ resource }) => resource);
  const named = listed?.flatMap((name, i) => {
    const resource = all.find((plural) => [plural, plural.slice(0, -1)].includes(name.toLowerCase()));
    const message = `${JSON.stringify(name)} gets no rules, since it is not one of ${all.join(", ")}`;
    if (!resource) readContext.warnings.push({ path: `spec.autogen.podControllers.controllers[${i}]`, message });
    return resource ?? [];
  });
  return named ?? all;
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

/** The same policy for its Pod controllers. Undefined if it covers none. */
export function forControllers(policy: KyvernoPolicy): KyvernoPolicy | undefined {
  const { resourceRules: [podRule] = [], namespaceSelector } = policy.constraints;
  const resourceRules = CONTROLLERS.filter(({ resource }) => policy.controllers.includes(resource)).map(
    ({ group, version, resource }) => ({
      apiGroups: [group],
      apiVersions: [version],
      resources: [resource],
      operations: podRule?.operations ?? [],
    }),
  );
  return resourceRules.length > 0 ? { ...policy, constraints: { resourceRules, namespaceSelector } } : undefined;
}

/** A controller with its template's `spec` and `metadata`. A template has no name or namespace, so those stay. */
export function asItsPod(controller: KubeObject): KubeObject {
  const { metadata, spec = {} } = podTemplateOf(controller) ?? {};
  const { name, namespace } = controller.metadata ?? {};
  return { ...controller, metadata: { ...(name && { name }), ...metadata, ...(namespace && { namespace }) }, spec };
}
