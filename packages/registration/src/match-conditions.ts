import type { k8s, ResourceRule } from "@pratique/core";
import { AS_SENT, NODE_LEASE_NAMESPACE, RELABELING_GROUPS, REVIEW_GROUPS, type WebhookScope } from "@pratique/matcher";
import { distinct } from "./distinct.js";
import { CLUSTER_ROLE_KIND, CONFIGURATION_KINDS, DEFINITION_KIND, LEASE_KIND, REPORTS_GROUP } from "./installation.js";

const GROUP = "request.resource.group";
const RESOURCE = "request.resource.resource";
const SUBRESOURCE = '(has(request.subResource) ? request.subResource : "")';
const IS_NAMESPACED = `(has(request.namespace) && !(${GROUP} == "" && ${RESOURCE} == "namespaces"))`;

/** A Node that cannot renew its Lease becomes unready. Excluding the whole namespace would free Pods there too. */
const IS_HEARTBEAT = `${GROUP} == "${LEASE_KIND.group}" && has(request.namespace) && request.namespace == "${NODE_LEASE_NAMESPACE}"`;

/** Replicas reach the API server through this Service, whose endpoints a restarted API server must first write. */
const IS_API_SERVERS_ADDRESS = [
  'has(request.userInfo.username) && request.userInfo.username == "system:apiserver"',
  'has(request.namespace) && request.namespace == "default" && has(request.name) && request.name == "kubernetes"',
].join(" && ");

const LACKS_NAME = `!has(request.name) && request.operation == "CREATE" && ${GROUP} == "" && ${RESOURCE} == "namespaces"`;

/** These two go by the request's name, which no mutation changes, so that exactly one of them holds. */
export const IS_UNNAMED: k8s.MatchCondition = { name: "an-unnamed-namespace", expression: LACKS_NAME };
export const IS_NAMED: k8s.MatchCondition = { name: "not-an-unnamed-namespace", expression: `!(${LACKS_NAME})` };

const WRITES_CUSTOM_NAMESPACE = `${RESOURCE} == "namespaces" && ${GROUP} != "" && !has(request.subResource) && request.operation != "DELETE"`;

/** These two divide the writes of custom resources that are called `namespaces` from all other requests. */
export const IS_NO_CUSTOM_NAMESPACE: k8s.MatchCondition = {
  name: "not-a-custom-resource-called-namespaces",
  expression: `!(${WRITES_CUSTOM_NAMESPACE})`,
};
export const isCustomNamespaceOutside = (namespaces: readonly string[]): k8s.MatchCondition => ({
  name: "a-custom-resource-called-namespaces",
  expression: `${WRITES_CUSTOM_NAMESPACE} && !(has(request.namespace) && ${isIn("request.namespace", namespaces)})`,
});

const labelsOf = (object: string): string => `(has(${object}.metadata.labels) ? ${object}.metadata.labels : {})`;

export const IS_RELABELING: k8s.MatchCondition = {
  name: "someone-changes-labels",
  expression: [
    `!(has(request.userInfo.groups) && request.userInfo.groups.exists(group, ${isIn("group", RELABELING_GROUPS)}))`,
    `${labelsOf("object")} != ${labelsOf("oldObject")}`,
  ].join(" && "),
};

/** What a webhook's rules cannot leave out, as CEL. A webhook that could not get it anyway pays for none. */
export function matchConditionsOf(
  scope: WebhookScope,
  { id, definitions }: { id: string; definitions: readonly string[] },
): k8s.MatchCondition[] {
  const reaches = (groups: readonly string[]): boolean =>
    scope.resourceRules.some(({ apiGroups }) => apiGroups.some((group) => group === "*" || groups.includes(group)));
  const isOurDefinition = [
    isIn(GROUP, [DEFINITION_KIND.group]),
    "has(request.name)",
    isIn("request.name", definitions),
    'request.operation != "DELETE"',
  ];
  // A policy on every resource would otherwise refuse the reports of its own findings.
  const isOurReport = `${GROUP} == "${REPORTS_GROUP}" && has(request.name) && request.name.startsWith("${id}-")`;
  const exclusions = {
    "not-a-review": reaches(REVIEW_GROUPS) && isIn(GROUP, REVIEW_GROUPS),
    "not-a-heartbeat": reaches([LEASE_KIND.group]) && IS_HEARTBEAT,
    "not-the-api-servers-address": takesAddresses(scope) && IS_API_SERVERS_ADDRESS,
    "not-our-start-up": definitions.length > 0 && reaches([DEFINITION_KIND.group]) && isOurDefinition.join(" && "),
    "not-our-report": definitions.includes(`reports.${REPORTS_GROUP}`) && reaches([REPORTS_GROUP]) && isOurReport,
    "not-our-role": reaches([CLUSTER_ROLE_KIND.group]) && isOurRole(id),
    "not-in-this-version": (scope.versions ?? AS_SENT) !== AS_SENT && needsNoConversion(scope),
    "not-left-out": scope.excludeResourceRules.map(coverageOf).join(" || "),
  };
  return [
    ...Object.entries(exclusions).flatMap(([name, holds]) => (holds ? { name, expression: `!(${holds})` } : [])),
    ...(scope.onlyRelabeling ? [IS_RELABELING] : []),
  ];
}

function takesAddresses({ resourceRules }: WebhookScope): boolean {
  return resourceRules.some(
    ({ apiGroups, resources }) =>
      apiGroups.some((group) => ["*", "", "discovery.k8s.io"].includes(group)) &&
      resources.some((pattern) => /^(\*|services|endpoints|endpointslices)(\/\*)?$/.test(pattern)),
  );
}

/**
 * An upgrade, a rollback and `helm uninstall` must get through while the server is down, and whatever its policies say of
 * the new rights. This is only for those who may delete the webhooks anyway. That test comes last, so that no other
 * request pays for it.
 */
function isOurRole(id: string): string {
  const webhooks = `authorizer.group("${CONFIGURATION_KINDS.validate.group}").resource("validatingwebhookconfigurations")`;
  return [
    isIn(GROUP, [CLUSTER_ROLE_KIND.group]),
    "has(request.name)",
    `(request.name == ${JSON.stringify(id)} || request.name.startsWith(${JSON.stringify(`${id}.`)}))`,
    `${webhooks}.name(${JSON.stringify(id)}).check("delete").allowed()`,
  ].join(" && ");
}

/** A webhook that has objects converted leaves those that are in its versions already to the one that takes them as sent. */
function needsNoConversion({ resourceRules }: WebhookScope): string {
  const groups = distinct(resourceRules.flatMap(({ apiGroups }) => apiGroups));
  const versions = distinct(resourceRules.flatMap(({ apiVersions }) => apiVersions));
  const tests = [
    isIn("request.requestResource.version", versions),
    !groups.includes("*") && isIn("request.requestResource.group", groups),
  ];
  return tests.filter(Boolean).join(" && ");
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
