import { MemoryCluster, WORKLOADS_CALL } from "@pratique/core";
import { describe, expect, test } from "vitest";
import { call, createRequest, pod, updateRequest } from "../../../core/src/requests.fixture.js";
import { Engine, Rehearsal } from "../index.js";

const on = (kind) => ({ kindRule: { kind, operations: ["CREATE", "UPDATE"] } });
const template = (image) => ({ metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "web", image }] } });
const object = (apiVersion, kind, rest, metadata) => ({
  apiVersion,
  kind,
  metadata: { name: "web", namespace: "shop", ...metadata },
  ...rest,
});
const deployment = (image = "web:latest", spec = {}) =>
  object("apps/v1", "Deployment", { spec: { template: template(image), ...spec } });

const floating = ({ spec }) =>
  spec.containers.flatMap(({ image }, i) => {
    const field = `spec.containers[${i}].image`;
    return image.endsWith(":latest") ? { action: "deny", field, message: `${field}: pin it` } : [];
  });
const noLatest = { name: "no-latest", id: "no-latest", match: on("Pod"), validate: ({ object }) => floating(object) };
const proxy = (image) => ({
  name: "proxy",
  match: on("Pod"),
  mutate: ({ object }) => void object.spec.containers.unshift({ name: "proxy", image }),
});

async function start({ mutators = [], validators = [noLatest], ...options } = {}) {
  const cluster = new MemoryCluster();
  const engine = new Engine({ cluster, ...options });
  await engine.load([{ name: "rules", mutators, validators }]);
  return {
    offline: (request) => new Rehearsal({ engine, cluster }).review(request),
    served: async (request, more) =>
      (await engine.validate(request, { ...call, ...more })).findings.map(
        ({ action, message }) => `${action} ${message}`,
      ),
  };
}

describe("the Pod of a workload", () => {
  test.each([
    { given: deployment(), user: "replicaset-controller", field: "spec.template" },
    {
      given: object("batch/v1", "CronJob", { spec: { jobTemplate: { spec: { template: template("web:latest") } } } }),
      user: "job-controller",
      field: "spec.jobTemplate.spec.template",
    },
    { given: object("v1", "PodTemplate", { template: template("web:latest") }), user: "ada", field: "template" },
  ])("of a $given.kind is a dry run by $user, whose findings stand apart", async ({ given, user, field }) => {
    const reserve = () => expect.unreachable();
    const { offline } = await start({ validators: [{ ...noLatest, reserve }] });
    const { allowed, findings, pods } = await offline(createRequest(given));
    expect({ allowed, findings }).toEqual({ allowed: true, findings: [] });
    expect(pods.request).toMatchObject({ dryRun: true, userInfo: { username: expect.stringContaining(user) } });
    const path = `${field}.spec.containers[0].image`;
    expect(pods).toMatchObject({ allowed: false, findings: [{ field: path, message: `${path}: pin it` }] });
  });

  test("is mutated first, and a container keeps the place that it has in the template", async () => {
    const { offline } = await start({ mutators: [proxy("proxy:latest")] });
    const { patch, pods } = await offline(createRequest(deployment()));
    expect(patch).toEqual([]);
    expect(pods.findings.map(({ field }) => field)).toEqual([
      "spec.template.spec.containers",
      "spec.template.spec.containers[0].image",
    ]);
  });

  test.each([
    { kind: "ReplicaSet", apiVersion: "apps/v1", owner: "Deployment" },
    { kind: "Job", apiVersion: "batch/v1", owner: "CronJob" },
  ])("is not made again for a $owner's $kind", async ({ kind, apiVersion, owner }) => {
    const { offline } = await start();
    const owned = (ownerReferences) =>
      offline(
        createRequest(object(apiVersion, kind, { spec: { template: template("a:latest") } }, { ownerReferences })),
      );
    expect((await owned([{ apiVersion, kind: owner }])).pods).toBeUndefined();
    expect((await owned([{ apiVersion: "example.com/v1", kind: owner }])).pods.allowed).toBe(false);
  });

  test("repeats nothing of a policy's autogen, but adds what that cannot see", async () => {
    const validate = ({ object }) => floating(object.spec.template).map(() => ({ action: "warn", message: "pin it" }));
    const autogen = { name: "no-latest", id: "no-latest/autogen", match: on("Deployment"), validate };
    const { offline, served } = await start({ validators: [noLatest, autogen], mutators: [proxy("proxy:latest")] });
    expect((await offline(createRequest(deployment()))).pods.findings).toEqual([]);
    expect(await served(createRequest(deployment()), { versions: WORKLOADS_CALL })).toEqual([]);
    expect((await offline(createRequest(deployment("web:1")))).pods.allowed).toBe(false);
  });
});

describe("served", () => {
  const SAID = "its Pods would be denied: spec.template.spec.containers[0].image: pin it";
  const created = createRequest(deployment());
  const scaled = (overrides) => updateRequest(deployment(), deployment(undefined, { replicas: 0 }), overrides);
  const controller = { userInfo: { username: "system:serviceaccount:kube-system:deployment-controller" } };
  const unreadable = () => Promise.reject(new Error("forbidden"));

  test.each([
    { name: "warns by default", want: [`warn ${SAID}`] },
    { name: "denies if asked to", options: { workloads: "deny" }, want: [`deny ${SAID}`] },
    { name: "says nothing when off", options: { workloads: "off" }, want: [] },
    { name: "lets a workload be scaled", options: { workloads: "deny" }, request: scaled(), want: [`warn ${SAID}`] },
    { name: "says nothing to a controller", request: scaled(controller), want: [] },
    {
      name: "does not deny on a guess",
      options: { workloads: "deny", podDefaults: unreadable },
      want: [`warn ${SAID}`],
    },
    {
      name: "follows the mode",
      options: { workloads: "deny", mode: "audit" },
      want: [expect.stringMatching(/^audit /)],
    },
    { name: "leaves it to a webhook of its own", options: { hasWorkloadsWebhook: true }, want: [] },
    {
      name: "answers that webhook",
      options: { hasWorkloadsWebhook: true },
      versions: WORKLOADS_CALL,
      want: [`warn ${SAID}`],
    },
  ])("it $name", async ({ options, request = created, versions, want }) => {
    expect(await (await start(options)).served(request, { versions })).toEqual(want);
  });

  test("a policy that hangs on the Pod only adds a warning", async () => {
    const { served } = await start({ validators: [{ ...noLatest, validate: () => new Promise(() => undefined) }] });
    expect(await served(created, { timeoutMs: 100 })).toEqual([expect.stringMatching(/^warn .*no answer within/)]);
  });

  test("a request for a Pod still costs no promise", async () => {
    const engine = new Engine();
    await engine.load([{ name: "rules", validators: [noLatest] }]);
    expect(engine.validate(createRequest(pod()), call)).toEqual({ findings: [] });
  });
});
