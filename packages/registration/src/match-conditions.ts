import type { k8s, ResourceRule } from "@pratique/core";
import type { WebhookScope } from "@pratique/matcher";
import { DEFINITION_KIND, LEASE_KIND } from "./installation.js";

/** A policy that asks for a review would otherwise call itself. */
const REVIEW_GROUPS = ["authentication.k8s.io", "authorization.k8s.io"];

const GROUP = "request.resource.group";
const RESOURCE = "request.resource.resource";
const SUBRESOURCE = '(has(request.subResource) ? request.subResource : "")';
const IS_NAMESPACED = `(has(request.namespace) && !(${GROUP} == "" && ${RESOURCE} == "namespaces"))`;

/** A Node that cannot renew its Lease becomes unready. Excluding the whole namespace would free Pods there too. */
const IS_HEARTBEAT = `${GROUP} == "${LEASE_KIND.group}" && has(request.namespace) && request.namespace == "kube-node-lease"`;

/** What a webhook's rules cannot leave out, as CEL. A webhook that could not get it anyway pays for none. */
export function matchConditionsOf(scope: WebhookScope, definitions: readonly string[]): k8s.MatchCondition[] {
  const reaches = (groups: readonly string[]): boolean =>
    scope.resourceRules.some(({ apiGroups }) => apiGroups.some((group) => group === "*" || groups.includes(group)));
  const isOurDefinition = [
    isIn(GROUP, [DEFINITION_KIND.group]),
    "has(request.name)",
    isIn("request.name", definitions),
    'request.operation != "DELETE"',
  ];
  const exclusions = {
    "not-a-review": reaches(REVIEW_GROUPS) && isIn(GROUP, REVIEW_GROUPS),
    "not-a-heartbeat": reaches([LEASE_KIND.group]) && IS_HEARTBEAT,
    "not-our-start-up": definitions.length > 0 && reaches([DEFINITION_KIND.group]) && isOurDefinition.join(" && "),
    "not-left-out": scope.excludeResourceRules.map(coverageOf).join(" || "),
  };
  return Object.entries(exclusions).flatMap(([name, holds]) => (holds ? { name, expression: `!(${holds})` } : []));
}

/** The resources of a derived rule all have their wildcards in the same places. */
function coverageOf({ apiGroups, resources, operations, scope }: ResourceRule): string {
  const pairs = resources.map((pattern) => {
    const [resource = "", subresource = ""] = pattern.split("/");
    return { resource, subresource };
  });
  const parts = (
    [
      ["resource", RESOURCE],
      ["subresource", SUBRESOURCE],
    ] as const
  ).filter(([part]) => pairs[0]?.[part] !== "*");
  const names = pairs.map((pair) => parts.map(([part]) => pair[part]).join("/"));
  const tests = [
    !apiGroups.includes("*") && isIn(GROUP, apiGroups),
    parts.length > 0 && isIn(parts.map(([, value]) => value).join(' + "/" + '), names),
    isIn("request.operation", operations),
    scope !== "*" && `${scope === "Cluster" ? "!" : ""}${IS_NAMESPACED}`,
  ];
  return tests.filter(Boolean).join(" && ");
}

function isIn(value: string, choices: readonly string[]): string {
  return `${value} in ${JSON.stringify(choices)}`;
}
