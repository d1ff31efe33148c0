import { type Plugin, silentLogger } from "@pratique/core";
import { expect, onTestFinished, test } from "vitest";
import { createRequest } from "../../core/src/requests.fixture.js";
import { Engine, logStalls } from "./index.js";

/** The logger runs on top of the loop, so it can end it. On a loaded machine anything else may stall too. */
async function culpritOf(pluginOf: (isCaught: () => boolean) => Omit<Plugin, "name">) {
  const lines = [];
  const end = new AbortController();
  onTestFinished(() => end.abort());
  await logStalls({ log: { ...silentLogger, error: (line) => lines.push(line) }, signal: end.signal, afterMs: 60 });
  // A loop of awaits can be caught where V8 knows no awaiting frame. A later line then has the name.
  const caught = () => lines.find(({ policy, at }) => policy && at[0]?.includes("stalls.test.ts"));
  const giveUpAt = Date.now() + 30_000;
  const engine = new Engine();
  await engine.load([{ name: "spinner", ...pluginOf(() => caught() !== undefined || Date.now() > giveUpAt) }]);
  const request = createRequest({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a", namespace: "b" } });
  await engine.mutate(request, { timeoutMs: 60_000 });
  await engine.validate(request, { timeoutMs: 60_000 });
  return caught();
}

const pause = () => new Promise((resolve) => setTimeout(resolve));
const SPINS = {
  "at once": (isCaught) => {
    while (!isCaught());
    return [];
  },
  "after an await": async (isCaught) => {
    await pause();
    while (!isCaught());
    return [];
  },
  "in a function whose promise it returns": (isCaught) => pause().then(() => SPINS["after an await"](isCaught)),
  "on awaits alone": async (isCaught) => {
    while (!isCaught()) await Promise.resolve();
    return [];
  },
};

test.each(Object.keys(SPINS))("a validator that spins %s is named, not its twin", async (how) => {
  const culprit = await culpritOf((isCaught) => ({
    validators: ["twin", "guilty"].map((name) => ({
      name,
      match: {},
      validate: () => (name === "guilty" ? SPINS[how](isCaught) : pause().then(() => [])),
    })),
  }));
  expect(culprit).toMatchObject({ policy: "guilty", blockedMs: expect.any(Number) });
});

const late = SPINS["after an await"];

test.each([
  { name: "mutator", policy: "m", of: (spin) => ({ mutators: [{ name: "m", match: {}, mutate: spin }] }) },
  {
    name: "reservation",
    policy: "r",
    of: (reserve) => ({ validators: [{ name: "r", match: {}, validate: () => [], reserve }] }),
  },
  { name: "start", policy: "spinner", of: (start) => ({ start }) },
])("a $name that spins is named", async ({ of, policy }) => {
  expect(await culpritOf((isCaught) => of(() => late(isCaught)))).toMatchObject({ policy });
});
