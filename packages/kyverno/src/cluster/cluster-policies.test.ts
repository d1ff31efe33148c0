import { createHost, KubeError, MemoryCluster, requestFor } from "@pratique/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { Engine } from "../../../engine/src/engine.js";
import { creation, document, object, rule } from "../background/background.fixture.js";
import { compile } from "../policies.fixture.js";
import { clusterPolicies } from "./index.js";
import { describeRights, questionsFor } from "./rights.js";
import { statusPatch } from "./status.js";

const CALL = { timeoutMs: 30_000 };
const RBAC = "rbac.authorization.k8s.io";
const map = object("ConfigMap", "c", "shop");
const denying = (name, expression = "false", matchConstraints = rule("configmaps")) =>
  document("ValidatingPolicy", { matchConstraints, validations: [{ expression, message: name }] }, { name });
const exception = (namespace, more) =>
  document("PolicyException", { policyRefs: [{ kind: "ValidatingPolicy", name: "a" }], ...more }, { namespace });

async function serverOf(stored, { files = [], ...options } = {}) {
  const host = createHost({ cluster: new MemoryCluster(stored) });
  const { plugins } = await compile(files);
  const engine = new Engine(host);
  await engine.load([...plugins, ...(await clusterPolicies(host, plugins, options))]);
  return engine;
}
const messagesOf = async (engine, request) =>
  (await engine.validate(request, CALL)).findings.map(({ action, message }) => `${action} ${message}`);

function requestOn(policy, operation = "CREATE", user = undefined) {
  const { kind } = policy;
  const resource = {
    group: "policies.kyverno.io",
    version: "v1",
    kind,
    resource: `${kind.toLowerCase().replace(/y$/, "ie")}s`,
  };
  const objects = { object: operation === "DELETE" ? null : policy, oldObject: operation === "CREATE" ? null : policy };
  return requestFor({ uid: "request", resource, ...objects, user });
}

test("a policy that is invalid, too large or unreachable stops no other, and one in a file overrides", async () => {
  const notices = [];
  const reviews = {
    resourceRules: [{ apiGroups: ["authorization.k8s.io"], apiVersions: ["*"], operations: ["*"], resources: ["*"] }],
  };
  const stored = [
    denying("a"),
    denying("bad", "1 +"),
    denying("big", `false${" ".repeat(300_000)}`),
    denying("far", "false", reviews),
    denying("z"),
  ];
  const engine = await serverOf(stored, { files: [denying("z", "true")], notice: (text) => notices.push(text) });
  expect(await messagesOf(engine, creation(map))).toEqual(["deny a"]);
  expect(notices).toEqual(
    [/bad.*validations\[0\]/, /big.*Too long/, /far.*can never run/].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a ClusterPolicy in CEL is applied, and any other is told of", async () => {
  const notices = [];
  const legacy = (name, validate) => ({
    apiVersion: "kyverno.io/v1",
    kind: "ClusterPolicy",
    metadata: { name },
    spec: {
      validationFailureAction: "Enforce",
      rules: [{ name: "r", match: { any: [{ resources: { kinds: ["ConfigMap"] } }] }, validate }],
    },
  });
  const stored = [
    legacy("cel", { cel: { expressions: [{ expression: "false", message: "no" }] } }),
    legacy("old", { pattern: { data: "?*" } }),
  ];
  const engine = await serverOf(stored, { notice: (text) => notices.push(text) });
  expect([await messagesOf(engine, creation(map)), notices]).toEqual([
    ["deny no"],
    [expect.stringContaining("ClusterPolicy/old")],
  ]);
});

test("a ClusterPolicy takes the plural of a custom kind from its CRD", async () => {
  const [group, kind] = ["example.com", "Redis"];
  const definition = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `redis.${group}` },
    spec: { group, scope: "Namespaced", names: { kind, plural: "redis" }, versions: [{ name: "v1", served: true }] },
  };
  const validate = { failureAction: "Enforce", cel: { expressions: [{ expression: "false", message: "no" }] } };
  const rules = [{ name: "r", match: { any: [{ resources: { kinds: [kind] } }] }, validate }];
  const legacy = { apiVersion: "kyverno.io/v1", kind: "ClusterPolicy", metadata: { name: "cel" }, spec: { rules } };
  const request = requestFor({
    uid: "request",
    resource: { group, version: "v1", kind, resource: "redis" },
    object: { ...object(kind, "cache", "shop"), apiVersion: `${group}/v1` },
    oldObject: null,
  });
  expect(await messagesOf(await serverOf([definition, legacy]), request)).toEqual(["deny no"]);
});

test("a namespaced policy neither writes what a Tenant keeps, nor has a say when Pratique does", async () => {
  const twin = (sort, spec) =>
    document(`Namespaced${sort}Policy`, { matchConstraints: rule("configmaps"), ...spec }, { namespace: "shop" });
  const expression = '[JSONPatch{op: "add", path: "/data", value: {"a": "b"}}]';
  const engine = await serverOf([
    twin("Deleting", { schedule: "@daily" }),
    twin("Mutating", { mutations: [{ patchType: "JSONPatch", jsonPatch: { expression } }] }),
    twin("Validating", { validations: [{ expression: "false" }] }),
  ]);
  const kept = object("ConfigMap", "c", "shop", {}, { labels: { "pratique.dev/tenant": "team" } });
  const outcomeOf = async (created, username) => {
    const request = { ...creation(created), userInfo: { username } };
    const [effects, { patch = [] }] = [await engine.preview(request), await engine.mutate(request, CALL)];
    return { deletes: effects.length, mutates: patch.length, denies: (await messagesOf(engine, request)).length };
  };
  const own = "system:serviceaccount:pratique-system:pratique";
  expect(await outcomeOf(kept, own)).toEqual({ deletes: 0, mutates: 0, denies: 0 });
  expect(await outcomeOf(kept, "ann")).toEqual({ deletes: 0, mutates: 1, denies: 1 });
  expect(await outcomeOf(map, own)).toEqual({ deletes: 1, mutates: 1, denies: 1 });
});

test.each([
  ['http.Get("https://example.com").statusCode == 200', "no HTTP calls"],
  ['globalContext.Get("entry") == null', "no GlobalContextEntry"],
  ['has(resource.Post("v1", "serviceaccounts/token", {"a": dyn(1)}).status)', "subjectaccessreviews"],
  ['has(resource.Get("v1", "secrets", "other", "db").data)', "takes no namespace"],
])("a namespaced policy that calls %s is refused, but left to a Kyverno that runs", async (expression, reason) => {
  const request = requestOn({
    ...denying("a", expression),
    kind: "NamespacedValidatingPolicy",
    metadata: { name: "a", namespace: "shop" },
  });
  const metadata = { name: "kyverno", labels: { "webhook.kyverno.io/managed-by": "kyverno" } };
  const webhooks = { apiVersion: "admissionregistration.k8s.io/v1", kind: "ValidatingWebhookConfiguration", metadata };
  expect(await messagesOf(await serverOf([]), request)).toContainEqual(expect.stringMatching(`^deny [^]*${reason}`));
  expect(await messagesOf(await serverOf([webhooks]), request)).toEqual([expect.stringMatching(/^warn only Kyverno/)]);
});

test("no policy judges the update or deletion of one of its own scope", async () => {
  const all = { resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"] }] };
  const wall = denying("wall", "false", all);
  const twin = {
    ...denying("twin", "false", all),
    kind: "NamespacedValidatingPolicy",
    metadata: { name: "twin", namespace: "shop" },
  };
  const engine = await serverOf([wall, twin]);
  for (const operation of ["UPDATE", "DELETE"]) {
    expect(await messagesOf(engine, requestOn(wall, operation))).toEqual([]);
    expect(await messagesOf(engine, requestOn(twin, operation))).toEqual(["deny wall"]);
  }
});

test.each([
  ["pratique-system", undefined, true],
  ["shop", undefined, false],
  ["shop", ["shop"], true],
  ["pratique-system", ["shop"], false],
  ["shop", ["*"], true],
])("an exception in %s, with %j trusted, counts: %s", async (namespace, exceptionNamespaces, counts) => {
  const engine = await serverOf([denying("a"), exception(namespace)], { exceptionNamespaces });
  expect(await messagesOf(engine, creation(map))).toEqual(counts ? [] : ["deny a"]);
  expect(await messagesOf(engine, requestOn(exception(namespace)))).toEqual(
    counts ? [] : [expect.stringMatching(/^warn it excuses nothing/)],
  );
});

test("an invalid exception excuses no request, and keeps its DeletingPolicy from deleting", async () => {
  const policyRefs = ["ValidatingPolicy", "DeletingPolicy"].map((kind) => ({ kind, name: "a" }));
  const deleting = document(
    "DeletingPolicy",
    { matchConstraints: rule("configmaps"), schedule: "@daily" },
    { name: "a" },
  );
  const engine = await serverOf([
    denying("a"),
    deleting,
    exception("pratique-system", { policyRefs, matchCondition: [] }),
  ]);
  expect(await messagesOf(engine, creation(map))).toEqual(["deny a"]);
  expect(await engine.preview(creation(map))).toMatchObject([{ action: "error" }]);
});

describe("the author of a namespaced policy", () => {
  const metadata = { name: "author", namespace: "shop" };
  const rights = [
    {
      apiVersion: `${RBAC}/v1`,
      kind: "Role",
      metadata,
      rules: [
        { apiGroups: ["", RBAC], resources: ["configmaps", "rolebindings"], verbs: ["get", "list", "watch", "create"] },
      ],
    },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "RoleBinding",
      metadata,
      roleRef: { kind: "Role", name: "author" },
      subjects: [{ kind: "User", name: "ann" }],
    },
  ];
  const reading = (call) => ["Validating", { validations: [{ expression: `has(resource.${call}.data)` }] }];
  const binding = `{apiVersion: ${RBAC}/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: (( "cluster-admin" ))}}`;
  const mutations = [{ patchType: "JSONPatch", jsonPatch: { expression: '[JSONPatch{op: "remove", path: "/x"}]' } }];

  test.each([
    [...reading('Get("v1", "configmaps", "c")'), undefined],
    [...reading('Get("v1", "secrets", "db")'), "get secrets"],
    ["Validating", { validations: [{ expression: 'has(.resource.Get("v1", "secrets", "db").data)' }] }, "get secrets"],
    [...reading('Get("v1", "sec" + "rets", "db")'), "get *.* in shop"],
    [
      "Validating",
      {
        variables: [{ name: "plural", expression: '"configmaps"' }],
        validations: [
          {
            expression: '[{"plural": "secrets"}].all(variables, has(resource.Get("v1", variables.plural, "db").data))',
          },
        ],
      },
      "get *.* in shop",
    ],
    [
      "Validating",
      {
        variables: [
          { name: "plural", expression: '"configmaps"' },
          {
            name: "found",
            expression: 'cel.bind(variables, {"plural": "secrets"}, resource.List("v1", variables.plural))',
          },
        ],
        validations: [{ expression: "size(variables.found.items) > 0" }],
      },
      "list *.* in shop",
    ],
    ["Validating", { matchConstraints: rule("*"), validations: [{ expression: "true" }] }, "get secrets in shop"],
    ["Mutating", { matchConstraints: rule("pods"), mutations }, "create, update pods in shop"],
    ["Mutating", { matchConstraints: rule("pods/resize", ["UPDATE"]), mutations }, "not update pods/resize in shop"],
    ["Deleting", { schedule: "@daily" }, "delete configmaps in shop"],
    [
      "Generating",
      { generate: [{ template: { interpolate: "cel", value: binding } }] },
      `bind clusterroles.${RBAC} in shop`,
    ],
  ])("of the sort %s with %j lacks %s", async (sort, spec, lacking) => {
    const twin = document(
      `Namespaced${sort}Policy`,
      { matchConstraints: rule("configmaps"), ...spec },
      { namespace: "shop" },
    );
    const messages = await messagesOf(await serverOf(rights), requestOn(twin, "CREATE", { username: "ann" }));
    expect(messages.filter((one) => one.startsWith("deny"))).toEqual(lacking ? [expect.stringContaining(lacking)] : []);
  });
});

test("a replica that could not list the policies denies until it has, and then applies them", async () => {
  const life = new AbortController();
  onTestFinished(() => life.abort());
  let fill;
  const filled = new Promise((resolve) => (fill = resolve));
  const hold = ({ kind }) => ({
    isFresh: true,
    settled: () => Promise.resolve(),
    filled: () => filled,
    subscribe: (listener) =>
      kind === "ValidatingPolicy" && void filled.then(() => listener({ type: "ADDED", object: denying("a") })),
  });
  const client = { list: () => Promise.reject(new KubeError("etcd is down", { code: 500, reason: "InternalError" })) };
  const clock = { now: Date.now, setTimer: (_, callback) => (setImmediate(callback), () => undefined) };
  const host = createHost({ clock, signal: life.signal, connection: { client, informers: { hold } } });
  const engine = new Engine({ ...host, clock: undefined, refresh: () => engine.refresh() });
  await engine.load(await clusterPolicies(host));
  expect([engine.isReady, await messagesOf(engine, creation(map))]).toEqual([
    false,
    [expect.stringContaining("have not been read yet")],
  ]);
  fill();
  await expect.poll(() => messagesOf(engine, creation(map)), { timeout: 10_000 }).toEqual(["deny a"]);
});

test("a pull Secret in Pratique's namespace is among the rights that a status asks about", async () => {
  const spec = {
    matchConstraints: rule("pods"),
    credentials: { secrets: ["pull"] },
    validations: [{ expression: "true" }],
  };
  const { plugins } = await compile([document("ImageValidatingPolicy", spec)]);
  const questions = await questionsFor(plugins[0].needs, new MemoryCluster([]), "policy");
  expect(describeRights(questions)).toBe("get secrets named pull in policy");
});

test("a status that Kyverno wrote is left alone, unless there is something to add", () => {
  const theirs = { type: "WebhookConfigured", status: "True" };
  const stored = { metadata: { generation: 1 }, status: { conditionStatus: { ready: true, conditions: [theirs] } } };
  const patchFor = (reason, object = stored) => statusPatch({ plugins: [] }, object, { reason, message: "why" }, 0);
  expect(patchFor("Applied")).toBeUndefined();
  const { status } = patchFor("Invalid");
  expect(status.conditionStatus).toMatchObject({
    ready: false,
    message: "why",
    conditions: [theirs, { reason: "Invalid" }],
  });
  expect(patchFor("Invalid", { ...stored, status })).toBeUndefined();
});
