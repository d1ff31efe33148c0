import { expect, test } from "vitest";
import { MemoryCluster } from "./memory-cluster.js";

const object = (kind: string, metadata: object, rest: object) => ({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind,
  metadata,
  ...rest,
});
const bind = (name: string, namespace: string | undefined, role: string, subject: object, kind = "ClusterRole") =>
  object(
    namespace ? "RoleBinding" : "ClusterRoleBinding",
    { name, namespace },
    { roleRef: { kind, name: role }, subjects: [subject] },
  );
const gathers = (label: string) => ({
  aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [label]: "true" } }] },
});

const cluster = new MemoryCluster([
  object("ClusterRole", { name: "admin", labels: { "to-edit": "true" } }, gathers("to-admin")),
  object("ClusterRole", { name: "edit", labels: { "to-admin": "true" } }, gathers("to-edit")),
  object(
    "ClusterRole",
    { name: "scaler", labels: { "to-edit": "true" } },
    { rules: [{ verbs: ["update"], apiGroups: ["*"], resources: ["*/scale"] }] },
  ),
  object("ClusterRole", { name: "logs" }, { rules: [{ verbs: ["get"], nonResourceURLs: ["/logs/*"] }] }),
  object(
    "Role",
    { name: "tls", namespace: "shop" },
    { rules: [{ verbs: ["*"], apiGroups: [""], resources: ["secrets"], resourceNames: ["tls"] }] },
  ),
  bind("admins", "shop", "admin", { kind: "User", name: "ann" }),
  bind("operators", undefined, "logs", { kind: "Group", name: "ops" }),
  bind("web", "shop", "tls", { kind: "ServiceAccount", name: "web" }, "Role"),
  bind("dangling", "shop", "gone", { kind: "User", name: "bo" }),
]);

const web = { username: "system:serviceaccount:shop:web" };
const secret = { verb: "get", resource: "secrets", namespace: "shop", name: "tls" };
const scale = { verb: "update", group: "apps", resource: "deployments", subresource: "scale", namespace: "shop" };
const allowedBy = (words: string) => ({ allowed: true, reason: `RBAC: allowed by ${words}` });
const refused = { allowed: false, reason: "" };

test.each([
  {
    name: "system:masters may do anything",
    user: { groups: ["system:masters"] },
    ask: secret,
    want: { allowed: true, reason: "" },
  },
  {
    name: "aggregation is followed, through a cycle too",
    user: { username: "ann" },
    ask: scale,
    want: allowedBy('RoleBinding "admins/shop" of ClusterRole "admin" to User "ann"'),
  },
  {
    name: "a RoleBinding stays in its namespace",
    user: { username: "ann" },
    ask: { ...scale, namespace: "bank" },
    want: refused,
  },
  {
    name: "a subresource does not give its resource",
    user: { username: "ann" },
    ask: { ...scale, subresource: "" },
    want: refused,
  },
  {
    name: "an account is in its binding's namespace",
    user: web,
    ask: secret,
    want: allowedBy('RoleBinding "web/shop" of Role "tls" to ServiceAccount "web/shop"'),
  },
  { name: "named resources do not give the others", user: web, ask: { ...secret, name: undefined }, want: refused },
  {
    name: "a missing role is named",
    user: { username: "bo" },
    ask: secret,
    want: { allowed: false, reason: 'RBAC: clusterrole.rbac.authorization.k8s.io "gone" not found' },
  },
])("$name", ({ user, ask, want }) => {
  expect(cluster.authorize({ user, resourceAttributes: ask })).toEqual(want);
});

test("a path is matched by its prefix", () => {
  const ask = (path: string) =>
    cluster.authorize({ user: { groups: ["ops"] }, nonResourceAttributes: { verb: "get", path } });
  expect(ask("/logs/app")).toEqual(allowedBy('ClusterRoleBinding "operators" of ClusterRole "logs" to Group "ops"'));
  expect(ask("/logs")).toEqual(refused);
});
