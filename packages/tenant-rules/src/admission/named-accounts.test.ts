import { MemoryCluster } from "@pratique/core";
import { Engine, Rehearsal, RehearsalView } from "@pratique/engine";
import { expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { tenantRules } from "../index.js";
import { BINDING_LABEL } from "../names.js";
import { ada, admission, LABEL, namespace, root, tenant } from "../tenants.fixture.js";

const byUsername = { kind: "ServiceAccount", name: "system:serviceaccount:ci:deployer" };
const account = { kind: "ServiceAccount", name: "deployer", namespace: "ci" };
const bindings = [{ clusterRoleName: "view", subjects: [account] }];
const bound = (subject, name = "left-over") => ({
  objects: [
    {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRoleBinding",
      metadata: { name },
      roleRef: { kind: "ClusterRole", name: "cluster-admin" },
      subjects: [subject],
    },
  ],
});
const boundIn = (where, metadata = {}) => ({
  objects: [
    namespace("lab-dev", "lab"),
    namespace("shop-dev", "shop"),
    {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "RoleBinding",
      metadata: { name: "left-over", namespace: where, ...metadata },
      roleRef: { kind: "ClusterRole", name: "admin" },
      subjects: [account],
    },
  ],
});
const joining = (name) => ({
  objects: [
    {
      apiVersion: "pratique.dev/v1alpha1",
      kind: "TenantOwner",
      metadata: { name: "robot", labels: { [LABEL]: name } },
      spec: byUsername,
    },
  ],
});

test.each([
  ["a ClusterRoleBinding", bound(account), 'the ClusterRoleBinding "left-over"'],
  ["one that has its username", bound({ ...byUsername, kind: "User" }), "the ClusterRoleBinding"],
  ["one that has its group", bound({ kind: "Group", name: "system:serviceaccounts:ci" }), "the ClusterRoleBinding"],
  ["--administrator", { options: { administrators: [byUsername, { kind: "User", name: "root" }] } }, "--administrator"],
  ["another Tenant's owners", { lab: { owners: [byUsername] } }, "another Tenant"],
  ["another Tenant's bindings", { lab: { additionalRoleBindings: bindings } }, "another Tenant"],
  ["another Tenant's rule", { lab: { rules: [{ permissions: { bindings } }] } }, "another Tenant"],
  ["another Tenant's TenantOwner", joining("lab"), 'the TenantOwner "robot"'],
  ["a RoleBinding outside Tenants", boundIn("kube-system"), 'the RoleBinding "kube-system/left-over"'],
  ["a RoleBinding of another Tenant", boundIn("lab-dev"), "a RoleBinding of another Tenant"],
  ["one that has that Tenant's label", boundIn("lab-dev", { labels: { [LABEL]: "lab" } }), "a RoleBinding of"],
  ["a RoleBinding that the controller keeps", boundIn("lab-dev", { labels: { [BINDING_LABEL]: "true" } }), undefined],
  ["a RoleBinding of its own Tenant", boundIn("shop-dev"), undefined],
  ["a RoleBinding in that same namespace", boundIn("ci"), undefined],
  ["its own Tenant's TenantOwner", joining("shop"), undefined],
  ["its own Tenant", { shop: { additionalRoleBindings: bindings } }, undefined],
  ["the owners' right to create namespaces", bound(account, "pratique-namespace-creator"), undefined],
  ["the owners' right to read the Tenant", bound(account, "pratique:tenant:shop"), undefined],
  ["the group of all accounts", bound({ kind: "Group", name: "system:serviceaccounts" }), undefined],
])("a new namespace whose account is named by %s", async (_, { shop, lab, objects, options }, grantor) => {
  const { judge } = await admission([tenant(shop), tenant({ owners: [], ...lab }, "lab")], objects, options);
  expect((await judge(namespace("ci", "shop"))).denials).toEqual(
    grantor ? [expect.stringContaining(`metadata.name: ${grantor}`)] : [],
  );
  expect((await judge(namespace("ci-2", "shop"))).denials).toEqual([]);
  expect((await judge(namespace("ci", "shop"), { userInfo: root })).denials).toEqual([]);
});

test.each([
  ["lab-dev", []],
  ["kube-system", [expect.stringContaining("kube-system/left-over")]],
])("a name with the Tenant's forced prefix, whose account is named by a RoleBinding in %s", async (where, denials) => {
  const { objects } = boundIn(where);
  objects.at(-1).subjects = [{ ...account, namespace: "shop-ci" }];
  const { judge } = await admission([tenant({ forceTenantPrefix: true }), tenant({ owners: [] }, "lab")], objects);
  expect((await judge(namespace("shop-ci", "shop"))).denials).toEqual(denials);
});

test("a name without the forced prefix, which an exception can admit, does not show whom the rights are for", async () => {
  const tenants = [tenant({ forceTenantPrefix: true }), tenant({ owners: [] }, "lab")];
  const { judge } = await admission(tenants, boundIn("lab-dev").objects);
  expect((await judge(namespace("ci", "shop"))).denials).toContainEqual(
    expect.stringContaining("a RoleBinding of another Tenant"),
  );
});

test("offline, a RoleBinding's namespace counts as it is stored, and not as a later manifest has it", async () => {
  const cluster = new RehearsalView(new MemoryCluster(boundIn("shop-dev").objects));
  cluster.later.set([namespace("shop-dev")], (manifest) => manifest);
  const engine = new Engine({ cluster });
  await engine.load([tenantRules({ tenants: [tenant()] })]);
  const request = createRequest(namespace("ci", "shop"), { userInfo: ada });
  expect((await new Rehearsal({ engine, cluster }).review(request)).findings).toEqual([]);
});

test("a namespace that the Tenant has already is left to the API server, and can be edited", async () => {
  const stored = namespace("ci", "shop");
  const { judge } = await admission(tenant(), [stored, ...bound(account).objects]);
  expect((await judge(stored)).denials).toEqual([]);
  expect((await judge(namespace("ci", "shop", { a: "b" }), { oldObject: stored })).denials).toEqual([]);
});
