import { describe, expect, test } from "vitest";
import { recommended } from "../index.js";
import { container, createRequest, findingsOf, goodPod, updateRequest } from "../presets.fixture.js";

const object = (apiVersion, kind, fields, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "web", ...(!kind.startsWith("Cluster") && { namespace: "shop" }), ...metadata },
  ...fields,
});
const RBAC = "rbac.authorization.k8s.io/v1";
const role = (verbs, resources, more, metadata) =>
  object(RBAC, "ClusterRole", { rules: [{ apiGroups: [""], verbs, resources, ...more }] }, metadata);
const binding = (name, subject, kind = "ClusterRoleBinding", metadata = {}, roleKind = "ClusterRole") =>
  object(RBAC, kind, { roleRef: { kind: roleKind, name }, subjects: [subject] }, metadata);
const account = (name) => ({ kind: "ServiceAccount", namespace: "shop", name });
const group = (name) => ({ kind: "Group", name });
const service = (spec) => object("v1", "Service", { spec });
const ingress = (annotations) => object("networking.k8s.io/v1", "Ingress", {}, { annotations });
const budget = (spec, metadata) =>
  object(
    "policy/v1",
    "PodDisruptionBudget",
    { spec: { selector: { matchLabels: { app: "web" } }, ...spec } },
    metadata,
  );
const deployment = (app, replicas) =>
  object("apps/v1", "Deployment", { spec: { replicas, template: { metadata: { labels: { app } } } } }, { name: app });
const env = (name, value) => goodPod({ env: [{ name, value }] });
const mounting = (path, { runAsUser = 0, subPath } = {}) =>
  goodPod(
    { volumeMounts: [{ name: "host", subPath, readOnly: true }], securityContext: { runAsUser } },
    { volumes: [{ name: "host", hostPath: { path } }] },
  );

const SNIPPET = "nginx.ingress.kubernetes.io/server-snippet";
const HOST_PATH = "warn no-host-path-volumes";

async function verdict(request) {
  const findings = await findingsOf(["recommended"], request, [deployment("web", 2), deployment("other", 5)]);
  return findings.map(({ action, id }) => `${action} ${id.replace("recommended/", "")}`);
}

const CASES = [
  ["a good Pod", goodPod(), []],
  ["the tag latest", goodPod({ image: "web:latest" }), ["deny pinned-images"]],
  ["a registry's port and no tag", goodPod({ image: "registry.example:5000/web" }), ["deny pinned-images"]],
  ["latest with a digest", goodPod({ image: `web:latest@sha256:${"a".repeat(64)}` }), []],
  ["no resources", goodPod({ resources: {} }), ["deny resource-requests", "deny memory-limits"]],
  ["the Pod's own resources", goodPod({ resources: {} }, { resources: { limits: { cpu: 1, memory: "1Gi" } } }), []],
  [
    "an init container with none",
    goodPod({}, { initContainers: [container({ resources: {} })] }),
    ["deny memory-limits"],
  ],
  [
    "a sidecar with none",
    goodPod({}, { initContainers: [container({ resources: {}, restartPolicy: "Always" })] }),
    ["deny resource-requests", "deny memory-limits"],
  ],
  [
    "no probes",
    goodPod({ ports: [{ containerPort: 80 }], livenessProbe: null }),
    ["warn readiness-probes", "warn liveness-probes"],
  ],
  ["a Job's Pod", goodPod({ ports: [{ containerPort: 80 }], livenessProbe: null }, { restartPolicy: "Never" }), []],
  [
    "writable files",
    goodPod({ securityContext: { readOnlyRootFilesystem: false } }),
    ["warn read-only-root-filesystem"],
  ],
  [
    "the same on Windows",
    goodPod({ securityContext: { readOnlyRootFilesystem: null } }, { os: { name: "windows" } }),
    [],
  ],
  ["a password", env("DB_PASSWORD", "hunter2"), ["warn no-plain-secrets"]],
  ["a switch", env("ALLOW_EMPTY_PASSWORD", "no"), []],
  ["a reference", env("TOKEN", "$(REAL_TOKEN)"), []],
  ["a privileged container", goodPod({ securityContext: { privileged: true } }), ["deny no-privileged"]],
  ["the host's network", goodPod({}, { hostNetwork: true }), ["warn no-host-namespaces"]],
  ["a socket", mounting("/var/run//docker.sock", { runAsUser: 7 }), ["deny no-runtime-socket", HOST_PATH]],
  ["a socket's folder", mounting("/var/run/containerd/"), ["deny no-runtime-socket", HOST_PATH]],
  ["the node's root, as root", mounting("/etc/.."), ["deny no-runtime-socket", HOST_PATH]],
  ["the node's root, as nobody", mounting("/", { runAsUser: 65534 }), [HOST_PATH]],
  ["another part of /run", mounting("/run", { subPath: "udev" }), [HOST_PATH]],
  ["Docker's logs", mounting("/var/lib/docker/containers"), [HOST_PATH]],
  ["every verb", role(["*"], ["pods"]), ["deny no-wildcard-rbac"]],
  ["every resource", role(["get"], ["*"]), ["deny no-wildcard-rbac"]],
  ["every group", role(["get"], ["pods"], { apiGroups: ["*"] }), ["deny no-wildcard-rbac"]],
  ["every kind's scale", role(["update"], ["*/scale"], { apiGroups: ["*"] }), []],
  ["escalate", role(["escalate"], ["roles"], { resourceNames: ["own"] }), ["deny no-escalating-rbac"]],
  ["bind", role(["bind"], ["clusterroles"]), ["deny no-escalating-rbac"]],
  ["bind for one role", role(["bind"], ["clusterroles"], { resourceNames: ["view"] }), []],
  [
    "bind for cluster-admin",
    role(["bind"], ["clusterroles"], { resourceNames: ["cluster-admin"] }),
    ["deny no-escalating-rbac"],
  ],
  ["impersonate", role(["impersonate"], ["groups"]), ["deny no-escalating-rbac"]],
  ["bind on another kind", role(["bind"], ["apiexports"]), []],
  ["an account as cluster-admin", binding("cluster-admin", account("ci")), ["deny no-cluster-admin-accounts"]],
  [
    "all accounts as cluster-admin",
    binding("cluster-admin", group("system:serviceaccounts")),
    ["deny no-cluster-admin-accounts"],
  ],
  ["people as cluster-admin", binding("cluster-admin", group("operators")), ["warn few-cluster-admins"]],
  ["cluster-admin in one namespace", binding("cluster-admin", account("ci"), "RoleBinding"), []],
  ["anonymous users", binding("view", group("system:unauthenticated"), "RoleBinding"), ["deny no-anonymous-access"]],
  ["public discovery", binding("system:service-account-issuer-discovery", group("system:unauthenticated")), []],
  ["kube-public", binding("info", group("system:anonymous"), "RoleBinding", { namespace: "kube-public" }, "Role"), []],
  ["the default account", binding("view", account("default")), ["warn no-default-account-rights"]],
  ["external IPs", service({ externalIPs: ["192.0.2.1"] }), ["deny no-external-ips"]],
  ["a NodePort", service({ type: "NodePort", externalIPs: [] }), ["warn no-node-ports"]],
  ["a snippet", ingress({ [SNIPPET]: "return 200;", "example.com/snippet": "text" }), ["deny no-ingress-snippets"]],
  ["none unavailable", budget({ maxUnavailable: 0 }), ["deny drainable-budgets"]],
  ["all available", budget({ minAvailable: "100%" }), ["deny drainable-budgets"]],
  ["an operator's closed budget", budget({ maxUnavailable: "0%" }, { ownerReferences: [{ kind: "Database" }] }), []],
  ["two of two replicas", budget({ minAvailable: 2 }), ["warn budget-headroom"]],
  ["a percentage that rounds up to all", budget({ minAvailable: "51%" }), ["warn budget-headroom"]],
  ["one of two replicas", budget({ minAvailable: 1 }), []],
  ["a workload that is not known", budget({ minAvailable: 1, selector: { matchLabels: { app: "new" } } }), []],
];

test.each(CASES)("%s", async (_, given, want) => {
  expect(await verdict(createRequest(given))).toEqual(want);
  // An object that is older than the rules can still be labelled.
  const labelled = { ...given, metadata: { ...given.metadata, labels: { team: "shop" } } };
  expect(await verdict(updateRequest(given, labelled))).toEqual([]);
});

test("every rule has a case, in the mode that it is listed with", () => {
  const listed = recommended().validators.map(
    ({ id, mode }) => `${mode === "warn" ? "warn" : "deny"} ${id.split("/")[1]}`,
  );
  expect(new Set(CASES.flatMap(([, , want]) => want))).toEqual(new Set(listed));
});

test("a message says what to change, and never repeats a secret", async () => {
  const say = async (given) =>
    (await findingsOf(["recommended"], createRequest(given))).map(({ field, message }) => `${field}: ${message}`);
  expect(await say(env("API_KEY", "hunter2"))).toEqual([
    'spec.containers[0].env[0].value: container "web" has API_KEY in plain text; put it in a Secret and use valueFrom.secretKeyRef',
  ]);
  expect(await say(role(["get", "*"], ["jobs"], { apiGroups: ["batch"] }))).toEqual([
    "rules[0]: the rule for [get, *] on [jobs] in [batch] has a wildcard in verbs; list only what is needed",
  ]);
});

describe("an update answers for what it adds", () => {
  const old = goodPod({ image: "web", resources: {} });
  const debugged = (ephemeral) => ({ ...old, spec: { ...old.spec, ephemeralContainers: [ephemeral] } });

  test.each([
    ["a pinned image, in a Pod with no limits", old, goodPod({ image: "web:2", resources: {} }), []],
    ["another floating image", old, goodPod({ image: "web:latest", resources: {} }), ["deny pinned-images"]],
    ["a plain debug container", old, debugged({ name: "sh", image: "busybox" }), []],
    ["a privileged one", old, debugged({ name: "sh", securityContext: { privileged: true } }), ["deny no-privileged"]],
    [
      "one more address",
      service({ externalIPs: ["192.0.2.1"] }),
      service({ externalIPs: ["192.0.2.2", "192.0.2.1"] }),
      ["deny no-external-ips"],
    ],
    ["a wider wildcard", role(["*"], ["pods"]), role(["*"], ["pods", "secrets"]), ["deny no-wildcard-rbac"]],
    ["another snippet", ingress({ [SNIPPET]: "a" }), ingress({ [SNIPPET]: "b" }), ["deny no-ingress-snippets"]],
  ])("%s", async (_, stored, next, want) => {
    const subResource = next.spec?.ephemeralContainers && "ephemeralcontainers";
    expect(await verdict(updateRequest(stored, next, { subResource }))).toEqual(want);
  });
});

describe("what Kubernetes keeps for itself passes, and a copy of its marks does not", () => {
  const mirror = goodPod(
    { image: "etcd" },
    {},
    { annotations: { "kubernetes.io/config.mirror": "1" }, resourceVersion: "7" },
  );
  const defaults = role(
    ["*"],
    ["pods"],
    {},
    { labels: { "kubernetes.io/bootstrapping": "rbac-defaults" }, resourceVersion: "7" },
  );
  const controller = (name) => ({ userInfo: { username: `system:serviceaccount:kube-system:${name}-controller` } });
  const node = { userInfo: { username: "system:node:a", groups: ["system:nodes"] } };

  test.each([
    ["a mirror Pod from its node", mirror, node, true],
    ["a mirror Pod in a scan", mirror, { dryRun: true }, true],
    ["a mirror Pod from a user", mirror, {}, false],
    ["another Pod from a node", goodPod({ image: "etcd" }), node, false],
    ["a Pod from its controller", goodPod({ image: "etcd" }), controller("replicaset"), false],
    ["a default role from the API server", defaults, { userInfo: { username: "system:apiserver" } }, true],
    ["an aggregated role", role(["*"], ["pods"]), controller("clusterrole-aggregation"), true],
    ["a default role in a scan", defaults, { dryRun: true }, true],
    ["a default role from a user", defaults, {}, false],
  ])("%s", async (_, given, overrides, passes) => {
    expect(await verdict(createRequest(given, overrides))).toHaveLength(passes ? 0 : 1);
  });
});
