import { describe, expect, test } from "vitest";
import { ada, admission, enforcing, judged, namespace, root, stranger, tenant } from "../tenants.fixture.js";

const ENFORCE = "pod-security.kubernetes.io/enforce";
const VERSION = `${ENFORCE}-version`;
const on = (labels, action = "allow") => ({ enforce: { action, metadata: [{ kinds: ["Namespace"], labels }] } });
const listing = (...exact) => ({ values: [{ exact }] });
const when = (matchLabels, rule = {}) => ({ namespaceSelector: { matchLabels }, ...rule });
const shop = (labels, metadata) => namespace("shop", "shop", labels, metadata);

/** With no `before`, the namespace is created. */
async function denials(rules, before, after, overrides = {}, objects = []) {
  const oldObject = before && shop(before);
  return (await judged(tenant({ rules }), shop(after), { oldObject, ...overrides }, objects)).denials;
}
const about = (key) => [expect.stringContaining(`[${key}]: `)];

describe("a forbidden key", () => {
  const rules = [on({ cost: { values: [{ exp: ".*" }] } }, "deny")];

  test.each([
    [{}, { cost: "a" }],
    [{ cost: "a" }, { cost: "b" }],
    [{ cost: "a" }, {}],
  ])("is judged from %j to %j", async (before, after) => {
    expect(await denials(rules, before, after)).toEqual(about("cost"));
  });

  test("blocks no other edit while it stays, and an administrator can take it off", async () => {
    expect(await denials(rules, { cost: "a" }, { cost: "a", team: "x" })).toEqual([]);
    expect(await denials([on({ cost: listing("b") })], { cost: "a" }, { cost: "a", team: "x" })).toEqual([]);
    expect(await denials(rules, { cost: "a" }, {}, { userInfo: root })).toEqual([]);
  });

  test("cannot be carried in from where it was allowed", async () => {
    const staged = [on({ env: listing("dev", "prod") }), when({ env: "prod" }, rules[0])];
    expect(await denials(staged, { env: "dev", cost: "a" }, { env: "prod", cost: "a" })).toEqual(about("cost"));
  });
});

describe("a key that a rule reads", () => {
  const byTeam = { workloads: { schedulers: [{ exact: ['{{ index .namespace.metadata.labels "env" }}'] }] } };

  test.each([undefined, "status", "finalize"])(
    "is not an owner's to add, change or remove through %s",
    async (subResource) => {
      const rules = [{ namespaceSelector: { matchExpressions: [{ key: "env", operator: "NotIn", values: ["dev"] }] } }];
      for (const [before, after] of [
        [{}, { env: "dev" }],
        [{ env: "prod" }, { env: "dev" }],
        [{ env: "prod" }, {}],
      ]) {
        expect(await denials(rules, before, after, { subResource })).toEqual(about("env"));
        expect(await denials(rules, before, after, { subResource, userInfo: root })).toEqual([]);
      }
      expect(await denials(rules, { env: "prod" }, { env: "prod", team: "x" }, { subResource })).toEqual([]);
    },
  );

  test("is guarded on creation too, and the denial says what to do", async () => {
    expect(await denials([when({ env: "dev" })], undefined, { env: "dev" })).toEqual([
      'metadata.labels[env]: the value "dev" is denied by Tenant shop (spec.rules[0]); that rule reads it, so it takes an administrator, or an allow rule for the kind Namespace that lists "dev" for this key; administrators are those who may do everything in the cluster, and those whom --administrator names',
    ]);
  });

  test("may be one that metadata rules do not see, but the name and the Tenant are an owner's to give", async () => {
    const capsule = { "capsule.clastix.io/tenant": "shop" };
    expect(await denials([when(capsule)], capsule, {})).toEqual(about("capsule.clastix.io/tenant"));
    const own = { "pratique.dev/tenant": "shop", "kubernetes.io/metadata.name": "shop" };
    expect(await denials([when(own)], undefined, own)).toEqual([]);
  });

  test("is guarded while the namespace terminates", async () => {
    const going = { deletionTimestamp: "2026-01-01T00:00:00Z" };
    const edit = (labels) =>
      judged(tenant({ rules: [when({ env: "prod" })] }), shop(labels, going), {
        oldObject: shop({ env: "prod" }, going),
      });
    expect([(await edit({})).allowed, (await edit({ env: "prod", a: "b" })).allowed]).toEqual([false, true]);
  });

  test("may be a label or an annotation in a template", async () => {
    expect(await denials([{ enforce: byTeam }], { env: "a" }, { env: "b" })).toEqual(about("env"));
    const byNote = enforcing({ workloads: { schedulers: [{ exact: ["{{ .namespace.metadata.annotations.by }}"] }] } });
    const noted = (by) => shop({}, { annotations: { by } });
    expect((await judged(byNote, noted("b"), { oldObject: noted("a") })).denials).toEqual(about("by"));
  });

  test("can be set to what a rule allows, also by the rule that reads it", async () => {
    const rules = [{ enforce: { ...on({ env: listing("a", "b") }).enforce, ...byTeam } }];
    expect(await denials(rules, undefined, { env: "a" })).toEqual([]);
    expect(await denials(rules, { env: "a" }, { env: "b" })).toEqual([]);
    expect(await denials([on({ env: { required: true } }), when({ env: "a" })], undefined, { env: "a" })).toEqual([]);
  });

  test("can be removed only if the empty value is allowed", async () => {
    const remove = (...values) => denials([on({ env: listing(...values) }), when({ env: "a" })], { env: "a" }, {});
    expect([await remove("a"), await remove("a", "")]).toEqual([about("env"), []]);
  });

  test("cannot bring in the rule that allows it, nor use one that is for others", async () => {
    for (const key of [listing("gold"), { managed: "gold" }, { default: "gold" }]) {
      expect(await denials([when({ tier: "gold" }, on({ tier: key }))], undefined, { tier: "gold" })).toEqual(
        about("tier"),
      );
    }
    const forOthers = { audience: [{ kind: "User", name: "sam" }], ...on({ tier: listing("gold") }) };
    expect(await denials([forOthers, when({ tier: "gold" })], {}, { tier: "gold" })).toEqual(about("tier"));
  });

  test("gets its default and managed values, but removing it is no way back to the default", async () => {
    const rules = [on({ env: { default: "dev" } }), when({ env: "dev" }, on({ [ENFORCE]: { managed: "baseline" } }))];
    expect(await denials(rules, undefined, { env: "dev" })).toEqual([]);
    expect(await denials(rules, { env: "prod" }, {})).toEqual(about("env"));
  });

  test("is guarded from whoever has the right by a RoleBinding, and not from who has it everywhere", async () => {
    const apiVersion = "rbac.authorization.k8s.io/v1";
    const rules = [{ apiGroups: [""], resources: ["namespaces"], verbs: ["patch"] }];
    const bound = (kind, namespace) => [
      { apiVersion, kind: "ClusterRole", metadata: { name: "edits" }, rules },
      {
        apiVersion,
        kind,
        metadata: { name: "sam", namespace },
        roleRef: { kind: "ClusterRole", name: "edits" },
        subjects: [{ kind: "User", name: "sam" }],
      },
    ];
    const edit = (objects) => denials([when({ env: "prod" })], { env: "prod" }, {}, { userInfo: stranger }, objects);
    expect(await edit(bound("RoleBinding", "shop"))).toEqual(about("env"));
    expect(await edit(bound("ClusterRoleBinding"))).toEqual([]);

    const { judge } = await admission(tenant({}, "lab"), bound("RoleBinding", "shop"));
    const orphan = await judge(shop({ a: "b" }), { oldObject: shop(), userInfo: stranger });
    expect(orphan.denials).toEqual([expect.stringContaining("there is no such Tenant")]);
  });
});

describe("Pod Security's labels", () => {
  const labelled = (key, value) => (value ? { [key]: value } : {});

  test.each([
    [ENFORCE, "restricted", "baseline", false],
    [ENFORCE, "baseline", "privileged", false],
    [ENFORCE, "baseline", undefined, false],
    [ENFORCE, undefined, "privileged", false],
    [ENFORCE, undefined, "baseline", false],
    ["pod-security.kubernetes.io/audit", "restricted", "privileged", false],
    [VERSION, undefined, "v1.0", false],
    [VERSION, "latest", "v1.30", false],
    [VERSION, "v1.30", "v1.9", false],
    [ENFORCE, undefined, "restricted", true],
    [ENFORCE, "privileged", "baseline", true],
    [ENFORCE, "privileged", undefined, true],
    [VERSION, "v1.9", "v1.30", true],
    [VERSION, undefined, "latest", true],
  ])("%s from %s to %s by an owner: %s", async (key, before, after, isAllowed) => {
    expect(await denials([], labelled(key, before), labelled(key, after))).toEqual(isAllowed ? [] : about(key));
  });

  test("are guarded on creation, unless a rule allows the level", async () => {
    const create = (rules) => denials(rules, undefined, { [ENFORCE]: "baseline" }, { userInfo: ada });
    expect([await create([]), await create([on({ [ENFORCE]: listing("baseline") })])]).toEqual([about(ENFORCE), []]);
  });
});
