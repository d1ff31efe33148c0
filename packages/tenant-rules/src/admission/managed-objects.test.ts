import { describe, expect, test } from "vitest";
import { lintTenant, tenantRules } from "../index.js";
import { ada, admission, LABEL, namespace, object, podWith, root, stranger, tenant } from "../tenants.fixture.js";

const RBAC = "rbac.authorization.k8s.io";
const controller = (name) => ({ username: `system:serviceaccount:kube-system:${name}` });
const deletion = (oldObject, userInfo = ada) => ({ operation: "DELETE", object: null, oldObject, userInfo });
const kept = (apiVersion, kind, name, metadata) =>
  object(apiVersion, kind, {}, { name, labels: { [LABEL]: "shop" }, ...metadata });
const policy = (name, metadata) => kept("networking.k8s.io/v1", "NetworkPolicy", name, metadata);
const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } };
const pull = { kind: "Secret", namespace: "platform", name: "pull" };

describe("objects in every namespace", () => {
  const shop = tenant({
    networkPolicies: { items: [{ podSelector: {} }] },
    rules: [{ copies: [pull] }, { namespaceSelector: { matchLabels: { env: "prod" } }, objects: [settings] }],
  });

  test.each([
    policy("pratique-shop-0"),
    kept("v1", "Secret", "pull"),
    kept(`${RBAC}/v1`, "RoleBinding", "pratique:admin:1"),
  ])("only an administrator writes the $kind", async (stored) => {
    const { judge } = await admission(shop);
    const unlabelled = { ...stored, metadata: { ...stored.metadata, labels: {} } };
    const denial = [expect.stringMatching(/is managed by Tenant shop.*--administrator/)];
    expect((await judge(unlabelled)).denials).toEqual(denial);
    expect((await judge(unlabelled, { oldObject: stored })).denials).toEqual(denial);
    expect((await judge(stored, deletion(stored))).denials).toEqual(denial);
    for (const user of [root, controller("namespace-controller")])
      expect((await judge(stored, deletion(stored, user))).denials).toEqual([]);
  });

  test("the guard leaves alone an owner's copy, an unselected namespace, and one that is terminating", async () => {
    const going = namespace("going", "shop", {}, { deletionTimestamp: "2026-01-01T00:00:00Z" });
    const { judge } = await admission(shop, [going]);
    for (const stored of [
      policy("mine"),
      kept("v1", "ConfigMap", "settings"),
      policy("pratique-shop-0", { namespace: "going" }),
    ])
      expect((await judge(stored, deletion(stored))).denials).toEqual([]);
  });

  test("a label that an object's template reads is guarded", async () => {
    const objects = [{ ...settings, data: { zone: '{{ index .namespace.metadata.labels "zone" }}' } }];
    const { judge } = await admission(tenant({ rules: [{ objects }] }));
    expect((await judge(namespace("web", "shop", { zone: "b" }))).denials).toEqual([
      expect.stringContaining("spec.rules[0].objects[0]"),
    ]);
  });

  test.each([
    [{ objects: [{ ...settings, metadata: {} }] }, "objects[0].metadata.name"],
    [{ objects: [{ ...settings, kind: "Namespace" }] }, "objects[0].kind"],
    [{ objects: [{ ...settings, metadata: { name: "a", namespace: "b" } }] }, "objects[0].metadata.namespace"],
    [{ objects: [{ ...settings, metadata: { name: "{{ .tenant.kind }}" } }] }, "objects[0].metadata.name"],
    [{ objects: [{ ...settings, data: { a: "{{ range }}" } }] }, "objects[0].data.a"],
    [
      { objects: [{ ...settings, metadata: { name: "a", labels: { "owner.pratique.dev/promote": "true" } } }] },
      "objects[0].metadata.labels[owner.pratique.dev/promote]",
    ],
    [{ copies: [{ ...pull, kind: "RoleBinding" }] }, "copies[0].kind"],
  ])("an error names the field: $1", (rule, path) => {
    expect(lintTenant(tenant({ rules: [rule] })).map((problem) => problem.path)).toEqual([`spec.rules[0].${path}`]);
  });

  test("a misspelt field of a NetworkPolicy is an error, since it would open the policy", () => {
    expect(lintTenant(tenant({ networkPolicies: { items: [{ ingress: [{ form: [] }] }] } }))).toMatchObject([
      { severity: "error", path: "spec.networkPolicies.items[0].ingress[0].form" },
    ]);
  });

  test("the Tenant's writer must hold the rights that Pratique uses for them", async () => {
    const verbs = ["create", "update", "patch", "delete"];
    const role = { kind: "ClusterRole", name: "writer" };
    const rules = [{ apiGroups: ["", RBAC], resources: ["secrets", "configmaps", "roles", "rolebindings"], verbs }];
    const { judge } = await admission(
      [],
      [
        object(`${RBAC}/v1`, "ClusterRole", { rules }, { name: "writer", namespace: undefined }),
        object(
          `${RBAC}/v1`,
          "ClusterRoleBinding",
          { roleRef: role, subjects: [{ kind: "User", name: "sam" }] },
          { namespace: undefined },
        ),
      ],
    );
    const write = async (spec) => (await judge(tenant({ owners: [], ...spec }), { userInfo: stranger })).denials.join();
    const keeping = (kind, rest) => ({
      rules: [{ objects: [{ ...settings, apiVersion: `${RBAC}/v1`, kind, ...rest }] }],
    });
    expect(await write({ rules: [{ objects: [settings] }] })).toBe("");
    expect(await write({ limitRanges: { items: [{ limits: [] }] } })).toContain("may not create limitranges");
    expect(await write({ rules: [{ copies: [pull] }] })).toContain("may not get the Secret platform/pull");
    expect(await write(keeping("Role"))).toContain("may not escalate");
    expect(await write(keeping("RoleBinding", { roleRef: { ...role, name: "admin" } }))).toContain("may not bind");
  });

  test("Pratique asks for the rights to the kinds that are named or given, and to no others", () => {
    const deletable = (options) =>
      tenantRules(options).needs.flatMap(({ resource, verbs }) => (verbs?.includes("delete") && resource) || []);
    expect(deletable({})).toEqual(["networkpolicies", "limitranges"]);
    expect(deletable({ tenants: [shop], objectResources: [`roles.${RBAC}`] }).slice(2)).toEqual([
      "secrets",
      "configmaps",
      "roles",
    ]);
    for (const text of ["Secret", "roles", "nodes", "*"])
      expect(() => deletable({ objectResources: [text] })).toThrow("--tenant-object");
  });
});

describe("a cordoned Tenant", () => {
  const frozen = [tenant({ cordoned: true }), tenant({}, "lab")];
  const pod = podWith();
  const shop = namespace("shop", "shop");
  const going = (finalizers) => podWith({}, { deletionTimestamp: "2026-01-01T00:00:00Z", finalizers });
  const scale = {
    subResource: "scale",
    resource: { group: "apps", version: "v1", resource: "deployments" },
    oldObject: object("autoscaling/v1", "Scale"),
  };

  test.each([
    ["a creation", pod, {}],
    ["an update by anyone", podWith({}, { labels: { a: "b" } }), { oldObject: pod, userInfo: stranger }],
    ["a deletion", pod, deletion(pod)],
    ["an eviction", pod, { subResource: "eviction" }],
    ["scaling", object("autoscaling/v1", "Scale", { spec: { replicas: 2 } }), scale],
    ["a new namespace", namespace("web", "shop"), {}],
    ["the deletion of a namespace", shop, deletion(shop)],
  ])("refuses %s", async (_, given, overrides) => {
    const { judge } = await admission(frozen);
    expect((await judge(given, overrides)).denials).toEqual([expect.stringContaining("spec.cordoned")]);
    expect((await judge(given, { ...overrides, userInfo: root })).denials).toEqual([]);
  });

  test.each([
    ["a replacement Pod", pod, { userInfo: controller("replicaset-controller") }],
    ["the kubelet's deletion", pod, deletion(pod, { username: "system:node:a", groups: ["system:nodes"] })],
    ["a finalizer's removal", going([]), { oldObject: going(["example.com/hold"]) }],
    ["a status", pod, { oldObject: pod, subResource: "status" }],
    ["an Event", object("v1", "Event"), {}],
    ["another Tenant's namespace", namespace("lab", "lab"), {}],
  ])("lets %s pass", async (_, given, overrides) => {
    expect((await (await admission(frozen)).judge(given, overrides)).denials).toEqual([]);
  });
});

test("preventDeletion holds against administrators too", async () => {
  const { judge } = await admission(tenant());
  const remove = async (stored) => (await judge(stored, deletion(stored, root))).denials;
  expect(await remove(tenant({ preventDeletion: true }))).toEqual([expect.stringContaining("spec.preventDeletion")]);
  expect(await remove(tenant({ preventDeletion: false }))).toEqual([]);
});
