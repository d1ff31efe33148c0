import fc from "fast-check";
import { expect, test } from "vitest";
import { lintTenant, tenantFormat } from "../index.js";
import { TenantVersion } from "../tenant-version.js";
import { enforcing, tenant } from "../tenants.fixture.js";

const pathsOf = (object, wanted = "error") =>
  lintTenant(object).flatMap(({ severity, path }) => (severity === wanted ? [path.replace("spec.rules[0].", "")] : []));
const rule = (body) => tenant({ rules: [body] });
const limits = (policies, targets) => enforcing({ workloads: { targets, resources: { limits: policies } } });
const labels = (keys, rest) => enforcing({ metadata: [{ kinds: ["Pod"], labels: keys, ...rest }] });

test.each([
  [tenant({}, "x".repeat(64)), "metadata.name"],
  [tenant({}, "Shop"), "metadata.name"],
  [{ ...tenant(), apiVersion: "pratique.dev/v1" }, "apiVersion"],
  [{ ...tenant(), spce: {} }, "spce"],
  [tenant({ owners: [{ kind: "User" }] }), "spec.owners[0].name"],
  [tenant({ owners: [null] }), "spec.owners[0]"],
  [tenant({ rules: {} }), "spec.rules"],
  [rule({ enforce: { workload: {} } }), "enforce.workload"],
  [rule({ audience: [{ kind: "User", name: " " }] }), "audience[0].name"],
  [rule({ namespaceSelector: { matchLabels: { pci: true } } }), "namespaceSelector.matchLabels[pci]"],
  [
    rule({ namespaceSelector: { matchExpressions: [{ key: "a", operator: "In" }] } }),
    "namespaceSelector.matchExpressions[0].values",
  ],
  [enforcing({ action: "Allow" }), "enforce.action"],
  [enforcing({ workloads: { schedulers: [{ exact: [] }] } }), "enforce.workloads.schedulers[0].exact"],
  [enforcing({ workloads: { schedulers: [{ exact: ["a"], exp: " " }] } }), "enforce.workloads.schedulers[0].exp"],
  [enforcing({ workloads: { schedulers: [{ exp: "(a)\\1" }] } }), "enforce.workloads.schedulers[0].exp"],
  [enforcing({ workloads: { schedulers: [{ exp: "(?<=a)b" }] } }), "enforce.workloads.schedulers[0].exp"],
  [
    enforcing({ workloads: { schedulers: [{ exp: "({{ .tenant.metadata.name }}" }] } }),
    "enforce.workloads.schedulers[0].exp",
  ],
  [
    enforcing({ workloads: { schedulers: [{ exact: ["{{ .user.name }}"] }] } }),
    "enforce.workloads.schedulers[0].exact[0]",
  ],
  [
    enforcing({ workloads: { schedulers: [{ exact: ["{{ .tenant.kind"] }] } }),
    "enforce.workloads.schedulers[0].exact[0]",
  ],
  [
    enforcing({ workloads: { registries: [{ exp: "a", policy: ["always"] }] } }),
    "enforce.workloads.registries[0].policy[0]",
  ],
  [enforcing({ workloads: { resources: {} } }), "enforce.workloads.resources"],
  [limits({}), "enforce.workloads.resources.limits"],
  [limits({ "two words": { policy: "Remove" } }), "enforce.workloads.resources.limits[two words]"],
  [limits({ cpu: { policy: "Default", value: "-1" } }), "enforce.workloads.resources.limits[cpu].value"],
  [limits({ cpu: { policy: "Default", value: "1 core" } }), "enforce.workloads.resources.limits[cpu].value"],
  [limits({ cpu: { policy: "Remove" } }, ["pod/ephemeralcontainers"]), "enforce.workloads.targets[0]"],
  [enforcing({ services: { nodePorts: { ports: [{ from: 0, to: 1 }] } } }), "enforce.services.nodePorts.ports[0].from"],
  [enforcing({ ingress: { types: ["Ingress"] } }), "enforce.ingress.hostnames"],
  [enforcing({ metadata: [{ labels: { a: {} } }] }), "enforce.metadata[0].kinds"],
  [labels({ "a(": {} }), "enforce.metadata[0].labels[a(]"],
  [labels({ a: null }), "enforce.metadata[0].labels[a]"],
  [labels({ a: { managed: "b" } }, { apiGroups: ["*"] }), "enforce.metadata[0].labels[a].managed"],
  [rule({ quota: [{ name: "Main", hard: { pods: 1 } }] }), "quota[0].name"],
  [rule({ quota: [{ name: "main", hard: { pods: -1 } }] }), "quota[0].hard[pods]"],
  [rule({ quota: [{ name: "main", hard: { pods: 1 }, scopes: ["Idle"] }] }), "quota[0].scopes[0]"],
  [
    rule({
      permissions: { bindings: [{ clusterRoleName: "view", subjects: [{ kind: "ServiceAccount", name: "a:b" }] }] },
    }),
    "permissions.bindings[0].subjects[0].name",
  ],
])("names the one faulty field: %# is at $1", (object, path) => {
  expect(pathsOf(object)).toEqual([path]);
});

test("reports every fault at once", () => {
  const object = tenant({ owners: [{ kind: "Team", name: "a" }], ingressOptions: { allowWildcardHostnames: "true" } });
  expect(pathsOf(object)).toEqual(["spec.owners[0].kind", "spec.ingressOptions.allowWildcardHostnames"]);
});

test("a key with nothing after it is absent, and a Tenant needs no spec", () => {
  expect(lintTenant(tenant({ rules: [{ enforce: null, quota: null }], ingressOptions: null }))).toEqual([]);
  expect(lintTenant({ ...tenant(), spec: undefined })).toEqual([]);
});

test("warns of what loads but cannot work as meant", () => {
  expect(pathsOf(rule({ quota: [{ name: "main", hard: { pod: 1 } }] }), "warning")).toEqual(["quota[0].hard[pod]"]);
  expect(pathsOf(labels({ a: { default: "two words" } }), "warning")).toEqual([
    "enforce.metadata[0].labels[a].default",
  ]);
});

test("each field of Capsule's that is not enforced is named in a warning", () => {
  const spec = { podOptions: {}, owners: [{ kind: "User", name: "ada", proxySettings: [] }] };
  expect(lintTenant({ ...tenant(), apiVersion: "capsule.clastix.io/v1beta2", spec })).toEqual(
    ["spec.podOptions", "spec.owners[0].proxySettings"].map((path) => ({
      severity: "warning",
      path,
      message: `Pratique does not enforce ${path}`,
    })),
  );
});

test("files load only if every Tenant is valid and has a name of its own", () => {
  const documents = [tenant(), tenant({ rules: 1 })].map((object, i) => ({ source: `t.yaml:${i + 1}`, object }));
  expect(() => tenantFormat().compile(documents, { allDocuments: documents, notice: () => undefined })).toThrow(
    't.yaml:2: spec.rules: must be a list\nt.yaml:2: metadata.name: the Tenant "shop" is in t.yaml:1 already',
  );
});

test("any JSON in any field gives problems or a Tenant that compiles", () => {
  const matchers = [{ exact: ["a"], exp: "{{ .tenant.kind }}" }];
  const enforce = {
    workloads: {
      targets: ["pod"],
      registries: matchers,
      resources: { limits: { cpu: { policy: "Ratio", value: "2" } } },
    },
    services: { externalIPs: { cidrs: ["::1"] }, nodePorts: { ports: [{ from: 1, to: 2 }] } },
    metadata: [{ kinds: ["Pod"], apiGroups: [""], labels: { a: { values: matchers, managed: "b" } } }],
  };
  const whole = tenant({
    rules: [{ namespaceSelector: { matchLabels: {} }, enforce, quota: [{ name: "a", hard: { pods: 1 } }] }],
    ingressOptions: { allowedClasses: { allowedRegex: "a", matchLabels: { a: "b" } } },
  });
  const places = (value) =>
    typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]) : [];
  fc.assert(
    fc.property(fc.nat(places(whole).length - 1), fc.jsonValue({ maxDepth: 2 }), (index, value) => {
      const broken = JSON.parse(JSON.stringify(whole));
      const [parent, key] = places(broken)[index];
      parent[key] = value;
      if (key === "apiVersion") return;
      const version = new TenantVersion(broken);
      expect(version.fault !== undefined).toBe(pathsOf(broken).length > 0);
      expect(version.rulesIn({})).toBeDefined();
    }),
    { seed: 7, numRuns: 400 },
  );
});
