import { MemoryCluster } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { admitterOf, compile, conditions, configMap, document, lint, matching } from "../policies.fixture.js";

const PODS = matching("pods", { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"] });

function policy(expressions, spec = {}, kind = "MutatingPolicy", metadata = {}) {
  const mutations = expressions.map((expression) =>
    expression.startsWith("Object")
      ? { patchType: "ApplyConfiguration", applyConfiguration: { expression } }
      : { patchType: "JSONPatch", jsonPatch: { expression } },
  );
  return document(kind, { ...matching("configmaps"), mutations, ...spec }, metadata);
}

async function mutated(documents, object = configMap("a")) {
  const { patch = [], findings } = await (
    await admitterOf(documents, new MemoryCluster())
  ).mutate(createRequest(object));
  return [
    ...patch.map(({ path, value }) => `${path}=${JSON.stringify(value)}`).sort(),
    ...findings.map(({ action, message }) => `${action}: ${message}`),
  ];
}

const add = (path, value) => `[JSONPatch{op: 'add', path: '${path}', value: ${value}}]`;
const template = {
  metadata: { labels: { app: "web" } },
  spec: { containers: [{ name: "web", image: "web", args: ["a"] }] },
};
const metadata = { name: "w", namespace: "shop", labels: {} };
const pod = { apiVersion: "v1", kind: "Pod", ...template, metadata };
const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { template } };
const cronJob = { apiVersion: "batch/v1", kind: "CronJob", metadata, spec: { jobTemplate: { spec: { template } } } };

test("each mutation sees the earlier ones and the earlier policies, but a variable is computed once", async () => {
  const variables = [{ name: "count", expression: "string(size(object.data))" }];
  const first = policy([add("/data/b", "variables.count"), add("/data/c", "object.data.b + variables.count")], {
    variables,
  });
  const second = policy(
    ["Object{data: {'d': string(object.data.c)}}"],
    conditions("has(object.data.c)"),
    "MutatingPolicy",
    { name: "q" },
  );
  expect(await mutated([first, second])).toEqual(['/data/b="1"', '/data/c="11"', '/data/d="11"']);
});

test("match conditions read variables", async () => {
  const spec = (expression) => ({ variables: [{ name: "v", expression }], ...conditions("variables.v") });
  expect(await mutated([policy([add("/data/b", "'x'")], spec("true"))])).toEqual(['/data/b="x"']);
  expect(await mutated([policy([add("/data/b", "'x'")], spec("false"))])).toEqual([]);
});

test("a failed test drops its own mutation, and an error drops them all", async () => {
  const tested = "[JSONPatch{op: 'test', path: '/data/a', value: '2'}, JSONPatch{op: 'remove', path: '/data/a'}]";
  expect(await mutated([policy([add("/data/b", "'x'"), tested])])).toEqual(['/data/b="x"']);
  const failing = [add("/data/b", "'x'"), add("/data/c", "object.data.absent")];
  expect(await mutated([policy(failing)])).toEqual([expect.stringMatching(/^deny: .*no such key: absent/)]);
  expect(await mutated([policy(failing, { failurePolicy: "Ignore" })])).toEqual([]);
});

test("an atomic list is replaced only under useServerSideApply", async () => {
  const args = ["Object{spec: Object.spec{containers: [Object.spec.containers{name: 'web', args: ['b']}]}}"];
  expect(await mutated([policy(args, PODS)], pod)).toEqual([expect.stringContaining("may not mutate atomic")]);
  const spec = { ...PODS, evaluation: { useServerSideApply: true } };
  expect(await mutated([policy(args, spec)], pod)).toEqual(['/spec/containers/0/args/0="b"']);
});

test("a JSON Patch takes initializers within a list", async () => {
  const volumes = add("/spec/volumes", "[Object.spec.volumes{name: 'v'}]");
  expect(await mutated([policy([volumes], PODS)], pod)).toEqual(['/spec/volumes=[{"name":"v"}]']);
});

test.each([
  [pod, "/spec"],
  [deployment, "/spec/template/spec"],
  [cronJob, "/spec/jobTemplate/spec/template/spec"],
])("autogen moves conditions and an apply configuration to the template: %#", async (object, path) => {
  const spec = { ...PODS, ...conditions("object.spec.containers[0].name == 'web'") };
  const documents = [policy(["Object{spec: Object.spec{hostname: object.spec.containers[0].image}}"], spec)];
  expect(await mutated(documents, object)).toEqual([`${path}/hostname="web"`]);
});

test("autogen has Kyverno's gaps, and points them out", async () => {
  const patching = policy([add("/metadata/labels/a", "'b'")], PODS);
  expect(await mutated([patching], deployment)).toEqual(['/metadata/labels/a="b"']);
  expect(await lint(patching)).toMatchObject([{ severity: "warning", path: "spec.mutations[0]" }]);

  const labelling = ["Object{metadata: Object.metadata{labels: {'a': 'b'}}}"];
  expect(await mutated([policy(labelling, PODS)], deployment)).toEqual([expect.stringContaining("type mismatch")]);
  expect((await compile([policy(labelling, PODS)])).notices).toEqual([expect.stringContaining("is a type error")]);
  const podsOnly = policy(labelling, { ...PODS, autogen: { podControllers: { controllers: [] } } });
  expect(await mutated([podsOnly], deployment)).toEqual([]);
});

test("a twin changes only its own namespace's objects, and cannot move one", async () => {
  const twin = (patch, namespace) => [policy([patch], {}, "NamespacedMutatingPolicy", { namespace })];
  expect(await mutated(twin(add("/data/b", "'x'"), "default"))).toEqual(['/data/b="x"']);
  expect(await mutated(twin(add("/data/b", "'x'"), "shop"))).toEqual([]);
  expect(await mutated(twin(add("/metadata/namespace", "'shop'"), "default"))).toEqual([
    "deny: a namespaced policy cannot change metadata.namespace",
  ]);
});
