import { expect, onTestFinished, test, vi } from "vitest";
import { call, createRequest, pod, recordingLogger, runnerOptions } from "../../core/src/requests.fixture.js";
import { createValidate } from "./index.js";

const denial = { action: "deny", message: "full" };

function reserving(name, events, answer = {}, rest = {}) {
  return {
    name,
    match: {},
    validate: () => [],
    async reserve() {
      events.push(`reserve ${name}`);
      if (answer instanceof Error) throw answer;
      return { ...answer, release: async () => void events.push(`release ${name}`) };
    },
    ...rest,
  };
}

const run = (validators, request = createRequest(pod()), given = call, log = undefined) =>
  createValidate(validators, runnerOptions(log && { log }))(request, given);

test("reserves in order, once every validator has passed, and keeps what it has taken", async () => {
  const events = [];
  const late = { name: "late", match: {}, validate: async () => (events.push("validate"), []) };
  const warning = { action: "warn", message: "nearly full" };
  const { findings } = await run([reserving("a", events, { findings: [warning] }), late, reserving("b", events)]);
  expect(events).toEqual(["validate", "reserve a", "reserve b"]);
  expect(findings).toEqual([{ ...warning, policy: "a", id: "a" }]);
});

test("reserves nothing for a denied request, a dry run, or a policy that does not match", async () => {
  const events = [];
  await run([reserving("a", events), { name: "no", match: {}, validate: () => [denial] }]);
  await run([reserving("a", events)], createRequest(pod(), { dryRun: true }));
  await run([reserving("a", events, {}, { match: { filters: { name: "other" } } })]);
  expect(events).toEqual([]);
});

test.each([
  { name: "denies", answer: { findings: [denial] }, released: ["release a", "release b"], message: "full" },
  { name: "throws", answer: new Error("boom"), released: ["release a"], message: "Action failed: boom" },
])(
  "when a later one $name, the earlier are released and the rest are not asked",
  async ({ answer, released, message }) => {
    const events = [];
    const { findings } = await run([reserving("a", events), reserving("b", events, answer), reserving("c", events)]);
    expect(events).toEqual(["reserve a", "reserve b", ...released]);
    expect(findings).toEqual([{ policy: "b", id: "b", action: "deny", message }]);
  },
);

test("a failure that its policy ignores releases nothing", async () => {
  const events = [];
  const verdict = await run([reserving("a", events), reserving("b", events, new Error("boom"), { onError: "ignore" })]);
  expect([verdict.findings, events]).toEqual([[], ["reserve a", "reserve b"]]);
});

test("one that overruns denies, and is released when it arrives", async () => {
  // On a real clock the time could be up before it is asked to reserve.
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const release = vi.fn();
  let arrive;
  const slow = reserving("slow", [], {}, { reserve: () => new Promise((resolve) => (arrive = resolve)) });
  const [{ findings }] = await Promise.all([run([slow]), vi.advanceTimersByTimeAsync(call.timeoutMs)]);
  expect(findings).toMatchObject([{ action: "deny", message: expect.stringContaining("no answer within") }]);
  arrive({ release });
  await vi.waitFor(() => expect(release).toHaveBeenCalledOnce());
});

test("a release that fails is logged, and the denial stands", async () => {
  const log = recordingLogger();
  const reserve = () => ({ findings: [denial], release: () => Promise.reject(new Error("gone")) });
  const { findings } = await run([reserving("a", [], {}, { reserve })], undefined, call, log);
  expect(findings).toEqual([{ ...denial, policy: "a", id: "a" }]);
  expect(log.lines).toMatchObject([{ level: "warn", policy: "a", reason: "gone" }]);
});

test("having nothing to reserve costs no promise", () => {
  expect(run([reserving("a", [], {}, { reserve: () => undefined })])).toEqual({ findings: [] });
});

test("what is held only briefly is reserved after the rest", async () => {
  const events = [];
  await run([reserving("a", events, {}, { reservesLast: true }), reserving("b", events), reserving("c", events)]);
  expect(events).toEqual(["reserve b", "reserve c", "reserve a"]);
});
