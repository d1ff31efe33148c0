import { describe, expect, test } from "vitest";
import { container, judged, namespace, podWith, root, service } from "../tenants.fixture.js";
import { convertCapsule } from "./convert.js";

const capsule = (kind, spec, metadata = {}) => ({
  apiVersion: "capsule.clastix.io/v1beta2",
  kind,
  metadata: { name: "shop", ...metadata },
  spec,
});
const theirs = (spec, metadata) => capsule("Tenant", { owners: [{ kind: "User", name: "ada" }], ...spec }, metadata);
const convert = (...objects) => convertCapsule(objects.map((object, i) => ({ source: `in.yaml:${i + 1}`, object })));
const running = (image, imagePullPolicy = "Always") =>
  podWith({ containers: [container({}, { image, imagePullPolicy })] });
const labelled = (labels) => namespace("new", "shop", labels);

function ours(spec) {
  const { objects, errors } = convert(theirs(spec));
  expect(errors).toEqual([]);
  return objects[0];
}

describe("a deprecated field gives Capsule's verdicts", () => {
  const registries = { containerRegistries: { allowed: ["quay.io"], allowedRegex: ".*\\.corp$" } };
  const allowAll = { rules: [{ enforce: { action: "allow", workloads: { registries: [{ exp: ".*" }] } } }] };
  const forbidden = { namespaceOptions: { forbiddenLabels: { denied: ["a.b"], deniedRegex: "^x*y|kubernetes" } } };
  const required = { namespaceOptions: { requiredMetadata: { labels: { env: "^(dev|prod)$" } } } };
  const addresses = (allowed) => ({ serviceOptions: { externalIPs: { allowed } } });
  const noNodePort = { serviceOptions: { allowedServices: { nodePort: false, loadBalancer: true } } };

  test.each([
    [registries, running("quay.io/web:1"), true],
    [registries, running("eu.corp/web:1"), true],
    [registries, running("evil.example/eu.corp/web:1"), false],
    [registries, running("quay.io.evil.example/web:1"), false],
    [registries, running("web:1"), false],
    [{ ...registries, ...allowAll }, running("docker.io/web:1"), false],
    [{ containerRegistries: {} }, running("quay.io/web:1"), false],
    [{ ...registries, imagePullPolicies: ["Always"] }, running("quay.io/web:1"), true],
    [{ ...registries, imagePullPolicies: ["Always"] }, running("quay.io/web:1", "Never"), false],
    [{ ...registries, imagePullPolicies: ["Always"] }, running("docker.io/web:1"), false],
    [noNodePort, service({ type: "NodePort" }), false],
    [noNodePort, service({ type: "LoadBalancer" }), true],
    [addresses([]), service({ externalIPs: ["10.0.0.1"] }), false],
    [addresses(["10.0.0.0/24"]), service({ externalIPs: ["10.0.0.1"] }), true],
    [addresses(["10.0.0.0/24"]), service({ externalIPs: ["10.0.1.1"] }), false],
    [forbidden, labelled({ "a.b": "" }), false],
    [forbidden, labelled({ "a-b": "1", xzy: "1", "kubernetes.io/metadata.name": "new" }), true],
    [forbidden, labelled({ xxyz: "1" }), false],
    [required, labelled({ env: "dev" }), true],
    [required, labelled({ env: "test" }), false],
    [required, labelled({}), false],
  ])("%# %j", async (spec, given, allowed) => {
    expect((await judged(ours(spec), given)).denials.length === 0).toBe(allowed);
  });

  test("forbidden labels do not hold for an administrator", async () => {
    expect((await judged(ours(forbidden), labelled({ "a.b": "1" }), { userInfo: root })).denials).toEqual([]);
  });

  test("the first value of an additional label wins, also where the key is forbidden", async () => {
    const namespaceOptions = {
      forbiddenLabels: { denied: ["tier"] },
      additionalMetadata: { labels: { zone: "a" } },
      additionalMetadataList: [
        { labels: { tier: "{{tenant.name}}-{{ namespace }}", zone: "b" } },
        { labels: { tier: "x" } },
      ],
    };
    const { denials, object } = await judged(ours({ namespaceOptions }), labelled({}));
    expect(denials).toEqual([]);
    expect(object.metadata.labels).toMatchObject({ tier: "shop-new", zone: "a" });
  });
});

test("a Tenant as a cluster stores it loses what the server and Capsule added, and nothing else", () => {
  const stored = theirs(
    {
      owners: [{ kind: "User", name: "ada", clusterRoles: ["admin", "capsule-namespace-deleter"], proxySettings: [] }],
      data: null,
      namespaceOptions: { quota: 3, forbiddenLabels: {}, managedMetadataOnly: false },
      resourceQuotas: { scope: "Tenant", items: [{ hard: { cpu: 0.5 } }] },
    },
    {
      uid: "1",
      finalizers: ["controller.projectcapsule.dev/finalize"],
      annotations: { note: "x", "quota.resources.capsule.clastix.io/widgets.example.com_v1": "3" },
    },
  );
  const { objects, rights } = convert({ ...stored, status: { size: 2 } });
  expect(objects).toEqual([
    {
      apiVersion: "pratique.dev/v1alpha1",
      kind: "Tenant",
      metadata: { name: "shop", annotations: { note: "x" } },
      spec: {
        owners: [{ kind: "User", name: "ada", clusterRoles: ["admin", "pratique-namespace-owner"] }],
        namespaceOptions: { quota: 3 },
        rules: [
          { quota: [{ name: "resource-quota-0", hard: { cpu: "0.5" } }] },
          { quota: [{ name: "custom-resources", hard: { "count/widgets.example.com": "3" } }] },
        ],
      },
    },
  ]);
  expect(rights).toEqual([{ resource: "widgets.example.com", verbs: ["get", "list", "watch"] }]);
});

test("namespace selectors read our label, and Pod selectors stay", () => {
  const selector = (key) => ({ matchLabels: { [key]: "shop" }, matchExpressions: [{ key, operator: "Exists" }] });
  const policy = (key) => ({
    ingress: [{ from: [{ namespaceSelector: selector(key), podSelector: selector("capsule.clastix.io/tenant") }] }],
  });
  const { spec } = ours({ networkPolicies: { items: [policy("capsule.clastix.io/tenant")] } });
  expect(spec.networkPolicies.items).toEqual([policy("pratique.dev/tenant")]);
});

test("the configuration, the roles and the objects give the options", () => {
  const { options, objects, notices } = convert(
    capsule("CapsuleConfiguration", {
      userGroups: ["staff"],
      administrators: [{ kind: "User", name: "root" }],
      forceTenantPrefix: true,
      enableTLSReconciler: true,
    }),
    capsule(
      "TenantOwner",
      { kind: "Group", name: "ops", clusterRoles: ["operator"] },
      { labels: { "projectcapsule.dev/tenant": "shop" } },
    ),
    capsule("GlobalTenantResource", {
      tenantSelector: { matchLabels: { tier: "gold" } },
      resources: [{ namespacedItems: [{ apiVersion: "v1", kind: "Secret", namespace: "shared", name: "pull" }] }],
    }),
    theirs({ resourceQuotas: { scope: "Namespace", items: [{ hard: { pods: "2" } }] } }, { labels: { tier: "gold" } }),
    theirs({ permissions: { matchOwners: [{ matchLabels: { team: "none" } }] } }, { name: "other" }),
  );
  expect(options.map((words) => words.join(" "))).toEqual([
    "--administrator User:root",
    "--tenant-user Group:staff",
    "--force-tenant-prefix",
    ...["admin", "edit", "view", "operator"].map((role) => `--bindable-role ${role}`),
    "--tenant-object resourcequotas",
    "--tenant-object secrets",
  ]);
  expect(objects.map(({ spec }) => spec.rules?.length)).toEqual([2, undefined, undefined]);
  expect(objects[2].metadata.labels["pratique.dev/tenant"]).toBe("shop");
  expect(notices[0]).toContain("Tenant other: spec.permissions.matchOwners[0] selects none");
});

test.each([
  [theirs({ data: { a: 1 } }), "spec.data: cannot be converted"],
  [theirs({ namespaceOptions: { managedMetadataOnly: true } }), "spec.namespaceOptions.managedMetadataOnly: cannot be"],
  [
    theirs({ owners: [{ kind: "User", name: "a", proxySettings: [{ kind: "Nodes" }] }] }),
    "spec.owners[0].proxySettings: cannot",
  ],
  [theirs({ nodeSelectors: { a: "b" } }), "spec.nodeSelectors: unknown field"],
  [
    theirs({ serviceOptions: { allowedServices: { nodePort: "no" } } }),
    "spec.serviceOptions.allowedServices.nodePort: must be",
  ],
  [theirs({ containerRegistries: { allowedRegex: "a/b" } }), "spec.containerRegistries.allowedRegex: cannot be"],
  [theirs({ resourceQuotas: { items: [{ hard: { pods: "many" } }] } }), "spec.resourceQuotas.items[0]: cannot be"],
  [
    theirs({ imagePullPolicies: ["Always"], rules: [{ enforce: { workloads: { registries: [{ exp: "a" }] } } }] }),
    "spec.imagePullPolicies: cannot be converted beside spec.rules[0]",
  ],
  [
    capsule("GlobalTenantResource", { resources: [{ generators: [{ template: "a" }] }] }),
    "spec.resources[0].generators: cannot",
  ],
  [capsule("GlobalTenantResource", { resources: [] }), "spec.tenantSelector: selects none"],
  [capsule("CapsuleConfiguration", { ignoreUserWithGroups: ["a"] }), "spec.ignoreUserWithGroups: cannot"],
  [capsule("TenantOwner", { kind: "User", name: "a" }, { name: undefined }), "metadata.name: is required"],
  [capsule("ResourcePool", {}), "kind: cannot be converted: Pratique has no ResourcePool"],
  [{ ...theirs({}), apiVersion: "capsule.clastix.io/v1beta1" }, "apiVersion: must be capsule.clastix.io/v1beta2"],
])("what would be lost is an error: %#", (given, error) => {
  const { objects, errors } = convert(given);
  expect(objects).toEqual([]);
  expect(errors).toEqual([expect.stringContaining(`in.yaml:1: ${error}`)]);
});

test("Capsule's own roles are renamed wherever a Tenant grants them", () => {
  const granting = (role) => {
    const bindings = [{ clusterRoleName: role, subjects: [{ kind: "User", name: "bo" }] }];
    const permissions = { bindings, promotions: [{ clusterRoles: ["view", role] }] };
    return { additionalRoleBindings: bindings, rules: [{ permissions }] };
  };
  const { objects, options } = convert(theirs(granting("capsule-namespace-deleter")));
  expect(objects[0].spec).toMatchObject(granting("pratique-namespace-owner"));
  expect(options).toEqual([]);
});

test("two Tenants with one name are an error", () => {
  expect(convert(theirs({}), theirs({})).errors).toEqual(['in.yaml:2: metadata.name: "shop" is in in.yaml:1 already']);
});
