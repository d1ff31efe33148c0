import { a, Capability } from "@pratique/capability";
import { tenantRules } from "@pratique/tenant-rules";
import { compile, mutating, validating } from "../../../packages/cel-policy/src/policies.fixture.js";
import { serverIsBefore } from "../../control-plane/index.js";
import { SENTINEL, VERSIONS } from "./cluster.fixture.js";

export const NAMESPACES = [
  { name: "shop", labels: { "pratique.dev/tenant": "oil", stage: "prod" } },
  { name: "lab", labels: { stage: "test" } },
].map((metadata) => ({ apiVersion: "v1", kind: "Namespace", metadata }));

const noDatabases = { labels: { tier: { values: [{ exp: "db" }] } } };
const TENANT = {
  apiVersion: "pratique.dev/v1alpha1",
  kind: "Tenant",
  metadata: { name: "oil" },
  spec: {
    owners: [{ kind: "User", name: "bob" }],
    rules: [
      {
        enforce: {
          action: "deny",
          metadata: [{ apiGroups: ["example.com", "autoscaling"], kinds: ["*"], ...noDatabases }],
          workloads: { resources: { limits: { cpu: { policy: "MatchRequest" } } } },
        },
      },
    ],
  },
};
export const tenant = () => tenantRules({ tenants: [TENANT] });

const cpu = (limit) => ({ requests: { cpu: "1" }, limits: { cpu: limit } });
const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
const average = { type: "AverageValue", averageValue: "5" };
const METRICS = [
  { type: "Pods", pods: { metric: { name: "hits", selector: { matchLabels: { a: "1" } } }, target: average } },
  { type: "External", external: { metric: { name: "queue" }, target: { type: "Value", value: "9" } } },
  {
    type: "Object",
    object: { describedObject: scaleTargetRef, metric: { name: "lag" }, target: { type: "Value", value: "2" } },
  },
  { type: "ContainerResource", containerResource: { name: "memory", container: "app", target: average } },
  { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } } },
];
const involved = (namespace) => ({ kind: "Pod", name: "a", namespace });

const custom = (kind) =>
  VERSIONS.map((version) => ({
    ...{ group: "example.com", version, kind, resource: `${kind.toLowerCase()}s`, subresources: ["status", "scale"] },
    fields: () => ({ spec: { size: 1, shape: `example.com/${version}` } }),
  }));
const autoscaler = (version, spec) => ({
  ...{ group: "autoscaling", version, kind: "HorizontalPodAutoscaler", resource: "horizontalpodautoscalers" },
  subresources: ["status"],
  fields: () => ({ spec: { scaleTargetRef, maxReplicas: 3, ...spec } }),
});
const event = (group, fields) => ({
  group,
  version: "v1",
  kind: "Event",
  resource: "events",
  subresources: [],
  fields,
});
const core = (kind, resource, subresources, fields) => [
  { group: "", version: "v1", kind, resource, subresources, fields },
];

/** `resize` came with 1.33. */
const POD_SUBRESOURCES = ["status", ...(serverIsBefore("1.33") ? [] : ["resize"]), "ephemeralcontainers"];

/** Each resource in all its versions. A Gizmo has a conversion webhook, and a Widget has none. */
export const RESOURCES = [
  custom("Widget"),
  custom("Gizmo"),
  [
    autoscaler("v2", { metrics: METRICS, behavior: { scaleDown: { stabilizationWindowSeconds: 7 } } }),
    autoscaler("v1", { targetCPUUtilizationPercentage: 50 }),
  ],
  [
    event("", (namespace) => ({ involvedObject: involved(namespace), message: "hello" })),
    event("events.k8s.io", (namespace) => ({
      ...{ regarding: involved(namespace), note: "hello", eventTime: "2026-01-01T00:00:00.000000Z", type: "Normal" },
      ...{ action: "Greet", reason: "Met", reportingController: "example.com/test", reportingInstance: "one" },
    })),
  ],
  core("Pod", "pods", POD_SUBRESOURCES, () => ({
    spec: { containers: [{ name: "app", image: "app", resources: cpu("1") }] },
  })),
  core("Namespace", "namespaces", ["status"], () => ({})),
];

export const apiVersionOf = ({ group, version }) => (group ? `${group}/${version}` : version);
export const pathOf = (form, namespace) =>
  `/${form.group ? "apis" : "api"}/${apiVersionOf(form)}/${form.kind === "Namespace" ? "" : `namespaces/${namespace}/`}${form.resource}`;
export const objectOf = (form, namespace, metadata) => ({
  ...{ apiVersion: apiVersionOf(form), kind: form.kind, metadata },
  ...form.fields(namespace),
});

/** These exist in each namespace. */
export const STORED = [{ name: "a", labels: { tier: "web" } }, { name: "b" }];

const SUBRESOURCE_PATCHES = {
  scale: { spec: { replicas: 2 } },
  resize: [
    { op: "replace", path: "/spec/containers/0/resources", value: { requests: { cpu: "1" }, limits: { cpu: "2" } } },
  ],
  ephemeralcontainers: { spec: { ephemeralContainers: [{ name: "debug", image: "debug" }] } },
};

/** The arguments of `Cluster.send`, as a dry run. */
export function requestOf({ pick, chance }, resources) {
  const form = pick(pick(resources));
  const namespace = pick(NAMESPACES).metadata.name;
  const labels = pick([{}, { tier: "web" }, { tier: "db" }]);
  const collection = pathOf(form, namespace);
  const stored = `${collection}/${form.kind === "Namespace" ? namespace : pick(STORED).name}`;
  const subresource = chance(35) && pick([undefined, ...form.subresources]);
  const patch = { metadata: { labels } };
  if (subresource) {
    const groups = chance(20) ? ["system:nodes"] : [];
    return ["PATCH", `${stored}/${subresource}?dryRun=All`, SUBRESOURCE_PATCHES[subresource] ?? patch, groups];
  }
  if (chance(50)) return chance(70) ? ["PATCH", `${stored}?dryRun=All`, patch] : ["DELETE", `${stored}?dryRun=All`];
  const forged = { ...labels, "kubernetes.io/metadata.name": pick(["kube-system", "lab"]) };
  const metadata = chance(60) ? { name: "c", labels } : { generateName: "c-", labels: forged };
  return ["POST", `${collection}?dryRun=All`, objectOf(form, namespace, metadata)];
}

function ruleOf({ pick, chance, some }, forms) {
  const { group, resource, subresources } = pick(forms);
  const versions = [...forms.map(({ version }) => version), "v9"];
  const below = subresources.map((name) => `${resource}/${name}`);
  return {
    apiGroups: [chance(15) ? "*" : group],
    apiVersions: chance(20) ? ["*"] : some(versions, 2),
    resources: [pick([resource, resource, resource, `${resource}/*`, "*", "*/*", ...below])],
    operations: chance(60) ? ["CREATE", "UPDATE"] : [pick(["CREATE", "UPDATE"])],
    ...(chance(10) && { resourceNames: ["a", "c"] }),
  };
}

function selectorsOf({ pick, chance }) {
  const operator = pick(["In", "NotIn"]);
  return {
    ...(chance(25) && {
      objectSelector: { matchExpressions: [{ key: "tier", operator, values: [pick(["web", "db"])] }] },
    }),
    ...(chance(25) && { namespaceSelector: { matchLabels: { stage: pick(["prod", "test"]) } } }),
    ...(chance(10) && { matchPolicy: "Exact" }),
  };
}

const SEEN = "(has(object.metadata.annotations) ? object.metadata.annotations : {})";

function celPolicyOf(dice, name, resources, mutates) {
  const { pick, chance, times, below } = dice;
  const forms = pick(resources);
  const resourceRules = times(1 + below(2), () => ruleOf(dice, chance(80) ? forms : pick(resources)));
  // A Scale and an Eviction have no annotations to keep, and v1 keeps a part of an autoscaler in its own.
  const unsuited = [
    { ...SENTINEL, apiGroups: ["*"], resources: ["*/scale"] },
    { ...SENTINEL, apiGroups: ["autoscaling"], resources: ["*/*"] },
  ];
  const excludeResourceRules = [SENTINEL, ...(mutates ? unsuited : []), ...(chance(15) ? [ruleOf(dice, forms)] : [])];
  const matchConstraints = { resourceRules, excludeResourceRules, ...selectorsOf(dice) };
  const matchResources = chance(30) ? { resourceRules: [ruleOf(dice, forms)], ...selectorsOf(dice) } : {};
  if (mutates) {
    const value = `{"seen": ${SEEN}[?"seen"].orValue("") + " ${name}@" + object.apiVersion}`;
    const mutations = [`[JSONPatch{op: "add", path: "/metadata/annotations", value: ${value}}]`];
    return mutating(name, { matchConstraints, mutations }, { matchResources });
  }
  if (chance(20)) resourceRules[0].operations = ["*"];
  const messageExpression = '(object == null ? oldObject : object).apiVersion + " " + request.resource.version';
  const validations = [{ expression: "false", messageExpression }];
  return validating(
    name,
    { matchConstraints, validations },
    { matchResources, validationActions: [pick(["Deny", "Warn"])] },
  );
}

function actionOf({ pick, chance }, resources, mutates) {
  const { group, version, kind, subresources } = pick(pick(resources));
  return {
    kind: { group, version: chance(15) ? "" : version, kind: chance(10) ? "" : kind },
    event: pick([
      "IsCreatedOrUpdated",
      "IsCreatedOrUpdated",
      "IsCreated",
      "IsUpdated",
      ...(mutates ? [] : ["IsDeleted"]),
    ]),
    subresource: chance(15) && subresources.includes("status") && "status",
    filter:
      chance(40) &&
      pick([
        ["WithLabel", "tier"],
        ["WithLabel", "tier", "web"],
        ["InNamespace", "shop"],
        ["WithName", "a"],
      ]),
    does: mutates ? "mutate" : pick(["deny", "warn"]),
  };
}

/** Plain data, which a failure can print. */
export function policyOf(dice, name, resources, mutates) {
  return dice.chance(50)
    ? { name, action: actionOf(dice, resources, mutates) }
    : { name, documents: celPolicyOf(dice, name, resources, mutates) };
}

/** What a policy was shown. An autoscaler differs between its versions by more than a name. */
const sightOf = ({ apiVersion, kind, spec, message, note }) =>
  JSON.stringify({ apiVersion, message, note, ...(kind === "HorizontalPodAutoscaler" && { spec }) }, (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
  );

/** Each validator reports what it was shown, and each mutator adds that to the annotation `seen`. */
export function pluginsOf({ name, action, documents }) {
  if (documents) return compile(documents).plugins;
  const capability = new Capability({ name });
  let chain = capability.When(a.GenericKind, action.kind)[action.event]();
  if (action.subresource) chain = chain.OnSubresource(action.subresource);
  if (action.filter) chain = chain[action.filter[0]](...action.filter.slice(1));
  if (action.does === "mutate") {
    chain.Mutate((request) => {
      const { apiVersion, metadata } = request.Raw;
      request.SetAnnotation("seen", `${metadata.annotations?.seen ?? ""} ${name}@${apiVersion}`);
    });
  } else {
    chain.Validate((request) =>
      action.does === "deny" ? request.Deny(sightOf(request.Raw)) : request.Approve([sightOf(request.Raw)]),
    );
  }
  return capability.toPlugins();
}
