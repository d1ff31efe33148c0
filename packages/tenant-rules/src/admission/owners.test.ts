import { expect, test, vi } from "vitest";
import { ClusterAdmins } from "../administrators.js";
import { lintTenant, tenantFormat } from "../index.js";
import { ada, admission, LABEL, namespace, object, podWith, root, stranger, tenant } from "../tenants.fixture.js";

const RBAC = "rbac.authorization.k8s.io";
const PROMOTE = "owner.pratique.dev/promote";
const robot = { username: "system:serviceaccount:shop:ci" };

const tenantOwner = (labels, spec = {}, apiVersion = "pratique.dev/v1alpha1") => ({
  apiVersion,
  kind: "TenantOwner",
  metadata: { name: "sam", labels },
  spec: { kind: "User", name: "sam", ...spec },
});
const account = (labels) => object("v1", "ServiceAccount", {}, { name: "ci", labels });
const rights = (name, ...rules) => [
  { apiVersion: `${RBAC}/v1`, kind: "ClusterRole", metadata: { name }, rules },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRoleBinding",
    metadata: { name },
    roleRef: { kind: "ClusterRole", name },
    subjects: [{ kind: "User", name }],
  },
];
const binding = (...resourceNames) => ({
  apiGroups: [RBAC],
  resources: ["clusterroles"],
  verbs: ["bind"],
  resourceNames,
});
const everything = { apiGroups: ["*"], resources: ["*"], verbs: ["*"] };
const matching = tenant({
  permissions: { matchOwners: [{ matchLabels: { a: "1" } }, { matchLabels: { team: "web" } }] },
});

test("whoever may do everything is an administrator, and a refusal names the option", async () => {
  const move = async (rule) =>
    (await admission(tenant(), rights("sam", rule))).judge(namespace("web", "shop"), {
      userInfo: stranger,
      oldObject: namespace("web"),
    });
  expect((await move(everything)).denials).toEqual([]);
  expect((await move({ ...everything, apiGroups: ["", "pratique.dev"] })).denials).toEqual([
    expect.stringMatching(/only an administrator may give.*--administrator/),
  ]);
});

test("the authorizer's answer is kept for a moment, and a failure is not", async () => {
  const admins = Object.assign(new ClusterAdmins(), { clock: { now: () => 0 } });
  const authorize = vi
    .fn()
    .mockResolvedValueOnce({ allowed: false, error: "down" })
    .mockResolvedValue({ allowed: true });
  expect([await admins.includes(ada, { authorize }), await admins.includes(ada, { authorize })]).toEqual([false, true]);
  expect(admins.includes(ada, { authorize })).toBe(true);
  expect(authorize).toHaveBeenCalledTimes(2);
  authorize.mockResolvedValue({ allowed: false });
  admins.clock.now = () => 5000;
  expect(await admins.includes(ada, { authorize })).toBe(false);
});

test.each([
  { name: "that a selector matches", stored: tenantOwner({ team: "web" }), owns: true },
  { name: "whose label names the Tenant", stored: tenantOwner({ [LABEL]: "shop" }), owns: true },
  { name: "that nothing matches", stored: tenantOwner({ team: "db", [LABEL]: "lab" }), owns: false },
  { name: "that is invalid", stored: tenantOwner({ team: "web" }, { clusterRoles: 1 }), owns: false },
  {
    name: "of Capsule's",
    stored: tenantOwner({ "projectcapsule.dev/tenant": "shop" }, {}, "capsule.clastix.io/v1beta2"),
    owns: true,
  },
])("a TenantOwner $name: owns is $owns", async ({ stored, owns }) => {
  const options = { readsCapsuleLabel: true };
  for (const { judge } of [
    await admission(matching, [stored], options),
    await admission(matching, [], { ...options, tenantOwners: [stored] }),
  ]) {
    expect((await judge(namespace("web", "shop"), { userInfo: stranger })).allowed).toBe(owns);
    if (owns)
      expect((await judge(namespace("web"), { userInfo: stranger })).object.metadata.labels[LABEL]).toBe("shop");
  }
});

test("a TenantOwner of no Tenant is a tenant user, unless it says otherwise", async () => {
  const create = async (spec) =>
    (await admission(tenant(), [tenantOwner({}, spec)])).judge(namespace("web"), { userInfo: stranger });
  expect((await create({})).denials).toEqual([expect.stringContaining("must belong to a Tenant")]);
  expect((await create({ aggregate: false })).denials).toEqual([]);
});

test("TenantOwners load from files, and an error names the field", () => {
  const documents = [tenant({}, "sam"), tenantOwner({})].map((one) => ({ source: "t.yaml", object: one }));
  expect(documents.every((one) => tenantFormat().accepts(one.object))).toBe(true);
  expect(tenantFormat().compile(documents, { notice: () => undefined })).toHaveLength(1);
  expect(lintTenant(tenantOwner({}, { kind: "ServiceAccount" }))).toMatchObject([{ path: "spec.name" }]);
  expect(lintTenant({ ...tenantOwner({}), spec: null })).toMatchObject([{ path: "spec" }]);
});

test("whoever writes a TenantOwner must be allowed to grant all that it leads to", async () => {
  const promoting = tenant({ rules: [{ permissions: { promotions: [{ clusterRoles: ["edit"] }] } }] });
  const { judge } = await admission(promoting, rights("sam", binding("view", "pratique-namespace-owner")));
  const write = async (given, oldObject, userInfo = stranger) => (await judge(given, { userInfo, oldObject })).denials;
  const viewer = { clusterRoles: ["view"] };
  expect(await write(tenantOwner({}, viewer))).toEqual([]);
  expect(await write(tenantOwner({ a: "b" }), tenantOwner({}))).toEqual([expect.stringContaining('"admin"')]);
  expect(await write(tenantOwner({ [LABEL]: "shop" }, viewer))).toEqual([expect.stringContaining('"edit"')]);
  expect(await write(tenantOwner({}, { clusterRoles: [] }), undefined, ada)).toEqual([
    expect.stringContaining('"pratique-namespace-owner"'),
  ]);
  expect(await write(tenantOwner({}, { clusterRoles: ["cluster-admin"] }), undefined, root)).toEqual([
    expect.stringContaining("Pratique may not bind"),
  ]);
});

test("whoever writes a Tenant must be allowed to grant the roles of its TenantOwners and its bindings", async () => {
  const { judge } = await admission([], [tenantOwner({ team: "web" }), ...rights("sam", binding("view"))]);
  const write = async (spec) => (await judge(tenant({ owners: [], ...spec }), { userInfo: stranger })).denials;
  const granting = (clusterRoleName) => ({
    additionalRoleBindings: [{ clusterRoleName, subjects: [{ kind: "User", name: "sam" }] }],
  });
  expect(await write(granting("view"))).toEqual([]);
  expect(await write(granting("edit"))).toEqual([expect.stringContaining("additionalRoleBindings[0].clusterRoleName")]);
  expect(await write({ permissions: matching.spec.permissions })).toContainEqual(
    expect.stringMatching(/matchOwners.*"admin"/),
  );
});

test.each([
  { name: "with the option", options: { ownerPromotion: true }, owns: true },
  { name: "not without it", options: {}, owns: false },
  {
    name: "not if the Tenant forbids it",
    options: { ownerPromotion: true },
    spec: { permissions: { allowOwnerPromotion: false } },
    owns: false,
  },
])("a labelled ServiceAccount is an owner $name", async ({ options, spec, owns }) => {
  const promoted = account({ [PROMOTE]: "true" });
  const { judge } = await admission([tenant(spec), tenant({}, "lab")], [promoted], options);
  expect((await judge(promoted, { oldObject: account() })).allowed).toBe(owns);
  expect((await judge(namespace("web"), { userInfo: robot })).allowed).toBe(owns);
  expect((await judge(namespace("web", "lab"), { userInfo: robot })).allowed).toBe(false);
});

test("nobody gains a role by promoting an account", async () => {
  const owners = [
    { kind: "User", name: "ada" },
    { kind: "User", name: "eve", clusterRoles: ["edit"] },
  ];
  const promoted = account({ [PROMOTE]: "true" });
  const { judge } = await admission(tenant({ owners }), [promoted], { ownerPromotion: true, account: "us" });
  const may = (given, oldObject, ...users) =>
    Promise.all(users.map(async (userInfo) => (await judge(given, { oldObject, userInfo })).allowed));
  const others = [{ username: "eve" }, robot, stranger, { username: "us" }];
  expect(await may(promoted, account(), ada, root, ...others)).toEqual([true, true, false, false, false, false]);
  expect(await may(promoted, promoted, robot, stranger)).toEqual([true, false]);
  expect(await may(account(), promoted, ada, stranger)).toEqual([true, false]);
});

test("audiences know the owners and administrators that the cluster tells of", async () => {
  const denying = (name) =>
    tenant({
      ...matching.spec,
      rules: [{ audience: [{ kind: "Custom", name }], enforce: { workloads: { registries: [{ exp: "web" }] } } }],
    });
  const passes = async (name, objects) =>
    (await (await admission(denying(name), objects)).judge(podWith(), { userInfo: stranger })).allowed;
  expect(await passes("TenantOwner", [])).toBe(true);
  expect(await passes("TenantOwner", [tenantOwner({ team: "web" })])).toBe(false);
  expect(await passes("Administrator", rights("sam", everything))).toBe(false);
  expect(await passes("CapsuleUser", [tenantOwner({}), ...rights("sam", everything)])).toBe(true);
});

test("turning owner promotion on takes the right to grant its roles", async () => {
  const { judge } = await admission([], [], { ownerPromotion: true });
  const oldObject = tenant({ owners: [], permissions: { allowOwnerPromotion: false } });
  expect((await judge(tenant({ owners: [] }), { oldObject })).denials).toContainEqual(
    expect.stringMatching(/allowOwnerPromotion.*"admin"/),
  );
});
