import { MemoryCluster } from "@pratique/core";
import { describe, expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { convertClusterPolicy } from "../index.js";
import { admitterOf, compile, configMap } from "../policies.fixture.js";

const DENY = { cel: { expressions: [{ expression: "object.kind == ''", message: "no" }] } };
const any = (...resources) => ({ any: resources.map((one) => ({ resources: one })) });
const PODS = any({ kinds: ["Pod"] });

const policy = (rule, spec = {}, rest = {}) => ({
  apiVersion: "kyverno.io/v1",
  kind: "ClusterPolicy",
  metadata: { name: "p" },
  spec: { validationFailureAction: "Enforce", rules: [{ name: "r", match: PODS, validate: DENY, ...rule }], ...spec },
  ...rest,
});

const object = (apiVersion, kind, name, namespace, more = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace, ...more },
  spec: { template: {} },
});
const web = object("v1", "Pod", "web-1", "shop", { labels: { app: "web" }, annotations: { "a.io/b": "on" } });
const REQUESTS = {
  web: createRequest(web),
  db: createRequest(object("v1", "Pod", "db", "bank"), {
    userInfo: { username: "system:serviceaccount:bank:ci", groups: ["ops"] },
  }),
  debug: createRequest(web, { operation: "UPDATE", oldObject: web, subResource: "ephemeralcontainers" }),
  deploy: createRequest(object("apps/v1", "Deployment", "web", "shop")),
  rc: createRequest(object("v1", "ReplicationController", "web", "shop")),
  service: createRequest(object("v1", "Service", "web", "shop")),
  deletion: createRequest(web, { operation: "DELETE", object: null, oldObject: web }),
};
const cluster = new MemoryCluster([
  { apiVersion: "v1", kind: "Namespace", metadata: { name: "bank", labels: { tier: "gold" } } },
  {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRoleBinding",
    metadata: { name: "b" },
    roleRef: { kind: "ClusterRole", name: "admin" },
    subjects: [{ kind: "Group", name: "ops" }],
  },
  configMap("rules", { name: "db" }, { namespace: "bank" }),
  configMap("a", { name: "none" }, { namespace: "shop", labels: { bans: "name", loud: "no" } }),
  configMap("b", { name: "web-1" }, { namespace: "shop", labels: { bans: "name" } }),
  configMap("c", { name: "db" }, { namespace: "shop", labels: { bans: "other" } }),
]);

/** The requests with findings. Those of the policy and of what it converts to must be the same. */
async function verdicts(document) {
  const [given, converted] = await Promise.all(
    [[document], await convertClusterPolicy(document)].map(async (documents) => {
      const { validate } = await admitterOf(documents, cluster);
      const found = Object.entries(REQUESTS).flatMap(([name, request]) =>
        validate(request).findings.map(({ action, message }) =>
          `${action} ${name} ${message}`.replace(/^deny | no$/g, ""),
        ),
      );
      return found.join(", ");
    }),
  );
  expect(converted).toBe(given);
  return given;
}

const params = (name, parameterNotFoundAction) => ({
  validate: {
    message: "no",
    cel: {
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
      paramRef: { name, namespace: "bank", parameterNotFoundAction },
      expressions: [{ expression: "object.metadata.name != params.data.name // a comment" }],
    },
  },
});

test.each([
  ["Pods, their controllers and ephemeral containers", {}, "web, db, debug, deploy, rc"],
  ["operations", { match: any({ kinds: ["Pod"], operations: ["CREATE"] }) }, "web, db, deploy, rc"],
  [
    "DELETE, if it can judge one",
    { validate: { cel: { expressions: [{ expression: "request.operation != 'DELETE'", message: "no" }] } } },
    "deletion",
  ],
  ["several kinds, with no autogen", { match: any({ kinds: ["Pod", "v1/Service"] }) }, "web, db, debug, service"],
  ["names", { match: any({ kinds: ["Pod"], names: ["web-?"] }) }, "web, debug"],
  [
    "any of two filters",
    { match: any({ kinds: ["Pod"], namespaces: ["ba*"] }, { kinds: ["Service"] }) },
    "db, service",
  ],
  [
    "all of two filters",
    { match: { all: [{ resources: { kinds: ["*"] } }, { resources: { name: "web" } }] } },
    "deploy, rc, service",
  ],
  ["labels", { match: any({ kinds: ["Pod"], selector: { matchLabels: { app: "w*" } } }) }, "web, debug"],
  [
    "absent labels",
    {
      match: any({
        kinds: ["Pod"],
        selector: { matchExpressions: [{ key: "app", operator: "NotIn", values: ["web"] }] },
      }),
    },
    "db",
  ],
  ["annotations", { exclude: any({ annotations: { "a.io/b": "on" } }) }, "db"],
  [
    "a namespace's labels",
    { match: any({ kinds: ["Pod"], namespaceSelector: { matchLabels: { tier: "gold" } } }) },
    "db",
  ],
  ["excluded namespaces", { exclude: any({ kinds: ["Pod"], namespaces: ["shop"] }) }, "db"],
  [
    "an excluded account",
    { exclude: { subjects: [{ kind: "ServiceAccount", name: "ci", namespace: "bank" }] } },
    "web, debug, deploy, rc",
  ],
  ["an excluded role", { exclude: { any: [{ clusterRoles: ["admin"] }] } }, "web, debug, deploy, rc"],
  ["preconditions", { celPreconditions: [{ name: "only the bank", expression: "request.namespace == 'bank'" }] }, "db"],
  [
    "preconditions that read variables",
    {
      celPreconditions: [{ name: "bank", expression: "variables.isBank // not variables.broken" }],
      validate: {
        cel: {
          ...DENY.cel,
          variables: [
            { name: "broken", expression: "object.absent" },
            { name: "place", expression: "request.namespace" },
            { name: "isBank", expression: "variables.place == 'bank' && 'variables.place' != r'\\'" },
          ],
        },
      },
    },
    "db",
  ],
  ["params", params("rules", "Deny"), "db"],
  ["params that may be missing", params("none", "Allow"), ""],
])("a rule covers %s", async (_, rule, want) => expect(await verdicts(policy(rule))).toBe(want));

test("params that are missing deny", async () => {
  expect(await verdicts(policy(params("none", "Deny")))).toMatch(/^web .*configmaps "none" not found/s);
});

describe("params that a selector chooses", () => {
  const selected = (parameterNotFoundAction, selector, rule = {}, more = {}) =>
    policy({
      match: any({ kinds: ["Pod"], operations: ["CREATE"], names: ["*"] }),
      validate: {
        cel: {
          paramKind: { apiVersion: "v1", kind: "ConfigMap" },
          paramRef: { selector, parameterNotFoundAction },
          variables: [
            { name: "own", expression: "object.metadata.name" },
            { name: "banned", expression: "params.data.name // variables.own" },
            { name: "unused", expression: "params.data.absent" },
            { name: "isFree", expression: "variables.own != variables.banned || false && variables.unused == ''" },
          ],
          expressions: [
            { expression: "variables.isFree", messageExpression: "params.metadata.name + ': variables.banned'" },
          ],
          ...more,
        },
      },
      ...rule,
    });
  const BANS = { matchLabels: { bans: "name" } };
  const onlyOf = (name) => ({ celPreconditions: [{ name: "one", expression: `params.metadata.name == '${name}'` }] });

  test.each([
    ["each must pass, in the object's namespace", selected("Allow", BANS), "web b: variables.banned"],
    ["none is a denial under Deny", selected("Deny", BANS), "web b: variables.banned, db no params found"],
    ["an empty selector takes all", selected("Deny", {}), "web b: variables.banned, db rules: variables.banned"],
    ["expressions select too", selected("Allow", { matchExpressions: [{ key: "loud", operator: "Exists" }] }), ""],
    ["a precondition is asked of each", selected("Allow", BANS, onlyOf("a")), ""],
    ["a precondition does not hide that there are none", selected("Deny", BANS, onlyOf("z")), "db no params found"],
    [
      "an annotation has the values of all",
      selected("Allow", BANS, {}, { auditAnnotations: [{ key: "k", valueExpression: "string(variables.banned)" }] }),
      "web b: variables.banned, audit web k: none, web-1",
    ],
  ])("%s", async (_, document, want) => expect(await verdicts(document)).toBe(want));
});

test("the action is Audit by default, and a namespace may override it", async () => {
  const spec = {
    validationFailureAction: undefined,
    validationFailureActionOverrides: [{ action: "Enforce", namespaces: ["bank"] }],
  };
  const metadata = { name: "p", annotations: { "pod-policies.kyverno.io/autogen-controllers": "Deployment" } };
  expect(await verdicts(policy({}, spec, { metadata }))).toBe("audit web, db, audit debug, audit deploy");
});

test("a Policy keeps to its namespace", async () => {
  expect(await verdicts(policy({}, {}, { kind: "Policy", metadata: { name: "p", namespace: "bank" } }))).toBe("db");
});

test("a Policy cannot go by roles, and is told so", async () => {
  const byRole = policy({ exclude: { any: [{ clusterRoles: ["admin"] }] } }, {}, { kind: "Policy" });
  await expect(compile([byRole])).rejects.toThrow(/rules\[0\].exclude: .* not supported in a Policy/);
});

test("what is converted loops over a list in the form that Kyverno compiles", async () => {
  const text = JSON.stringify(
    await convertClusterPolicy(policy({ ...params("a", "Allow"), exclude: { roles: ["a:b"] } })),
  );
  expect(new Set(text.match(/.{4}resource\.List/g))).toEqual(new Set(["dyn(resource.List"]));
});

test("findings have the policy's name, and an id for the rule", async () => {
  const { validate } = await admitterOf([policy({})]);
  expect(validate(REQUESTS.web).findings).toMatchObject([{ policy: "p", id: "ClusterPolicy/p/r" }]);
});

test.each([
  [
    { validate: { pattern: { a: "b" } } },
    {},
    "spec.rules[0].validate.pattern: Forbidden: pattern is not supported, only validate.cel is: rewrite it as a ValidatingPolicy",
  ],
  [{ mutate: { patchesJson6902: "a" } }, {}, "rewrite it as a MutatingPolicy"],
  [{ preconditions: { all: [] } }, {}, "use celPreconditions"],
  [{ context: [{ name: "a" }] }, {}, "spec.rules[0].context"],
  [{ match: any({ kinds: ["Po?"] }) }, {}, "spec.rules[0].match.any[0].resources.kinds[0]"],
  [{ match: any({ namespaces: ["a"] }) }, {}, "name the kinds"],
  [{ exclude: any({ nemspaces: ["a"] }) }, {}, "nemspaces"],
  [
    { validate: { cel: { expressions: [{ expression: "nothing" }] } } },
    {},
    "spec.rules[0].validate.cel.expressions[0].expression",
  ],
  [{}, { validationFailureAction: "Deny" }, "spec.validationFailureAction"],
])("what would be lost is refused: %j", async (rule, spec, want) => {
  await expect(compile([policy(rule, spec)])).rejects.toThrow(want);
  await expect(convertClusterPolicy(policy(rule, spec))).rejects.toThrow(want);
});

test("a rule as Kyverno stores it loads, and its other older kinds are refused with advice", async () => {
  expect((await compile([policy({ mutate: {}, generate: {}, skipBackgroundRequests: true })])).plugins).toHaveLength(2);
  await expect(compile([{ ...policy({}), apiVersion: "kyverno.io/v2", kind: "ClusterCleanupPolicy" }])).rejects.toThrow(
    "rewrite it as a DeletingPolicy",
  );
});
