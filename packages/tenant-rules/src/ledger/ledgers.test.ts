import { KubeError, systemClock } from "@pratique/core";
import { expect, test } from "vitest";
import { Ledgers } from "./ledgers.js";

const never = new AbortController().signal;
const refusal = (code, reason) => new KubeError(reason, { code, reason });

/** Stores one object by compare-and-swap. `failures` are thrown by its next writes. */
function store(failures = []) {
  const state = { object: undefined, writes: 0 };
  const write = async (next, expected) => {
    if (failures.length > 0) throw failures.shift();
    if (state.object?.metadata.resourceVersion !== expected) throw refusal(409, "Conflict");
    state.object = next && { ...next, metadata: { ...next.metadata, resourceVersion: String(++state.writes) } };
  };
  const client = {
    get: async () => state.object,
    create: (object) => write(object, undefined),
    update: (object) => write(object, object.metadata.resourceVersion),
    delete: (_, { preconditions }) => write(undefined, preconditions.resourceVersion),
  };
  return { state, replica: () => new Ledgers(client, { namespace: "own", clock: systemClock }) };
}

const append = (spec) => (spec.host ??= { name: "a", claims: [] }).claims.push({});

test("two replicas lose no edit, and each writes its waiting edits together", async () => {
  const { state, replica } = store();
  const replicas = [replica(), replica()];
  const places = await Promise.all(Array.from({ length: 40 }, (_, i) => replicas[i % 2].change("a", append, never)));
  expect(new Set(places).size).toBe(40);
  expect(state.object.spec.host.claims).toHaveLength(40);
  expect(state.writes).toBeLessThanOrEqual(4);
});

test("it outlasts an outage, gives up when the caller does, and passes a refusal on", async () => {
  const outage = () => Array(3).fill(refusal(0, "Unreachable"));
  await expect(store(outage()).replica().change("a", append, never)).resolves.toBe(1);
  await expect(
    store([refusal(403, "Forbidden")])
      .replica()
      .change("a", append, never),
  ).rejects.toThrow("Forbidden");
  const caller = new AbortController();
  const waiting = store(outage()).replica().change("a", append, caller.signal);
  caller.abort(new Error("too late"));
  await expect(waiting).rejects.toThrow("too late");
});

test("an edit that changes nothing writes nothing, and one that empties the ledger deletes it", async () => {
  const { state, replica } = store();
  await replica().change("a", append, never);
  await replica().change("a", () => undefined, never);
  expect(state.writes).toBe(1);
  await replica().change("a", (spec) => delete spec.host, never);
  expect(state.object).toBeUndefined();
});
