import { setInterval, setTimeout } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";
import { runPolicyThread } from "@pratique/worker-pool/thread";

/** Holds the thread as a loop would, without the CPU. */
const block = (ms) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const DEEDS = {
  block: () => block(),
  "block-briefly": () => block(150),
  "block-after-await": () => sleep(5).then(() => block()),
  "block-in-timer": () => new Promise(() => setTimeout(block, 5)),
  loop() {
    for (;;);
  },
  backtrack: () => void /^(a+)+$/.test(`${"a".repeat(99)}!`),
  async "endless-awaits"() {
    for (;;) await null;
  },
  wait: () => sleep(700),
  exit: () => process.exit(3),
  hoard() {
    for (const hoard = []; ;) hoard.push(new Array(10_000).fill(0));
  },
};

runPolicyThread((host, { data = {}, snapshot }) => {
  if (data.isBroken) throw new Error("it does not load");
  if (data.starts && Atomics.add(data.starts, 0, 1) >= data.startsOnly) throw new Error("it loads no more");
  if (!snapshot.has("first")) snapshot.set("first", threadId);
  const { log, metrics } = host;
  log.debug({ isLate: host.isLateThread === true }, "loading");
  const match = { kindRule: { kind: "ConfigMap", operations: ["CREATE"] } };
  const warn = (message) => [{ action: "warn", message }];
  const reserving = (name, reservesIdempotently) => ({
    name,
    match: { ...match, filters: { name } },
    reservesIdempotently,
    validate: () => [],
    async reserve() {
      log.info("reserving");
      await sleep(700);
    },
  });
  const edition = `${data.edition} of thread ${snapshot.get("first")}`;
  return {
    plugins: [
      {
        name: "test",
        start: () => void setInterval(() => log.debug({ edition: data.edition }, "tick"), 20),
        prepare: () => (data.cannotPrepare ? Promise.reject(new Error("no cache")) : undefined),
        validators: [
          {
            name: "suspect",
            match,
            onError: data.onError,
            validate({ name }) {
              log.debug({ name, threadId }, "judging");
              const done = DEEDS[name]?.();
              return done ? done.then(() => []) : [];
            },
          },
          {
            name: "witness",
            match,
            validate({ name }) {
              if (name === "bad-sample") metrics.summary({ name: "ratio", help: "Ratio" }).observe(NaN);
              metrics.counter({ name: "seen_total", help: "Seen" }).add(1);
              for (let i = 0; name === "count" && i < 10_000; i++)
                metrics.counter({ name: "counted_total", help: "Counted" }).add(i);
              if (name === "log") {
                const cycle = { at: new Date(0), big: 2n ** 64n, run() {} };
                log.child({ part: "witness" }).warn(Object.assign(cycle, { cycle }), "fields");
                log.error(Object.assign(new RangeError("too far"), { code: "E_FAR" }));
              }
              return warn(edition);
            },
          },
          reserving("reserve", false),
          reserving("reserve-idempotently", true),
        ],
        controllers: [
          { name: "healthy", run: () => log.info({ edition: data.edition, threadId }, "controlling") },
          ...(data.hasBlockingController ? [{ name: "blocking", run: () => sleep(50).then(() => block()) }] : []),
        ],
      },
    ],
  };
});
