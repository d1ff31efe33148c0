import { checkKeyPair, joinBundle } from "@pratique/tls";
import { expect, test } from "vitest";
import {
  authoritiesOf,
  credentialsProblem,
  readCredentials,
  redactTokens,
  secretFor,
  tokensOf,
} from "./credentials.js";
import { DEFAULT_LIFETIMES, repair, nextStep, take } from "./rotation.js";

const DAY_MS = 86_400_000;
const START = Date.UTC(2030, 0, 1);
const issuing = (day = 0, names = ["hook.shop.svc"]) => ({
  now: START + day * DAY_MS,
  names,
  lifetimes: DEFAULT_LIFETIMES,
});
const stored = (credentials) => secretFor(credentials, { id: "pratique", namespace: "shop" });

test("over fifteen years, a replica or an API server that is one step behind fails no call", async () => {
  let credentials = await repair(undefined, issuing());
  const steps = [];
  for (let day = 0; day < 15 * 365; day += 60) {
    const { now, names } = issuing(day);
    expect(credentialsProblem(credentials, now)).toBeUndefined();
    const step = nextStep(credentials, { ...issuing(day), isSettled: true });
    if (!step) continue;
    const next = readCredentials(stored(await take(step, credentials, issuing(day))));
    for (const [served, registered] of [
      [credentials, next],
      [next, credentials],
    ]) {
      checkKeyPair(served.serving, { names, now, ca: joinBundle(authoritiesOf(registered)) });
      expect(tokensOf(served)).toContain(registered.current.token);
    }
    steps.push(step);
    credentials = next;
  }
  expect(steps.filter((step) => step !== "renew")).toEqual(["add", "switch", "drop", "add", "switch", "drop"]);
  expect(steps.length).toBeLessThan(30);
});

test("no step of a rotation begins before the last has settled", async () => {
  let credentials = await repair(undefined, issuing());
  for (const step of ["add", "switch"]) {
    credentials = await take(step, credentials, issuing());
    expect(nextStep(credentials, { ...issuing(), isSettled: false, requested: "authority" })).toBeUndefined();
  }
});

test("a certificate that lacks a replica's name is renewed", async () => {
  const credentials = await repair(undefined, issuing());
  expect(nextStep(credentials, { ...issuing(0, ["hook.shop.svc", "127.0.0.1"]), isSettled: true })).toBe("renew");
});

test("where the certificate comes from elsewhere, only the token rotates", async () => {
  let credentials = await repair(undefined, issuing(0, []));
  const { token } = credentials.current;
  for (const step of ["add", "switch", "drop"]) credentials = await take(step, credentials, issuing(0, []));
  expect(Object.keys(stored(credentials).data)).toEqual(["version", "token"]);
  expect(credentials.current.token).not.toBe(token);
});

test.each([
  { name: "an expired certificate", day: 400, damage: {}, keepsCa: true },
  { name: "a damaged key", day: 0, damage: { "tls.key": btoa("junk") }, keepsCa: true },
  {
    name: "a damaged old CA",
    day: 0,
    damage: { "previous-token": btoa("0".repeat(48)), "previous-ca.crt": btoa("x") },
    keepsCa: true,
  },
  { name: "an expired CA", day: 4000, damage: {}, keepsCa: false },
])("$name is repaired, and what still works is kept", async ({ day, damage, keepsCa }) => {
  const before = await repair(undefined, issuing());
  const found = readCredentials({ data: { ...stored(before).data, ...damage } });
  expect(credentialsProblem(found, issuing(day).now)).toBeDefined();
  const after = await repair(found, issuing(day));
  expect(credentialsProblem(after, issuing(day).now)).toBeUndefined();
  expect(after.current.token).toBe(before.current.token);
  expect(after.current.authority.cert === before.current.authority.cert).toBe(keepsCa);
});

test("a later release's Secret is not taken for a damaged one", () => {
  const secret = { metadata: { name: "pratique-credentials" }, data: { version: btoa("2") } };
  expect(() => readCredentials(secret)).toThrow("the Secret pratique-credentials has format 2, from a later release");
});

test("the token is hidden in the API server's account of a failed call", async () => {
  const { token } = (await repair(undefined, issuing(0, []))).current;
  expect(redactTokens(`Post "https://hook/validate/${token}?timeout=10s": EOF`)).toBe(
    'Post "https://hook/validate/TOKEN?timeout=10s": EOF',
  );
});
