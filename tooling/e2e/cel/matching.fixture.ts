import { configMap, validating, widget } from "../../../packages/cel-policy/src/policies.fixture.js";
import { collectionOf } from "./oracle.fixture.js";

const object = (apiVersion, kind, metadata, rest) => ({ apiVersion, kind, metadata, ...rest });
const labelled = (one, labels) => ({ ...one, metadata: { ...one.metadata, labels } });
const podSpec = { containers: [{ name: "web", image: "web:1" }] };
const selector = { app: "web" };
const scaling = { maxReplicas: 2, scaleTargetRef: { kind: "Deployment", name: "old", apiVersion: "apps/v1" } };

export const NAMESPACES = [
  object("v1", "Namespace", { name: "prod", labels: { env: "prod", team: "red" } }),
  object("v1", "Namespace", { name: "dev", labels: { env: "dev" } }),
];

const namespaced = (name, namespace) => [
  configMap(name, {}, { namespace }),
  object("v1", "Pod", { name, namespace }, { spec: podSpec }),
  object(
    "apps/v1",
    "Deployment",
    { name, namespace },
    { spec: { selector: { matchLabels: selector }, template: { metadata: { labels: selector }, spec: podSpec } } },
  ),
  object("autoscaling/v1", "HorizontalPodAutoscaler", { name, namespace }, { spec: scaling }),
  { ...widget(name, {}), metadata: { name, namespace } },
];

const everyKind = (name) => [
  ...namespaced(name, "prod"),
  ...namespaced(name, "dev"),
  object("v1", "Namespace", { name }),
  object("v1", "Node", { name }),
  object("rbac.authorization.k8s.io/v1", "ClusterRole", { name }),
];

/** What must exist for `randomCall`. */
export const EXISTING = everyKind("old").map((one, i) => labelled(one, i % 2 ? { env: "prod" } : { team: "red" }));

const SUBRESOURCES = {
  Pod: ["status", "ephemeralcontainers", "eviction", "exec"],
  Deployment: ["status", "scale"],
  HorizontalPodAutoscaler: ["status"],
  Namespace: ["status"],
  Node: ["status"],
};

/** The arguments of `Oracle.send`. */
export function randomCall({ pick, chance }) {
  const labels = pick([{}, { env: "prod" }, { env: "dev", team: "blue" }, { team: "red" }]);
  const inAnyVersion = (one) =>
    /^(autoscaling|example)/.test(one.apiVersion) && chance(50)
      ? { ...one, apiVersion: one.apiVersion.replace("v1", "v2") }
      : one;
  if (chance(30)) {
    const created = inAnyVersion(labelled(pick(everyKind("new")), labels));
    return ["POST", collectionOf(created), created];
  }
  const target = inAnyVersion(pick(EXISTING));
  const path = `${collectionOf(target)}/old`;
  const patch = (at, body) => ["PATCH", at, body, { "content-type": "application/merge-patch+json" }];
  const subresource = chance(60) ? pick(SUBRESOURCES[target.kind] ?? [""]) : "";
  if (subresource === "exec") return ["POST", `${path}/exec?command=sh&stdout=true`];
  if (subresource === "eviction") return ["POST", `${path}/eviction`, object("policy/v1", "Eviction", { name: "old" })];
  if (subresource === "scale") return patch(`${path}/scale`, { spec: { replicas: 3 } });
  if (!subresource && chance(40)) return ["DELETE", path];
  return patch(subresource ? `${path}/${subresource}` : path, {
    metadata: { labels: { env: null, team: null, ...labels } },
  });
}

function randomResources({ pick, chance, some, times, below }, hasRules) {
  const either = (choices) => (chance(55) ? ["*"] : some(choices, 3));
  const plain = [
    "configmaps",
    "pods",
    "deployments",
    "horizontalpodautoscalers",
    "widgets",
    "namespaces",
    "nodes",
    "clusterroles",
  ];
  const rule = () => ({
    apiGroups: either(["", "apps", "autoscaling", "example.com", "rbac.authorization.k8s.io"]),
    apiVersions: either(["v1", "v2", "v1beta1"]),
    operations: either(["CREATE", "UPDATE", "DELETE", "CONNECT"]),
    resources: chance(50)
      ? pick([["*"], ["*/*"], ["*/*"], ["*/status"], ["*", "pods/*"]])
      : [...some(plain, 4), pick(["pods/*", "pods/exec", "pods/eviction", "deployments/scale", "namespaces/status"])],
    ...(chance(20) && { scope: pick(["*", "Cluster", "Namespaced"]) }),
    ...(chance(12) && { resourceNames: [pick(["old", "new"])] }),
  });
  const requirement = () => {
    const operator = pick(["In", "NotIn", "Exists", "DoesNotExist"]);
    const values = operator.endsWith("In") ? some(["prod", "dev", "red", "old"], 2) : undefined;
    return { key: pick(["env", "team", "kubernetes.io/metadata.name"]), operator, values };
  };
  const labelSelector = () =>
    chance(30)
      ? { matchLabels: pick([{}, { env: "prod" }, { team: "red" }]) }
      : { matchExpressions: times(1 + below(2), requirement) };
  return {
    ...(hasRules && { resourceRules: times(1 + below(2), rule) }),
    ...(chance(20) && { excludeResourceRules: [rule()] }),
    ...(chance(25) && { namespaceSelector: labelSelector() }),
    ...(chance(25) && { objectSelector: labelSelector() }),
    ...(chance(40) && { matchPolicy: pick(["Exact", "Equivalent"]) }),
  };
}

const SEEN =
  "request.kind.version + ' ' + request.resource.version + ' ' + (object == null ? '-' : string(object.apiVersion))";

/** A policy and a binding that warn, with the policy's name and the version that it saw, wherever they match. */
export function randomMatching(name, dice) {
  const validations = [{ expression: "false", messageExpression: `'${name} ' + ${SEEN}`, message: name }];
  const matchResources = dice.chance(40) ? randomResources(dice, dice.chance(50)) : undefined;
  const binding = { validationActions: ["Warn"], matchResources };
  return validating(name, { matchConstraints: randomResources(dice, true), validations }, binding);
}
