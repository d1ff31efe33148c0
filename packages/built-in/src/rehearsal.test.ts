import { MemoryCluster } from "@pratique/core";
import { Engine, Rehearsal } from "@pratique/engine";
import { applyDefaults } from "@pratique/schema";
import { expect, test } from "vitest";
import { createRequest, pod } from "../../core/src/requests.fixture.js";

const rules = { applyDefaults, findProblems: () => [] };

async function rehearse({ mutate = () => undefined, validate = () => [], existing = [] } = {}) {
  const cluster = new MemoryCluster(existing);
  const engine = new Engine({ cluster });
  const validated = [];
  const record = (request) => (validated.push(request), validate(request));
  const policy = { name: "p", match: {} };
  await engine.load([{ name: "p", mutators: [{ ...policy, mutate }], validators: [{ ...policy, validate: record }] }]);
  const rehearsal = new Rehearsal({ engine, cluster });
  return { rehearsal, validated, apply: (object, given = rules) => rehearsal.apply(object, given) };
}

test("defaults come before mutation and again after it, and validation sees the result", async () => {
  const { apply, validated } = await rehearse({
    mutate: ({ object }) =>
      void object.spec.containers.push({ name: object.spec.dnsPolicy, image: "proxy", args: undefined }),
  });
  const { object, patch } = await apply(pod({ namespace: undefined }));
  expect(object.metadata.namespace).toBe("default");
  expect(object.spec.containers[1]).toMatchObject({ name: "ClusterFirst", imagePullPolicy: "Always" });
  expect(patch).toEqual([{ op: "add", path: "/spec/containers/1", value: { name: "ClusterFirst", image: "proxy" } }]);
  expect(validated).toMatchObject([
    { object, namespace: "default", userInfo: { groups: expect.arrayContaining(["system:masters"]) } },
  ]);
});

test("a cluster-scoped manifest loses its namespace, and a Namespace is in itself", async () => {
  const { apply, validated } = await rehearse();
  for (const kind of ["Node", "Namespace"])
    await apply({ apiVersion: "v1", kind, metadata: { name: "x", namespace: "shop" } });
  expect(validated.map(({ namespace, object }) => [namespace, object.metadata.namespace])).toEqual([
    [undefined, undefined],
    ["x", undefined],
  ]);
});

test("only an admitted manifest exists afterwards; a denied one and a review leave nothing", async () => {
  const validate = ({ object }) => (object.metadata.labels ? [{ action: "deny", message: "no" }] : []);
  const { apply, rehearsal, validated } = await rehearse({ validate });
  await apply(pod({ labels: { a: "b" } }));
  expect((await rehearsal.review(createRequest(pod()))).object).toEqual(pod());
  await apply(pod());
  await apply(pod());
  expect(validated.map(({ operation }) => operation)).toEqual(["CREATE", "CREATE", "CREATE", "UPDATE"]);
});

test("an UPDATE keeps what others added, and drops what the manifest dropped", async () => {
  const mutate = ({ object }, { operation }) => void (operation === "CREATE" && (object.metadata.labels.added = "yes"));
  const { apply } = await rehearse({ mutate });
  await apply(pod({ labels: { kept: "1", dropped: "1" } }));
  expect((await apply(pod({ labels: { kept: "2" } }))).object.metadata.labels).toEqual({ kept: "2", added: "yes" });
  expect((await apply(pod())).object.metadata.labels).toBeUndefined();
});

test("an existing object's last manifest is read from its annotation, or else taken to be all of it", async () => {
  const annotations = {
    "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(pod({ labels: { mine: "1" } })),
  };
  const labels = { mine: "1", theirs: "1" };
  const existing = [
    pod({ labels, annotations }),
    { ...pod({ name: "db", labels, uid: "u" }), status: { phase: "Running" } },
  ];
  const { apply } = await rehearse({ existing });
  expect((await apply(pod({ labels: { new: "1" } }))).object.metadata.labels).toEqual({ new: "1", theirs: "1" });
  const { metadata, status } = (await apply(pod({ name: "db" }))).object;
  expect([metadata, status]).toEqual([{ name: "db", namespace: "shop", uid: "u" }, { phase: "Running" }]);
});

test("under generateName, only validation gets a name, and each manifest is a new object", async () => {
  const names = [];
  const { apply, validated } = await rehearse({ mutate: (_, { name }) => void names.push(name) });
  for (let i = 0; i < 2; i++) await apply(pod({ name: undefined, generateName: "job-" }));
  expect(names).toEqual([undefined, undefined]);
  expect(validated.map(({ operation, name, object }) => [operation, name, object.metadata.name])).toEqual([
    ["CREATE", "job-00001", "job-00001"],
    ["CREATE", "job-00002", "job-00002"],
  ]);
});

test.each([
  [pod(), ({ object }) => void (object.metadata.namespace = "other"), "a mutation may not change metadata.namespace"],
  [pod(), ({ object }) => void (object.kind = "Node"), "a mutation may not change kind"],
  [pod({ name: undefined }), undefined, "name or generateName is required"],
  [pod(), () => [{ action: "deny", message: "no" }], "no"],
])("a denial before validation skips it: %#", async (manifest, mutate, message) => {
  const { apply, validated } = await rehearse({ mutate });
  expect(await apply(manifest)).toMatchObject({ allowed: false, findings: [{ action: "deny", message }] });
  expect(validated).toEqual([]);
});

test("the API server's objections to a manifest, and to a mutation, are findings", async () => {
  const findProblems = ({ spec }) => (spec.odd ? [{ severity: spec.odd, path: "spec.odd", message: "odd" }] : []);
  const { apply } = await rehearse({ mutate: ({ object }) => void (object.spec.odd = "error") });
  const { findings } = await apply(pod({}, { odd: "warning" }), { applyDefaults, findProblems });
  expect(findings).toEqual([
    { policy: "api-server", action: "warn", field: "spec.odd", message: "odd" },
    { policy: "api-server", action: "deny", field: "spec.odd", message: "after mutation: odd" },
  ]);
});

test.each([
  ["v1", "pod", 'no kind "pod" is served in "v1"; did you mean "Pod"?'],
  ["v1", "Deployment", 'no kind "Deployment" is served in "v1"; did you mean "apps/v1"?'],
  ["apps/v1beta1", "Deployment", 'no kind "Deployment" is served in "apps/v1beta1"; did you mean "apps/v1"?'],
  ["serving.knative.dev/v1", "Service", undefined],
])("a built-in kind under a wrong name does not slip past the policies: %s %s", async (apiVersion, kind, message) => {
  const { allowed, findings } = await (await rehearse()).apply({ apiVersion, kind, metadata: { name: "a" } });
  expect([allowed, findings[0]?.message]).toEqual([message === undefined, message]);
});

test("a kind that a plugin brings is known, with its scope", async () => {
  const spec = {
    group: "example.com",
    scope: "Cluster",
    names: { kind: "Team", plural: "teams" },
    versions: [{ name: "v1" }],
  };
  const cluster = new MemoryCluster();
  const engine = new Engine({ cluster });
  const kind = { group: "example.com", version: "v1", kind: "Team" };
  await engine.load([{ name: "teams", needs: [{ kind, definition: { spec } }] }]);
  const notices = [];
  const rehearsal = new Rehearsal({ engine, cluster, notice: (message) => notices.push(message) });
  const { object } = await rehearsal.apply(
    { apiVersion: "example.com/v1", kind: "Team", metadata: { name: "a" } },
    rules,
  );
  expect([object.metadata, notices]).toEqual([{ name: "a" }, []]);
});
