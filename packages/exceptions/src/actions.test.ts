import { freezeJson, MemoryCluster } from "@pratique/core";
import { describe, expect, test, vi } from "vitest";
import { createRequest, pod, updateRequest } from "../../core/src/requests.fixture.js";
import { denying, exception, serving } from "./exceptions.fixture.js";

const web = () => freezeJson(createRequest(pod()));
const labelling = (name, more) => ({
  name,
  match: {},
  mutate: ({ object }) => void (object.metadata.labels = { ...object.metadata.labels, [name]: "secret" }),
  ...more,
});

test("Skip does not run the policy, and the verdict, the result and a metric name the exception", async () => {
  const policy = denying("a", { validate: vi.fn() });
  const { validate, uses } = await serving({ validators: [policy] }, [exception()]);
  expect(await validate(web())).toEqual({
    findings: [],
    exceptions: [{ exception: "legacy", action: "Skip", policy: "a", id: "rules/validate/a" }],
  });
  const results = [];
  await validate(web(), { results });
  expect(results).toMatchObject([
    { result: "skip", exception: "legacy", reason: "the exception legacy applies (old)" },
  ]);
  expect([policy.validate.mock.calls, uses]).toEqual([[], [{ exception: "legacy", policy: "a" }]]);
});

test("the most lenient of several decides, and one that changes nothing is not used", async () => {
  const validators = [denying("a"), denying("b"), denying("c"), denying("d", { validate: () => [] })];
  const { validate } = await serving({ validators }, [
    exception({ action: "Warn" }, "all"),
    exception({ action: "Audit", policies: ["b", "c"] }, "some"),
    exception({ policies: ["c"] }, "one"),
  ]);
  const { findings, exceptions } = await validate(web());
  expect(findings).toMatchObject([
    { policy: "a", action: "warn", exception: "all" },
    { policy: "b", action: "audit", exception: "some" },
  ]);
  expect(exceptions.map(({ exception }) => exception)).toEqual(["all", "some", "one"]);
});

describe.each([
  ["an exception", "warn", [exception({ action: "Warn" })], {}],
  ["an exception", "audit", [exception({ action: "Audit" })], {}],
  ["the mode", "warn", [], { mode: "warn" }],
  ["the mode", "audit", [], { mode: "audit" }],
])("where %s says %s", (_, action, exceptions, options) => {
  test("a denial, and a failure, become that", async () => {
    const broken = denying("broken", { validate: () => Promise.reject(new Error("down")) });
    const { actions } = await serving({ validators: [denying("a"), broken] }, exceptions, options);
    expect(await actions(web())).toEqual([action, action]);
  });

  test("a mutator's changes are reported, without their values, and not made", async () => {
    const throwing = labelling("half", {
      statusAnnotation: "status",
      mutate({ object }) {
        object.spec.hostPID = true;
        throw new Error("half way");
      },
    });
    const idle = labelling("idle", { statusAnnotation: "status", mutate: () => undefined });
    const { mutate } = await serving({ mutators: [throwing, idle, labelling("a.io/b")] }, exceptions, options);
    const { patch, findings } = await mutate(web());
    expect(patch).toBeUndefined();
    expect(findings.filter((one) => one.action === action)).toMatchObject([
      { policy: "half", message: "Action failed: half way" },
      { policy: "a.io/b", message: "would set metadata.labels[a.io/b]" },
    ]);
  });

  test("it is reported that a relabelled Pod would be denied", async () => {
    const spec = { selector: { matchLabels: { app: "web" } } };
    const owner = { apiVersion: "apps/v1", kind: "ReplicaSet", metadata: { name: "web", namespace: "shop" }, spec };
    const cluster = new MemoryCluster([owner]);
    const { mutate } = await serving({ mutators: [labelling("app")] }, exceptions, { ...options, cluster });
    const owned = pod({
      labels: { app: "web" },
      ownerReferences: [{ kind: "ReplicaSet", name: "web", controller: true }],
    });
    const { findings } = await mutate(
      createRequest(owned, { userInfo: { username: "system:kube-controller-manager" } }),
    );
    expect(findings).toMatchObject([
      { action },
      { action, message: expect.stringContaining("would not select its Pod") },
    ]);
  });

  test("what stands for the API server still denies, and a guard gives way only to the mode", async () => {
    const validators = [denying("crd", { builtIn: true }), denying("guard", { allowsExceptions: false })];
    const { actions } = await serving({ validators }, exceptions, options);
    expect(await actions(web())).toEqual(["deny", options.mode ? action : "deny"]);
  });
});

test("the mutators that are not excepted still make their changes", async () => {
  const mutators = ["a", "b", "c", "d"].map((name) => labelling(name));
  const { mutate } = await serving({ mutators }, [
    exception({ policies: ["b"], action: "Warn" }),
    exception({ policies: ["c"] }, "other"),
  ]);
  expect(Object.keys((await mutate(web())).object.metadata.labels)).toEqual(["a", "d"]);
});

test.each([
  ["Skip", []],
  ["Warn", ["warn"]],
])("under %s a quota that is full still counts the object", async (action, want) => {
  const release = vi.fn();
  const reserve = vi.fn(() => ({ findings: [{ action: "deny", message: "full" }], release }));
  const { actions } = await serving({ validators: [denying("quota", { validate: () => [], reserve })] }, [
    exception({ action }),
  ]);
  expect(await actions(web())).toEqual(want);
  expect([reserve.mock.calls[0][1].isAdvisory, release.mock.calls]).toEqual([true, []]);
});

describe("existingViolations", () => {
  const withImages = (...images) => pod({}, { containers: images.map((image) => ({ image })) });
  const findingsIn = ({ spec }) =>
    spec.containers.flatMap(({ image }) => (image.endsWith(":latest") ? { action: "deny", message: image } : []));
  const SORTS = {
    validate: { validators: [denying("tags", { validate: async ({ object }) => findingsIn(object) })] },
    mutate: { mutators: [labelling("tags", { mutate: ({ object }) => findingsIn(object) })] },
  };

  test.each(
    Object.keys(SORTS).flatMap((phase) => [
      [phase, ["a:latest"], ["a:latest", "b:1"], []],
      [phase, ["a:latest"], ["a:latest", "b:latest"], ["b:latest"]],
      [phase, ["a:latest"], ["a:latest", "a:latest"], ["a:latest"]],
      [phase, ["a:1"], ["a:latest"], ["a:latest"]],
      [phase, undefined, ["a:latest"], ["a:latest"]],
    ]),
  )("in %s, going from %j to %j is denied for %j", async (phase, before, after, want) => {
    const served = await serving(SORTS[phase], [exception({ existingViolations: true })]);
    const object = withImages(...after);
    const { findings } = await served[phase](
      before ? updateRequest(withImages(...before), object) : createRequest(object),
    );
    expect(findings.map(({ message }) => message)).toEqual(want);
  });

  test("with Warn, an old violation is a warning, and the stored object is judged in a dry run", async () => {
    const validate = vi.fn(({ object }) => findingsIn(object));
    const { actions } = await serving({ validators: [denying("tags", { validate })] }, [
      exception({ existingViolations: true, action: "Warn" }),
    ]);
    expect(await actions(updateRequest(withImages("a:latest"), withImages("a:latest", "b:latest")))).toEqual([
      "warn",
      "deny",
    ]);
    expect(validate.mock.calls.map(([{ dryRun }]) => dryRun)).toEqual([undefined, true]);
  });

  test("a policy that throws has found no old violation", async () => {
    const broken = denying("a", { validate: () => Promise.reject(new Error("down")) });
    const { actions } = await serving({ validators: [broken] }, [exception({ existingViolations: true })]);
    expect(await actions(updateRequest(pod(), pod()))).toEqual(["deny"]);
  });
});
