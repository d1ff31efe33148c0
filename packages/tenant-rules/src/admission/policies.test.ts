import { expect, test } from "vitest";
import { tenantRules } from "../index.js";
import { admission, enforcing, LABEL, namespace, object, podWith, tenant } from "../tenants.fixture.js";

const strict = enforcing({
  action: "allow",
  workloads: { registries: [{ exp: "^registry.example/" }], qosClasses: ["Guaranteed"] },
  metadata: [{ kinds: ["Pod", "Namespace"], labels: { team: { required: true } } }],
});

/** The ids of the denials, under an exception for the policies that `isExcepted` picks. */
async function deniedBy(tenants, given, isExcepted = () => false, { objects = [], ...overrides } = {}) {
  const { judge, engine } = await admission(tenants, objects);
  const exception = { name: "old", action: "Skip", reason: "until it is replaced" };
  const exceptions = { list: () => [exception], lookupFor: () => (policy) => (isExcepted(policy) ? [exception] : []) };
  await engine.load([...engine.plugins, { name: "exceptions", exceptions }]);
  const { findings } = await judge(given, overrides);
  return findings.filter(({ action }) => action === "deny").map(({ id }) => id);
}

test("each check has an id of its own, under the name that findings have always had", async () => {
  const { mutators, validators } = tenantRules();
  const ids = [...mutators, ...validators].map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);

  const { findings } = await (await admission(strict)).judge(podWith());
  expect(findings.map(({ policy, id }) => [policy, id])).toEqual([
    ["tenant-rules", "tenant-rules/metadata"],
    ["tenant-rules", "tenant-rules/workloads.registries"],
    ["tenant-rules", "tenant-rules/workloads.qosClasses"],
  ]);
});

test("an exception for one check leaves the others in force", async () => {
  expect(await deniedBy(strict, podWith(), ({ id }) => id === "tenant-rules/metadata")).toEqual([
    "tenant-rules/workloads.registries",
    "tenant-rules/workloads.qosClasses",
  ]);
  expect(await deniedBy(strict, podWith(), () => true)).toEqual([]);
  expect(await deniedBy(strict, namespace("shop-2", "shop"))).toEqual(["tenant-namespaces/metadata"]);
  expect(await deniedBy(strict, namespace("shop-2", "shop"), () => true)).toEqual([]);
});

test.each([
  {
    name: "a namespace for another's Tenant",
    given: namespace("lab", "lab"),
    id: "tenant-namespaces/membership",
  },
  {
    name: "a looser Pod Security level",
    given: namespace("shop", "shop", { "pod-security.kubernetes.io/enforce": "privileged" }),
    overrides: { oldObject: namespace("shop", "shop", { "pod-security.kubernetes.io/enforce": "restricted" }) },
    id: "tenant-namespaces/guardedKeys",
  },
  {
    name: "a ServiceAccount that promotes itself",
    given: object("v1", "ServiceAccount", {}, { labels: { "pratique.dev/promote": "true" } }),
    overrides: { userInfo: { username: "sam" } },
    id: "tenant-rules/ownerPromotion",
  },
  {
    name: "a Pod whose Tenant is gone",
    given: podWith({}, { namespace: "left" }),
    overrides: {
      objects: [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "left", labels: { [LABEL]: "x" } } }],
    },
    id: "tenant-rules/membership",
  },
  { name: "a Tenant that grants what its writer may not", given: tenant({}, "mine"), id: "tenant-spec/spec" },
])("no exception admits $name", async ({ given, overrides, id }) => {
  const tenants = [strict, tenant({ owners: [] }, "lab")];
  expect(new Set(await deniedBy(tenants, given, () => true, overrides))).toEqual(new Set([id]));
});

test("a template that cannot be filled in is reported once", async () => {
  const templated = enforcing({ workloads: { registries: [{ exp: "{{ .namespace.metadata.labels.zone }}" }] } });
  const skipsMutators = ({ id }) => id.includes("/set");
  expect(await deniedBy(templated, podWith(), skipsMutators)).toEqual(["tenant-rules/templates"]);
});

test("a Pod that cannot be read fails one policy, and not each", async () => {
  const odd = podWith({ containers: "web" });
  expect(await deniedBy(strict, odd, ({ id }) => id.includes("/set"))).toEqual(["tenant-rules/membership"]);
});
