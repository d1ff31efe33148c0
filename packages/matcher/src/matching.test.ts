import { MemoryCluster } from "@pratique/core";
import { describe, expect, test } from "vitest";
import { createRequest, deleteRequest, execRequest, pod, updateRequest } from "../../core/src/requests.fixture.js";
import { compileFilters, compileSelector, explainMismatch, matchedResource, PolicyIndex } from "./index.js";

const namespace = (name, labels) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } });
const node = { apiVersion: "v1", kind: "Node", metadata: { name: "n1" } };
const hpa = (version) => ({ ...pod(), apiVersion: `autoscaling/${version}`, kind: "HorizontalPodAutoscaler" });
const cluster = new MemoryCluster([namespace("shop", { env: "prod" })]);
const rule = (parts) => ({ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"], ...parts });
const rules = (parts) => ({ resourceRules: [rule(parts)] });
const prod = { matchLabels: { env: "prod" } };
const NO_RULE = "no resource rule covers the request";
const create = createRequest(pod());
const podKind = { group: "", version: "v1", kind: "Pod", resource: "pods", operations: ["CREATE", "UPDATE"] };

test.each([
  ["an empty match", {}, create, undefined],
  ["another group", rules({ apiGroups: ["apps"] }), create, NO_RULE],
  ["another version", rules({ apiVersions: ["v2"] }), create, NO_RULE],
  ["another operation", rules({ operations: ["DELETE"] }), create, NO_RULE],
  ["* and a subresource", rules({}), execRequest(), NO_RULE],
  ["*/* and a subresource", rules({ resources: ["*/*"] }), execRequest(), undefined],
  ["*/exec", rules({ resources: ["*/exec"] }), execRequest(), undefined],
  ["pods/* and pods itself", rules({ resources: ["pods/*"] }), create, undefined],
  ["cluster scope and a Pod", rules({ scope: "Cluster" }), create, NO_RULE],
  ["cluster scope and a Namespace", rules({ scope: "Cluster" }), createRequest(namespace("a")), undefined],
  ["namespaced scope and a Namespace", rules({ scope: "Namespaced" }), createRequest(namespace("a")), NO_RULE],
  ["a listed name", rules({ resourceNames: ["web"] }), create, undefined],
  ["an unlisted name", rules({ resourceNames: ["db"] }), create, "no resource rule lists the name"],
  ["an exclusion", { ...rules({}), excludeResourceRules: [rule({})] }, create, "an exclude rule covers the request"],
  [
    "an excluded name",
    { excludeResourceRules: [rule({ resourceNames: ["web"] })] },
    create,
    "an exclude rule lists the name",
  ],
  ["an equivalent version", rules({ apiVersions: ["v1"] }), createRequest(hpa("v2")), undefined],
  ["an unserved version", rules({ apiVersions: ["v3"] }), createRequest(hpa("v2")), NO_RULE],
  ["Exact", { ...rules({ apiVersions: ["v1"] }), matchPolicy: "Exact" }, createRequest(hpa("v2")), NO_RULE],
  [
    "Exact and a converted request",
    { ...rules({ apiVersions: ["v2"] }), matchPolicy: "Exact" },
    createRequest(hpa("v2"), { requestResource: createRequest(hpa("v1")).resource }),
    NO_RULE,
  ],
  ["a narrowing", { ...rules({}), narrowedBy: rules({ resources: ["secrets"] }) }, create, NO_RULE],
  ["the namespace's labels", { namespaceSelector: prod }, create, undefined],
  [
    "a namespace without them",
    { namespaceSelector: prod },
    createRequest(pod({ namespace: "lab" })),
    "the namespaceSelector does not hold: env=prod",
  ],
  [
    "a Namespace's own labels",
    { namespaceSelector: prod },
    createRequest(namespace("new", { env: "prod" })),
    undefined,
  ],
  [
    "a Namespace's new labels",
    { namespaceSelector: prod },
    updateRequest(namespace("shop", { env: "prod" }), namespace("shop")),
    "the namespaceSelector does not hold: env=prod",
  ],
  [
    "a deleted Namespace's labels",
    { namespaceSelector: prod },
    deleteRequest(namespace("a", { env: "prod" })),
    undefined,
  ],
  ["a namespaceSelector and a Node", { namespaceSelector: prod }, createRequest(node), undefined],
  [
    "the old object's labels",
    { objectSelector: prod },
    updateRequest(pod({ labels: { env: "prod" } }), pod()),
    undefined,
  ],
  [
    "an objectSelector and exec",
    { objectSelector: { matchExpressions: [{ key: "a", operator: "DoesNotExist" }] } },
    execRequest(),
    "the objectSelector does not hold: !a",
  ],
  [
    "a label named like a member of Object",
    { objectSelector: { matchExpressions: [{ key: "constructor", operator: "Exists" }] } },
    createRequest(pod({ labels: {} })),
    "the objectSelector does not hold: constructor",
  ],
  ["a kind", { kindRule: podKind }, create, undefined],
  [
    "the same kind in another group",
    { kindRule: podKind },
    createRequest({ ...pod(), apiVersion: "x.io/v1" }),
    "the kind is not v1 Pod",
  ],
  [
    "a kind and another operation",
    { kindRule: podKind },
    deleteRequest(pod()),
    "the operation is not CREATE or UPDATE",
  ],
  [
    "an unbound subresource",
    { kindRule: podKind },
    updateRequest(pod(), pod(), { subResource: "status" }),
    "the subresource status is not bound",
  ],
  [
    "exec, by the request's namespace and name",
    {
      kindRule: { ...podKind, operations: ["CONNECT"], subresources: ["exec"] },
      filters: { namespaces: ["shop"], name: "web" },
    },
    execRequest(),
    undefined,
  ],
  ["a Namespace, by name", { filters: { namespaces: ["a"] } }, createRequest(namespace("a")), undefined],
  ["namespaces and a Node", { filters: { namespaces: ["a"] } }, createRequest(node), "the namespace is not one of [a]"],
  ["ignored namespaces and a Node", { filters: { excludedNamespaces: ["a"] } }, createRequest(node), undefined],
  ["a pattern's flags", { filters: { namePattern: /^WEB$/i, namespacePatterns: [/x/, /HO/i] } }, create, undefined],
  [
    "a label's value",
    { filters: { labels: { a: "1" } } },
    createRequest(pod({ labels: { a: "2" } })),
    "the label a is not 1",
  ],
  ["a dropped label", { filters: { labels: { a: "" } } }, updateRequest(pod({ labels: { a: "2" } }), pod()), undefined],
  ["an annotation", { filters: { annotations: { a: "" } } }, create, "it has no annotation a"],
  ["a collection delete", { filters: { name: "web" } }, deleteRequest(pod(), { name: undefined }), undefined],
  ["a live object", { filters: { terminating: true } }, create, "it has no deletionTimestamp"],
])("%s", (_, match, request, reason) => {
  expect(explainMismatch(match, request, cluster)).toBe(reason);
  expect(new PolicyIndex([{ match }]).select(request, cluster).all()).toHaveLength(reason ? 0 : 1);
});

describe("a selector's error", () => {
  const broken = { matchExpressions: [{ key: "env", operator: "Is" }] };
  const clusterWith = (get) => Object.assign(new MemoryCluster(), { get });

  test("is reported if the policy would otherwise apply", () => {
    expect(explainMismatch({ namespaceSelector: broken }, create, cluster).message).toBe(
      'namespaceSelector.matchExpressions[0].operator: "Is" is not a valid label selector operator',
    );
  });

  test.each([rules({ resources: ["secrets"] }), { objectSelector: prod }, { filters: { name: "db" } }])(
    "is not if %j rules it out",
    (rest) => expect(explainMismatch({ namespaceSelector: broken, ...rest }, create, cluster)).toBeTypeOf("string"),
  );

  test.each([
    [() => undefined, 'namespaces "shop" not found'],
    [() => Promise.reject(new Error("refused")), 'cannot read the namespace "shop": refused'],
  ])("comes from a namespace that cannot be read, for the policies that need it alone", async (get, message) => {
    const index = new PolicyIndex([{ match: { namespaceSelector: prod } }, { match: {} }]);
    const selection = await index.select(create, clusterWith(get));
    expect(selection.all().map(({ error }) => error?.message)).toEqual([message, undefined]);
  });
});

test("a global pattern gives the same answer each time", () => {
  const passes = compileFilters({ namePattern: /web/g });
  expect([passes(pod()), passes(pod()), passes(pod({ name: "db" }))]).toEqual([true, true, false]);
});

test.each([
  [{ matchLabels: { "a b": "c" } }, 'matchLabels: "a b" is not a valid key'],
  [{ matchLabels: { a: true } }, "matchLabels: a label's value must be a string"],
  [{ matchExpressions: [{ key: "a", operator: "In" }] }, "matchExpressions[0].values: must be given"],
  [
    { matchExpressions: [{ key: "a", operator: "Exists", values: ["b"] }] },
    "matchExpressions[0].values: must be empty",
  ],
])("compileSelector refuses %j", (selector, message) => {
  expect(() => compileSelector(selector)).toThrow(message);
});

test.each([
  ["the requested version, though another rule comes first", [{ apiVersions: ["v1"] }, { apiVersions: ["v2"] }], "v2"],
  ["an equivalent version", [{ apiVersions: ["v3"] }, { apiVersions: ["v1"] }], "v1"],
  ["no rule that lists other names", [{ apiVersions: ["v2"], resourceNames: ["db"] }, { apiVersions: ["v1"] }], "v1"],
])("matchedResource takes %s", (_, parts, version) => {
  expect(matchedResource({ resourceRules: parts.map(rule) }, createRequest(hpa("v2")), cluster).version).toBe(version);
});
