import { describe, expect, test } from "vitest";
import { creation, document, effectsOf, engineOf, lint, object, rightsOf, rule } from "../background.fixture.js";
import { isOutputOf, triggerOf } from "./labels.js";
import { isSigned, sign } from "./signature.js";

const shop = object("Namespace", "shop", undefined, {}, { labels: { team: "a" } });
const generating = (entry, more) =>
  document("GeneratingPolicy", { matchConstraints: rule("namespaces"), generate: [entry].flat(), ...more });
const twin = (entry) =>
  document(
    "NamespacedGeneratingPolicy",
    { matchConstraints: rule("configmaps"), generate: [entry] },
    { namespace: "shop" },
  );
const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: made, namespace: shop}\n";
const template = (rest, interpolate = "cel") => ({ template: { interpolate, value: HEAD + rest } });
const literal = (kind, apiVersion = "v1", more = "") =>
  `{"apiVersion": "${apiVersion}", "kind": "${kind}", "metadata": {"name": "made"}${more}}`;
const apply = (objects, namespace = '"shop"') => ({ expression: `generator.Apply(${namespace}, ${objects})` });
const messagesOf = async (policy) =>
  (await lint(policy)).map(({ severity, message }) => `${severity}: ${message}`).join();

describe("a template", () => {
  test.each([
    ["(( object.metadata.labels ))", { team: "a" }],
    ["(( 1 + 1 ))", 2],
    ["of-(( object.metadata.name ))-(( 2 > 1 ))", "of-shop-true"],
    [`'(( string((size("))"))) ))'`, "2"],
    ["\\(( text ))", "(( text ))"],
    ["0644", 420],
    ["yes", "yes"],
  ])("makes of %s the value %j", async (text, want) => {
    expect((await effectsOf([generating(template(`data: ${text}`))], shop))[0].object.data).toEqual(want);
  });

  test("is plain text unless it interpolates, and may hold several documents", async () => {
    const effects = await effectsOf([generating(template(`data: (( x ))\n---\n${HEAD}`, "none"))], shop);
    expect(effects.map((effect) => effect.object.data)).toEqual(["(( x ))", undefined]);
  });

  test.each([
    ["data: (( 1 ", "is not closed"],
    ["data: { (( 'k' )): v }", "has a placeholder"],
    ["data: (( nothing ))", "undeclared reference"],
    ["data: [", "Invalid value"],
    [
      `a0: &a0 [x]\n${Array.from({ length: 20 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join("\n")}`,
      "more than 100000 values",
    ],
  ])("is refused if it has fault %#", async (text, message) => {
    expect(await messagesOf(generating(template(text)))).toContain(message);
  });
});

test("a clone loses what belongs to its source, and gets Kyverno's labels", async () => {
  const metadata = {
    resourceVersion: "7",
    labels: { keep: "me" },
    managedFields: [],
    ownerReferences: [{ name: "x" }],
  };
  const source = object("Secret", "token", "vault", { data: { a: "Yg==" } }, metadata);
  const [{ object: clone }] = await effectsOf([generating(apply('[resource.List("v1", "secrets", "vault")]'))], shop, [
    source,
  ]);
  const parts = {
    "policy-name": "p",
    "source-uid": "token-uid",
    "trigger-name": "shop",
    "trigger-namespace": "",
    "trigger-uid": "shop-uid",
    "trigger-kind": "Namespace",
    "trigger-group": "",
    "trigger-version": "v1",
  };
  const labels = Object.fromEntries(Object.entries(parts).map(([key, value]) => [`generate.kyverno.io/${key}`, value]));
  expect(clone).toEqual({
    ...source,
    metadata: {
      name: "token",
      namespace: "shop",
      labels: { keep: "me", "app.kubernetes.io/managed-by": "kyverno", ...labels },
    },
  });
});

test("a trigger whose name no label can hold is found by its UID", async () => {
  const policy = generating(apply(`[${literal("Secret")}]`), { matchConstraints: rule("configmaps") });
  const [{ object: output }] = await effectsOf([policy], object("ConfigMap", "x".repeat(70), "shop", {}, { uid: "u" }));
  expect(triggerOf(output)).toMatchObject({ name: undefined, namespace: "shop", uid: "u" });
});

test("a namespaced policy cannot delete the outputs of a cluster-scoped one of its name, nor the other way round", async () => {
  const [{ object: ofCluster }] = await effectsOf([generating(template(""))], shop);
  const [{ object: ofTwin }] = await effectsOf([twin(template(""))], object("ConfigMap", "c", "shop"));
  const [cluster, namespaced] = [{ name: "p" }, { name: "p", namespace: "shop" }];
  expect([isOutputOf(cluster, ofCluster), isOutputOf(namespaced, ofTwin)]).toEqual([true, true]);
  expect([isOutputOf(namespaced, sign(ofCluster, "key")), isOutputOf(cluster, ofTwin)]).toEqual([false, false]);
});

test("a signature holds for one key, one address and one trigger", async () => {
  const [{ object: output }] = await effectsOf([generating(template(""))], shop);
  const { metadata, ...rest } = sign(output, "key");
  const labelled = (more) => ({ labels: { ...more, ...metadata.labels, ...more } });
  const holds = (change, key = "key") => isSigned({ ...rest, metadata: { ...metadata, ...change } }, key);
  expect([holds({}), holds(labelled({ team: "a", "generate.kyverno.io/trigger-name": "shop" }))]).toEqual([true, true]);
  const changes = [{ name: "copy" }, { namespace: "other" }, labelled({ "generate.kyverno.io/trigger-uid": "0" })];
  expect([holds({}, "other"), isSigned(output, undefined), ...changes.map((one) => holds(one))]).not.toContain(true);
});

test.each([
  ["a later entry fails", generating([template(""), template("data: (( object.nothing ))")]), "no such key"],
  ["a map is put into a string", generating(template("data: x(( object.metadata ))")), "is part of a string"],
  ["it has no namespace", generating(apply(`[${literal("Secret")}]`, '""')), "it needs a namespace"],
  [
    "it is for Pratique's namespace",
    generating(apply(`[${literal("Secret")}]`, '"pratique-system"')),
    "Pratique's own",
  ],
  [
    "it is a policy",
    generating(apply(`[${literal("GeneratingPolicy", "policies.kyverno.io/v1")}]`, '""')),
    "of its own scope",
  ],
])("nothing is generated if %s", async (_, policy, message) => {
  expect(await effectsOf([policy], shop)).toMatchObject([
    { action: "error", message: expect.stringContaining(message) },
  ]);
});

test("an object that someone else has made keeps its name", async () => {
  expect(await effectsOf([generating(template(""))], shop, [object("ConfigMap", "made", "shop")])).toEqual([]);
});

test("nothing is generated on a dry run, in audit mode, or for a system namespace", async () => {
  const policies = [generating(template(""))];
  expect(await (await engineOf(policies)).preview({ ...creation(shop), dryRun: true })).toEqual([]);
  expect(await (await engineOf(policies, [], { mode: "audit" })).preview(creation(shop))).toEqual([]);
  expect(await effectsOf(policies, object("Namespace", "kube-system"))).toEqual([]);
});

describe("a namespaced policy", () => {
  const trigger = object("ConfigMap", "c", "shop");

  test("generates in its namespace, and only for triggers there", async () => {
    const policy = twin({ expression: `generator.apply([${literal("Secret")}])` });
    expect(await effectsOf([policy], trigger)).toMatchObject([{ object: { metadata: { namespace: "shop" } } }]);
    expect(await effectsOf([policy], object("ConfigMap", "c", "other"))).toEqual([]);
  });

  test.each([
    [apply(`[${literal("Secret")}]`, '"other"'), "cannot reach secrets in other"],
    [{ template: { value: HEAD.replace("shop", "other") } }, "cannot reach configmaps in other"],
    [apply(`[${literal("ClusterRole", "rbac.authorization.k8s.io/v1")}]`), "which are cluster-scoped"],
    [apply(`[${literal("PolicyException", "policies.kyverno.io/v1")}]`), "may not write policies"],
  ])("cannot get out with %j", async (entry, message) => {
    expect(await effectsOf([twin(entry)], trigger)).toMatchObject([
      { action: "error", message: expect.stringContaining(message) },
    ]);
  });

  test.each(['resource.Get("v1", "secrets", "shop", "a")', 'resource.list("v1", "secrets", "shop")'])(
    "is told that %s has one argument too many",
    async (lookup) => expect(await messagesOf(twin(apply(`[${lookup}]`)))).toContain("takes no namespace"),
  );

  test("must name the kinds that it generates, where another is only warned", async () => {
    const entry = apply("[object.data.anything]");
    expect(await messagesOf(twin(entry))).toMatch(/^error: .*are not written out/);
    expect(await messagesOf(generating(entry))).toMatch(/^warning: .*grant the rights/);
  });
});

test("a mistake beside generator.Apply is reported as itself", async () => {
  expect(await messagesOf(generating(apply("[variables.typo]")))).toContain("undefined field 'typo'");
  expect(await messagesOf(generating({ expression: "generator.Apply([])" }))).toContain("no matching overload");
});

test("no other kind can generate", async () => {
  const spec = { matchConstraints: rule("pods"), validations: [apply(`[${literal("Secret")}]`)] };
  expect(await messagesOf(document("NamespacedValidatingPolicy", spec))).toContain("only a GeneratingPolicy");
});

test("the rights follow from the objects that reach generator.Apply, and not from their owners", async () => {
  const owned =
    '{"apiVersion": "v1", "kind": "Service", "metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Node"}]}}';
  const binding = literal(
    "RoleBinding",
    "rbac.authorization.k8s.io/v1",
    ', "roleRef": {"kind": "ClusterRole", "name": "edit"}',
  );
  const variables = [{ name: "made", expression: `true ? [dyn(${owned})] : [dyn(${binding})]` }];
  const clones = {
    expression: 'resource.List("v1", "secrets", "vault").items.all(one, generator.Apply("shop", [one]))',
  };
  expect(await rightsOf(generating([apply("variables.made"), clones], { variables }))).toEqual([
    "list secrets in vault",
    "get,list,watch namespaces",
    "get,create services",
    "get,create rolebindings",
    "get,create secrets",
    "bind clusterroles edit",
  ]);
  const synchronized = { ...twin(template("")) };
  synchronized.spec.evaluation = { synchronize: { enabled: true } };
  expect(await rightsOf(synchronized)).toContain("get,list,watch,create,update,delete configmaps in shop");
});
