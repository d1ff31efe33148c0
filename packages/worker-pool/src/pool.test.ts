import { prometheusMetrics } from "@pratique/webhook";
import { expect, test, vi } from "vitest";
import { createRequest, recordingLogger } from "../../core/src/requests.fixture.js";
import { WorkerPool } from "./index.js";

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

async function start({ onTestFinished }, data = {}, options = {}) {
  const log = recordingLogger();
  const metrics = prometheusMetrics();
  const module = new URL("policies.fixture.js", import.meta.url);
  const pool = new WorkerPool({ module, log, metrics, execArgv: [], ...options });
  onTestFinished(() => pool.stop());
  await pool.load({ edition: "one", ...data });

  /** Resolves to the response, or to the pool's own refusal. */
  const ask = (name, username = "ada", withinMs = 20_000) =>
    new Promise((resolve) => {
      const object = { apiVersion: "v1", kind: "ConfigMap", metadata: { name } };
      const request = createRequest(object, { uid: "1", userInfo: { username } });
      const body = Buffer.from(JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request }));
      const startedAt = performance.now();
      pool.submit({
        ...{ phase: "validate", chunks: [body], size: body.length, startedAt, dueAt: startedAt + withinMs },
        reply: (text) => resolve(JSON.parse(text).response),
        refuse: (reason, message, policy) => resolve({ reason, message, policy }),
      });
    });
  const logged = (message) => log.lines.filter(({ msg }) => msg === message);
  const scrape = () => metrics.registry.metrics();
  return { pool, ask, logged, scrape };
}

const ENDED = /^suspect: Action failed: it held its thread for \d+ ms, and was ended$/;

test.concurrent.for(["loop", "backtrack", "endless-awaits", "block-after-await", "block-in-timer"])(
  "a policy that never returns (%s) is ended and named, and others are answered first",
  async (deed, context) => {
    const { ask, logged, scrape } = await start(context);
    // The last quarter of its time must suffice to judge it again, while five threads spin.
    const stuck = ask(deed, "eve", 10_000);
    await soon(() => expect(logged("judging")).toHaveLength(1));
    expect(await Promise.race([stuck, ask("ordinary")])).toMatchObject({ allowed: true });

    // The policy after it has judged the request too.
    expect(await stuck).toMatchObject({
      status: { message: expect.stringMatching(ENDED) },
      warnings: [expect.any(String)],
    });
    expect(logged("lost a worker thread")).toMatchObject([{ policy: "suspect", thread: "evaluator" }]);
    expect(await scrape()).toContain('pratique_worker_restarts_total{thread="evaluator",cause="blocked"} 1');
    await soon(async () => expect(await scrape()).toContain('pratique_evaluators{state="working"} 2'));
  },
);

test("under onError: ignore the request passes, and a replacement has the first thread's snapshot", async (context) => {
  const { ask, logged } = await start(context, { onError: "ignore" }, { workers: 1 });
  const { warnings } = await ask("ordinary");
  expect(await ask("block", "eve", 5000)).toEqual({ uid: "1", allowed: true, warnings });
  expect(logged("loading").slice(0, 2)).toMatchObject([{ isLate: false }, { isLate: true }]);
});

test("one caller never holds every evaluator, however quick it has been", async (context) => {
  const { ask, logged } = await start(context);
  for (let i = 0; i < 60; i++) await ask("quick", "eve");
  const flood = Array.from({ length: 6 }, () => ask("block-briefly", "eve"));
  await soon(() => expect(logged("judging").length).toBeGreaterThan(60));
  expect(await Promise.race([flood.at(-1).then(() => "the flood"), ask("ordinary")])).toMatchObject({ allowed: true });
  expect(await Promise.all(flood)).toMatchObject(flood.map(() => ({ allowed: true })));
  const [first, other] = ["block-briefly", "ordinary"].map((name) =>
    logged("judging").find((one) => one.name === name),
  );
  expect(other.threadId).not.toBe(first.threadId);
});

test.concurrent(
  "a caller whose request waits in a blocked evaluator uses the other, and needs no spare",
  async (context) => {
    const { ask, logged } = await start(context, { startsOnly: 2, starts: new Int32Array(new SharedArrayBuffer(4)) });
    const waiting = [ask("wait", "ada"), ask("wait", "bob")];
    await soon(() => expect(logged("judging")).toHaveLength(2));
    const stuck = ask("block", "eve", 8000);
    const answers = Promise.all(waiting).then((all) => all.map(({ allowed }) => allowed));
    expect(await Promise.race([stuck, answers])).toEqual([true, true]);
    await stuck;
  },
);

test.concurrent("when every evaluator and spare is blocked, the first is ended early for others", async (context) => {
  const { ask, logged } = await start(context, {}, { workers: 1 });
  const stuck = ["eve", "mallory", "trudy"].map((user) => ask("block", user, 14_000));
  await soon(() => expect(logged("judging")).toHaveLength(3));
  expect(await ask("ordinary")).toMatchObject({ allowed: true });
  expect(await stuck[0]).toMatchObject({ reason: "overloaded", policy: "suspect" });
});

test("requests that wait in a blocked evaluator are handed on, and none reserves twice", async (context) => {
  const { ask, logged } = await start(context, {}, { workers: 1 });
  const waiting = ["wait", "reserve-idempotently", "reserve"].map((name) => ask(name));
  await soon(() => expect(logged("reserving")).toHaveLength(2));
  await ask("block", "eve", 3000);
  expect(await Promise.all(waiting)).toMatchObject([
    { allowed: true },
    { allowed: true },
    { reason: "overloaded", message: expect.stringContaining("in the middle of a reservation") },
  ]);
  expect(logged("reserving")).toHaveLength(3);
});

test("an evaluator that crashes or runs out of memory is replaced, until the policy is suspended", async (context) => {
  const { ask, logged, scrape } = await start(context, {}, { resourceLimits: { maxOldGenerationSizeMb: 32 } });
  const messageFor = async (...args) => (await ask(...args)).status?.message;
  expect(await messageFor("hoard", "eve")).toBe("suspect: Action failed: it ran out of memory");
  expect(await messageFor("exit", "eve")).toBe("suspect: Action failed: it ended its thread with status 3");
  expect(await messageFor("ordinary", "eve")).toBeUndefined();
  await ask("exit", "eve");

  expect(await messageFor("exit", "eve")).toMatch(/^suspect: .* suspended for a while$/);
  expect(await messageFor("ordinary", "ada")).toBeUndefined();
  expect(logged("lost a worker thread")).toHaveLength(3);
  expect(await scrape()).toMatch(/pratique_policy_suspended\{policy="suspect",.*\} 1/);
});

test("a reload answers what is in hand, leaves no timer behind, and keeps the totals", async (context) => {
  const announced = [];
  const aroundLoad = (plugins, load) => (announced.push(plugins.map(({ validators }) => validators[0])), load());
  const { pool, ask, logged, scrape } = await start(context, {}, { aroundLoad });
  const term = new AbortController();
  const leading = pool.lead(term.signal);
  await soon(() => expect(logged("controlling")).toHaveLength(1));

  await expect(pool.load({ isBroken: true })).rejects.toThrow("it does not load");
  await expect(pool.load({ cannotPrepare: true })).rejects.toThrow("the plugin test did not prepare: no cache");
  const inHand = ask("wait");
  await pool.load({ edition: "two" });
  expect((await inHand).warnings).toEqual([expect.stringContaining("one of")]);
  expect((await ask("ordinary")).warnings).toEqual([expect.stringContaining("two of")]);
  expect(await scrape()).toContain("pratique_seen_total 2");
  await soon(() => expect(logged("tick").slice(-30)).toMatchObject(Array(30).fill({ edition: "two" })));
  await soon(() => expect(logged("controlling")).toMatchObject([{ edition: "one" }, { edition: "two" }]));
  expect(announced).toEqual(Array(2).fill([{ name: "suspect", match: expect.any(Object) }]));
  term.abort();
  await leading;
});

test("a controller that blocks ends the term, and the others run without it in the next", async (context) => {
  const { pool, ask, logged } = await start(context, { hasBlockingController: true }, { controllerTimeoutMs: 1500 });
  const term = new AbortController();
  const lost = pool.lead(term.signal).catch((error) => error.message);
  await soon(() => expect(logged("controlling")).toHaveLength(1));
  expect(await ask("ordinary")).toMatchObject({ allowed: true });
  expect(await lost).toMatch(/^blocking held its thread/);

  const leading = pool.lead(term.signal);
  await soon(() =>
    expect(logged("a controller failed")[0]).toMatchObject({ reason: expect.stringContaining("suspended") }),
  );
  expect(logged("controlling")).toHaveLength(2);
  term.abort();
  await leading;
});

test("a request can note more figures than shared memory holds", async (context) => {
  const { ask, scrape } = await start(context, {}, { workers: 1 });
  await Promise.all([ask("count"), ask("count")]);
  expect(await scrape()).toContain(`pratique_counted_total ${10_000 * 9999}`);
});

test("a figure that cannot be entered costs none of the others", async (context) => {
  const { ask, scrape } = await start(context, {}, { workers: 1 });
  await ask("bad-sample");
  expect(await scrape()).toContain("pratique_seen_total 1\n");
  expect(await scrape()).toContain('pratique_admission_requests_total{phase="validate",decision="allowed"} 1\n');
});

test("a thread's log lines keep what pino would write", async (context) => {
  const { ask, logged } = await start(context, {}, { workers: 1 });
  await ask("log");
  expect(logged("fields")).toEqual([
    {
      part: "witness",
      at: "1970-01-01T00:00:00.000Z",
      big: 2n ** 64n,
      cycle: "[Circular]",
      level: "warn",
      msg: "fields",
    },
  ]);
  expect(logged("too far")).toMatchObject([{ err: { type: "RangeError", message: "too far", code: "E_FAR" } }]);
});
