import { MemoryCluster, OPERATIONS } from "@pratique/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileSelector, deriveWebhookScopes, explainMismatch } from "./index.js";

const rule = (resources, more = {}) => ({
  apiGroups: [""],
  apiVersions: ["v1"],
  resources,
  operations: ["CREATE"],
  scope: "Namespaced",
  ...more,
});
const ANYWHERE = { apiGroups: ["*"], apiVersions: ["*"] };
const scope = (resourceRules, more = {}) => ({
  resourceRules,
  excludeResourceRules: [],
  namespaceSelector: {},
  objectSelector: {},
  ...more,
});
const where = (key, operator, ...values) => ({
  matchExpressions: [{ key, operator, ...(values.length > 0 && { values }) }],
});
const POD = { group: "", version: "v1", kind: "Pod", resource: "pods", operations: ["CREATE"] };
const PROXY = { group: "example.com", version: "v1", kind: "Proxy", resource: "proxys", operations: ["CREATE"] };
const TENANTS = { namespaceSelector: where("tenant", "Exists") };

test.each([
  { name: "no policy needs no webhook", matches: [], want: [] },
  {
    name: "kinds with one selector share a webhook, subresources included",
    matches: [{ kindRule: { ...POD, subresources: ["", "eviction"] } }, { resourceRules: [rule(["secrets"])] }],
    want: [scope([rule(["pods", "pods/eviction", "secrets"])])],
  },
  {
    name: "filters become selectors, which are joined",
    matches: [
      { kindRule: POD, filters: { namespaces: ["shop"], labels: { tier: "web" } } },
      { kindRule: POD, filters: { namespaces: ["bank", "Not A Name"], labels: { tier: "" } } },
    ],
    want: [
      scope([rule(["pods"])], {
        namespaceSelector: where("kubernetes.io/metadata.name", "In", "bank", "shop"),
        objectSelector: where("tier", "Exists"),
      }),
    ],
  },
  {
    name: "a binding narrows its policy",
    matches: [{ resourceRules: [rule(["*"], ANYWHERE)], narrowedBy: { resourceRules: [rule(["pods"])], ...TENANTS } }],
    want: [scope([rule(["pods"])], TENANTS)],
  },
  {
    name: "a wildcard keeps its selector, and leaves out what another webhook takes or nobody wants",
    matches: [
      { resourceRules: [rule(["*"], ANYWHERE)], excludeResourceRules: [rule(["endpoints"])], ...TENANTS },
      { resourceRules: [rule(["services"])], ...TENANTS },
      { kindRule: POD },
    ],
    want: [
      scope([rule(["pods"], { apiVersions: ["*"] })]),
      scope([rule(["*"], ANYWHERE)], {
        excludeResourceRules: [rule(["endpoints", "pods"], { apiVersions: ["*"] })],
        ...TENANTS,
      }),
    ],
  },
  {
    name: "a wildcard does not stop conversion to the built-in version that a policy names",
    matches: [
      { resourceRules: [rule(["*"], ANYWHERE)] },
      { kindRule: { group: "autoscaling", version: "v2", kind: "HorizontalPodAutoscaler", operations: ["CREATE"] } },
    ],
    want: expect.arrayContaining([
      scope([rule(["horizontalpodautoscalers"], { apiGroups: ["autoscaling"], apiVersions: ["v2"] })]),
    ]),
  },
  {
    name: "a kind whose plural is only a guess takes its group",
    matches: [{ kindRule: PROXY }],
    want: [scope([rule(["*"], { apiGroups: ["example.com"], scope: "*" })])],
  },
  {
    name: "a discovered plural wins over a guess",
    matches: [{ kindRule: PROXY }],
    resources: [{ ...PROXY, resource: "proxies" }],
    want: [scope([rule(["proxies"], { apiGroups: ["example.com"], scope: "*" })])],
  },
  {
    name: "a subresource of a kind with no plural given is that of the discovered one",
    matches: [{ kindRule: { ...PROXY, resource: undefined, subresources: ["scale"] } }],
    resources: [{ ...PROXY, resource: "proxies" }],
    want: [scope([rule(["proxies/scale"], { apiGroups: ["example.com"], scope: "*" })])],
  },
  {
    name: "until it is discovered, it is that of any resource in the group",
    matches: [{ kindRule: { ...PROXY, resource: undefined, subresources: ["scale"] } }],
    want: [scope([rule(["*/scale"], { apiGroups: ["example.com"], scope: "*" })])],
  },
  { name: "what can match nothing gets nothing", matches: [{ kindRule: POD, filters: { namespaces: [] } }], want: [] },
])("$name", ({ matches, resources, want }) => {
  expect(deriveWebhookScopes(matches, resources)).toEqual(want);
});

test("selectors that would need too many webhooks are given up, the object's first", () => {
  const names = Array.from({ length: 33 }, (_, i) => `things${i}`).sort();
  const matches = names.map((name) => ({
    resourceRules: [rule([name])],
    objectSelector: where(name, "Exists"),
    ...TENANTS,
  }));
  expect(deriveWebhookScopes(matches.slice(1))).toHaveLength(32);
  expect(deriveWebhookScopes(matches)).toEqual([scope([rule(names)], TENANTS)]);
});

describe("for random policies", () => {
  const custom = ["v1", "v2"].map((version) => ({
    ...PROXY,
    version,
    resource: "proxies",
    namespaced: true,
    subresources: ["status"],
  }));
  const labelSets = [{}, { a: "1" }, { a: "2", b: "1" }];
  const namespaces = labelSets.map((labels, i) => ({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: `ns${i}`, labels: { ...labels, "kubernetes.io/metadata.name": `ns${i}` } },
  }));
  const cluster = new MemoryCluster();
  cluster.define(custom);
  for (const namespace of namespaces) cluster.put(namespace);
  const served = [
    ["", "v1", "Pod"],
    ["", "v1", "Node"],
    ["", "v1", "Namespace"],
    ["", "v1", "Event"],
    ["events.k8s.io", "v1", "Event"],
    ["autoscaling", "v1", "HorizontalPodAutoscaler"],
    ["autoscaling", "v2", "HorizontalPodAutoscaler"],
    ["example.com", "v1", "Proxy"],
    ["example.com", "v2", "Proxy"],
  ].map(([group, version, kind]) => cluster.resourceOf({ group, version, kind }));

  const some = (...values) => fc.uniqueArray(fc.constantFrom(...values), { minLength: 1, maxLength: 2 });
  const partly = (fields) =>
    fc.record(Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, maybe(value)])));
  const maybe = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
  const selector = fc.oneof(
    fc.tuple(fc.constantFrom("a", "b"), fc.constantFrom("In", "NotIn"), some("1", "2")).map((a) => where(...a.flat())),
    fc.tuple(fc.constantFrom("a", "b"), fc.constantFrom("Exists", "DoesNotExist", "In")).map((a) => where(...a)),
    fc.constantFrom({ matchLabels: { a: "2", b: "1" } }, {}),
  );
  const rules = fc.array(
    fc.constantFrom(...served).chain(({ group, version, resource }) =>
      fc.record({
        apiGroups: some(group, "*"),
        apiVersions: some(version, "*", "v9"),
        resources: some(resource, `${resource}/*`, `${resource}/status`, "*", "*/*", "*/status"),
        operations: some("CREATE", "UPDATE", "DELETE", "*"),
        scope: fc.constantFrom(undefined, "*", "Cluster", "Namespaced"),
        resourceNames: fc.constantFrom(undefined, undefined, ["ns1"]),
      }),
    ),
    { maxLength: 2 },
  );
  const resources = {
    resourceRules: rules,
    excludeResourceRules: rules,
    namespaceSelector: selector,
    objectSelector: selector,
    matchPolicy: fc.constant("Exact"),
  };
  const kindRule = fc
    .constantFrom(...served)
    .chain(({ group, version, kind, resource }) =>
      partly({
        group: fc.constant(group),
        version: fc.constant(version),
        kind: fc.constant(kind),
        resource: fc.constantFrom(resource, "guess"),
        subresources: some("", "*", "status"),
      }),
    )
    .chain((fields) => some(...OPERATIONS).map((operations) => ({ ...fields, operations })));
  const filters = partly({
    namespaces: some("ns0", "ns1", ""),
    excludedNamespaces: some("ns1", "ns2"),
    labels: fc.constantFrom({ a: "1" }, { b: "" }, { "not a key": "" }),
  });
  const match = fc.oneof(
    partly(resources),
    partly({ ...resources, narrowedBy: partly(resources), kindRule, filters }),
    fc.record({ kindRule, filters }),
  );
  const request = fc
    .record({
      resource: fc.constantFrom(...served),
      operation: fc.constantFrom("CREATE", "UPDATE", "DELETE"),
      isStatus: fc.boolean(),
      home: fc.constantFrom(...namespaces),
      labels: fc.tuple(fc.constantFrom(...labelSets), fc.constantFrom(...labelSets)),
    })
    .map(({ resource, operation, isStatus, home, labels }) => {
      const { name } = home.metadata;
      const isNamespace = resource.kind === "Namespace";
      const [object, oldObject] = labels.map((own) => (isNamespace ? home : { metadata: { name, labels: own } }));
      return {
        kind: resource,
        resource,
        subResource: isStatus && resource.subresources.includes("status") ? "status" : undefined,
        name,
        namespace: resource.namespaced || isNamespace ? name : undefined,
        operation,
        object: operation === "DELETE" ? null : object,
        oldObject: operation === "CREATE" ? null : oldObject,
      };
    });

  /** The API server's side, written apart from the matcher's rules. */
  function isCalled(webhook, { resource, subResource = "", operation, namespace, object, oldObject }) {
    const has = (list, value) => list.includes(value) || list.includes("*");
    const covers = (one, as) =>
      one.operations.includes(operation) &&
      has(one.apiGroups, as.group) &&
      has(one.apiVersions, as.version) &&
      has([one.scope], resource.namespaced ? "Namespaced" : "Cluster") &&
      one.resources.some((pattern) => {
        const [name, sub = ""] = pattern.split("/");
        return has([name], as.resource) && has([sub], subResource);
      });
    const home = namespaces.find(({ metadata }) => metadata.name === namespace);
    return (
      webhook.resourceRules.some((one) => cluster.equivalentsOf(resource).some((as) => covers(one, as))) &&
      !webhook.excludeResourceRules.some((one) => covers(one, resource)) &&
      (!home || compileSelector(webhook.namespaceSelector)(home.metadata.labels)) &&
      [object, oldObject].some((one) => one && compileSelector(webhook.objectSelector)(one.metadata.labels))
    );
  }

  const policies = fc.array(match, { minLength: 1, maxLength: 4 });
  const requests = fc.array(request, { minLength: 60, maxLength: 60 });

  test.each([
    { name: "one replica's webhooks", derive: (matches) => deriveWebhookScopes(matches, custom) },
    {
      name: "the union of several replicas' webhooks",
      derive: (matches) => deriveWebhookScopes(matches.flatMap((one) => deriveWebhookScopes([one]))),
    },
  ])("$name get every request that a policy matches, and only Events can come twice", ({ derive }) => {
    const seen = { matched: 0, spared: 0 };
    fc.assert(
      fc.property(policies, requests, (matches, sample) => {
        const webhooks = derive(matches);
        return sample.every((one) => {
          const calls = webhooks.filter((webhook) => isCalled(webhook, one)).length;
          const isMatched = matches.some((policy) => typeof explainMismatch(policy, one, cluster) !== "string");
          seen.matched += Number(isMatched);
          seen.spared += Number(calls === 0);
          return calls >= Number(isMatched) && (calls <= 1 || one.kind.kind === "Event");
        });
      }),
      { seed: 6, numRuns: 300 },
    );
    expect(Math.min(seen.matched, seen.spared)).toBeGreaterThan(2000);
  });

  test("the order of the policies plays no part", () => {
    fc.assert(
      fc.property(policies, (matches) => {
        expect(deriveWebhookScopes(matches.toReversed())).toEqual(deriveWebhookScopes(matches));
      }),
      { seed: 6, numRuns: 100 },
    );
  });
});
