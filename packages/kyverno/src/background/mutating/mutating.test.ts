import { expect, test } from "vitest";
import { creation, document, effectsOf, engineOf, object, rightsOf, rule } from "../background.fixture.js";

const setting = (expression) => [
  {
    patchType: "JSONPatch",
    jsonPatch: { expression: `[JSONPatch{op: "add", path: "/data", value: {"by": string(${expression})}}]` },
  },
];
const spec = (more) => ({
  matchConstraints: rule("configmaps"),
  evaluation: { mutateExisting: { enabled: true } },
  mutations: setting('"policy"'),
  ...more,
});
const mutating = (more) => document("MutatingPolicy", spec(more));
const trigger = object("ConfigMap", "trigger", "shop");
const stored = [
  object("ConfigMap", "a", "shop"),
  object("ConfigMap", "b", "other"),
  object("Secret", "a", "shop"),
  object("Secret", "b", "other"),
];
const changesOf = async (policy) =>
  (await effectsOf([policy], trigger, stored)).map(
    ({ object: one, message }) => message ?? `${one.kind} ${one.metadata.name}: ${one.data.by}`,
  );

test.each([
  ["all that match", {}, ["ConfigMap a: policy", "ConfigMap b: policy"]],
  [
    "those that meet the conditions",
    { matchConditions: [{ name: "c", expression: 'object.metadata.name != "b"' }] },
    ["ConfigMap a: policy"],
  ],
  [
    "none, if the trigger does not",
    { matchConditions: [{ name: "c", expression: 'object.metadata.name == "b"' }] },
    [],
  ],
  [
    "those of its own rules and conditions",
    {
      targetMatchConstraints: rule("secrets"),
      targetMatchConditions: [{ name: "c", expression: "object.metadata.namespace == request.namespace" }],
      mutations: setting("request.object.metadata.name + object.kind"),
    },
    ["Secret a: triggerSecret"],
  ],
  [
    "those of its expression",
    { targetMatchConstraints: { expression: 'resource.List("v1", "secrets", object.metadata.namespace)' } },
    ["Secret a: policy"],
  ],
])("the targets are %s", async (_, more, want) => {
  expect(await changesOf(mutating(more))).toEqual(want);
});

test("a target is shown once, however many triggers would change it alike", async () => {
  const engine = await engineOf([mutating()], stored);
  expect(
    [await engine.preview(creation(trigger)), await engine.preview(creation(trigger))].map(({ length }) => length),
  ).toEqual([2, 0]);
});

test("a mutation cannot turn its write into one to another object", async () => {
  const mutations = [
    {
      patchType: "JSONPatch",
      jsonPatch: { expression: '[JSONPatch{op: "replace", path: "/metadata/name", value: "x"}]' },
    },
  ];
  expect(await changesOf(mutating({ mutations }))).toEqual([
    expect.stringContaining("cannot change an object's kind, name or namespace"),
  ]);
});

test("a namespaced policy has no target elsewhere, even if its expression makes one up", async () => {
  const twin = (more) => document("NamespacedMutatingPolicy", spec(more), { namespace: "shop" });
  expect(await changesOf(twin({ targetMatchConstraints: rule("secrets") }))).toEqual(["Secret a: policy"]);
  const expression =
    '{"apiVersion": dyn("v1"), "kind": dyn("Secret"), "metadata": dyn({"name": "b", "namespace": "other"})}';
  expect(await changesOf(twin({ targetMatchConstraints: { expression } }))).toEqual([
    expect.stringContaining("cannot reach secrets in other"),
  ]);
});

test("a subresource is only the way to write", async () => {
  expect(await rightsOf(mutating({ targetMatchConstraints: rule("pods/resize") }))).toEqual([
    "get,list,watch configmaps",
    "get,list pods",
    "update pods/resize",
  ]);
});

test("with admission off, an expression's triggers are listed", async () => {
  const evaluation = { mutateExisting: { enabled: true }, admission: { enabled: false } };
  const expression = 'resource.Get("v1", "secrets", object.metadata.namespace, object.metadata.name)';
  expect(await rightsOf(mutating({ evaluation, targetMatchConstraints: { expression } }))).toContain("list configmaps");
});
