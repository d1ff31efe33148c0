import { expect, test } from "vitest";
import { tenantRules } from "../index.js";
import { admission, namespace, root, tenant } from "../tenants.fixture.js";

test.each([
  { own: true, name: "shop-web", denial: undefined },
  { own: true, name: "shopping", denial: /\(spec.forceTenantPrefix\); allowed: a name that starts with "shop-"/ },
  { option: true, name: "web", denial: /--force-tenant-prefix/ },
  { option: true, own: false, name: "web", denial: undefined },
  { own: true, name: "shop-eu-prod", denial: /"shop-eu-" are another Tenant's/ },
  { own: true, name: "shop-europe", denial: undefined },
  { own: true, name: "moved-in", denial: undefined },
])("the name $name, with the field $own and the option $option", async ({ own, option, name, denial }) => {
  const tenants = [tenant({ forceTenantPrefix: own }), tenant({ owners: [] }, "shop-eu")];
  const { judge } = await admission(tenants, [namespace("moved-in", "shop")], { forceTenantPrefix: option });
  expect((await judge(namespace(name))).denials).toEqual(denial ? [expect.stringMatching(denial)] : []);
});

test("only creation is checked for the prefix, a generated name too", async () => {
  const { judge } = await admission(tenant({ forceTenantPrefix: true }));
  expect((await judge(namespace("web", "shop"), { userInfo: root, oldObject: namespace("web") })).allowed).toBe(true);
  expect((await judge(namespace("shop", "shop", { a: "b" }), { oldObject: namespace("shop", "shop") })).allowed).toBe(
    true,
  );
  const generated = async (generateName) => (await judge(namespace(undefined, "shop", {}, { generateName }))).allowed;
  expect([await generated("shop-"), await generated("web-")]).toEqual([true, false]);
});

test("a protected name is for no Tenant", async () => {
  const { judge } = await admission(tenant(), [], { protectedNamespaces: ["^istio", "-system$"] });
  expect((await judge(namespace("flux-system"))).denials).toEqual([
    expect.stringContaining("reserved by --protected-namespace /-system$/"),
  ]);
  expect((await judge(namespace("my-istio"))).allowed).toBe(true);
  expect((await judge(namespace("flux-system"), { userInfo: root })).allowed).toBe(true);
  expect(() => tenantRules({ protectedNamespaces: ["(?!a)"] })).toThrow(/--protected-namespace.*not valid RE2/);
});
