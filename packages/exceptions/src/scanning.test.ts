import { expect, test, vi } from "vitest";
import { createRequest, pod } from "../../core/src/requests.fixture.js";
import { compile, denying, exception, rule, serving, when } from "./exceptions.fixture.js";
import { ExceptionReview, ExceptionWriter } from "./index.js";

async function scan({ validate }, object) {
  const [request, results] = [createRequest(object), []];
  await validate(request, { results });
  return { request, results };
}

const owned = (kind, name, more) => ({ ownerReferences: [{ kind, name, controller: true }], ...more });
const podOf = (kind, owner, generateName = `${owner}-`, labels) =>
  pod(owned(kind, owner, { name: undefined, generateName, labels }));
const hashed = (deployment, hash) =>
  podOf("ReplicaSet", `${deployment}-${hash}`, undefined, { "pod-template-hash": hash });
const workload = (apiVersion, kind, name, more) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "shop", ...more },
});
const replicaSet = (deployment, hash) =>
  workload(
    "apps/v1",
    "ReplicaSet",
    `${deployment}-${hash}`,
    owned("Deployment", deployment, { labels: { "pod-template-hash": hash } }),
  );
const job = (cronJob, minute) => workload("batch/v1", "Job", `${cronJob}-${minute}`, owned("CronJob", cronJob));
const role = (name) => ({ apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name } });

test.each([
  ["a Pod", pod(), [], [pod({ name: "other" }), pod({ namespace: "bank" }), workload("v1", "Service", "web")]],
  ["a ClusterRole", role("system:a"), [], [role("system:b")]],
  [
    "a Deployment's Pod",
    hashed("web.v1", "5d8"),
    [hashed("web.v1", "77f")],
    [
      hashed("web.v1-api", "5d8"),
      hashed("webxv1", "5d8"),
      podOf("DaemonSet", "web.v1-agent"),
      pod({ name: "web.v1-5d8-x" }),
    ],
  ],
  ["a DaemonSet's Pod", podOf("DaemonSet", "agent"), [], [podOf("DaemonSet", "agent-two")]],
  ["an indexed Job's Pod", podOf("Job", "etl", "etl-0-"), [podOf("Job", "etl", "etl-12-")], [podOf("Job", "etl-x")]],
  [
    "a CronJob's Pod",
    podOf("Job", "tidy-29000000"),
    [podOf("Job", "tidy-29000005")],
    [podOf("Job", "tidy-up-29000000")],
  ],
  [
    "a Deployment",
    workload("apps/v1", "Deployment", "web"),
    [replicaSet("web", "77f")],
    [replicaSet("web-api", "77f")],
  ],
  ["a ReplicaSet", replicaSet("web", "5d8"), [replicaSet("web", "77f")], [workload("apps/v1", "ReplicaSet", "web-x")]],
  ["a CronJob", workload("batch/v1", "CronJob", "tidy"), [job("tidy", 29000005)], [job("tidy-up", 29000005)]],
  ["a CronJob's Job", job("tidy", 29000000), [job("tidy", 29000005)], [workload("batch/v1", "Job", "tidy")]],
])("what is written for %s covers it and its successors, and nothing else", async (_, object, successors, others) => {
  const before = await serving({ validators: [denying("a")] }, []);
  const writer = new ExceptionWriter(before.engine.policies());
  writer.add(await scan(before, object));

  const { validate } = await serving({ validators: [denying("a"), denying("later")] }, writer.documents());
  const deniers = async (one) => (await validate(createRequest(one))).findings.map(({ policy }) => policy);
  for (const one of [object, ...successors]) expect(await deniers(one)).toEqual(["later"]);
  for (const one of others) expect(await deniers(one)).toEqual(["a", "later"]);
});

test("a workload's Pods share one exception, under a name that is free, and a guard gets none", async () => {
  const served = await serving({ validators: [denying("a"), denying("guard", { allowsExceptions: false })] }, []);
  const write = async (taken) => {
    const writer = new ExceptionWriter(served.engine.policies(), new Set(taken));
    for (const hash of ["5d8", "77f"]) writer.add(await scan(served, hashed("web", hash)));
    expect([...writer.beyondReach]).toEqual(["guard"]);
    return writer.documents();
  };
  const [only, ...more] = await write([]);
  expect([only.spec.policies, more]).toEqual([["rules/validate/a"], []]);
  expect(await write([])).toEqual([only]);
  expect((await write([only.metadata.name]))[0].metadata.name).not.toBe(only.metadata.name);
});

test("a review finds the exceptions that name no policy, have expired or excuse nothing", async () => {
  const named = (name) => ({ match: { resourceRules: [rule("pods", { resourceNames: [name] })] } });
  const validate = vi.fn(({ name }) => (name.startsWith("bad") ? [{ action: "deny", message: "no" }] : []));
  const review = new ExceptionReview(
    compile([
      exception(when('object.metadata.name in ["bad", "bad-too"]'), "needed"),
      exception({ ...named("bad-old"), existingViolations: true }, "needed-for-updates"),
      exception(named("fixed"), "fixed"),
      exception(named("gone"), "gone"),
      exception({ policies: ["b", "guard"] }, "misnamed"),
      exception({ expiresAt: "2001-01-01T00:00:00Z" }, "expired"),
      exception(when('request.userInfo.username == "bob"'), "for-a-user"),
      exception({ match: { resourceRules: [rule("pods/exec")] } }, "for-exec"),
    ]),
  );
  const validators = [denying("a", { validate }), denying("guard", { allowsExceptions: false, validate: () => [] })];
  const served = await serving({ validators }, [], {
    plugins: review.plugins.map((one) => Object.create(one, { name: { value: "reviewed" } })),
  });
  const verdicts = [];
  for (const name of ["bad", "bad-too", "bad-old", "fixed"]) {
    const outcome = await scan(served, pod({ name }));
    review.observe(outcome);
    verdicts.push(outcome.results[0].result);
  }
  expect(verdicts).toEqual(["skip", "skip", "fail", "pass"]);
  expect(validate.mock.calls.map(([{ name }]) => name)).toEqual(["bad", "bad-old", "fixed"]);

  const problems = (sawEverything) =>
    review
      .problems(served.engine.policies(), { now: Date.now(), sawEverything })
      .map(({ exception, message }) => `${exception} ${message.split(/[:,]/)[0]}`);
  const certain = [
    "misnamed names no policy",
    "misnamed names no policy that it can excuse",
    "expired expired at 2001-01-01T00",
  ];
  expect(problems(false)).toEqual(certain);
  expect(problems(true)).toEqual(["fixed is no longer needed", "gone is no longer needed", ...certain]);
});
