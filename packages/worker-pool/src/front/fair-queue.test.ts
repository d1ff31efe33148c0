import { expect, test } from "vitest";
import { callerOf } from "./caller.js";
import { FairQueue, Flow } from "./fair-queue.js";
import { place } from "./placement.js";

function queueOf(counts, size = 100) {
  const queue = new FairQueue();
  for (const [caller, count] of Object.entries(counts))
    for (let n = 0; n < count; n++) queue.add({ flow: queue.flowOf(caller, caller), size, n });
  return queue;
}

test("callers share thread time, and not turns", () => {
  const queue = queueOf({ eve: 5, ada: 20 });
  const turns = Array.from({ length: 12 }, () => {
    const { flow } = queue.take(() => true);
    flow.charge(flow.caller === "eve" ? 100 : 20);
    return flow.caller[0];
  });
  expect(turns.join("")).toBe("eaaaaaeaaaaa");
});

test("a caller that cannot start holds up no other", () => {
  expect(queueOf({ eve: 1, ada: 1 }).take(({ flow }) => flow.caller !== "eve").flow.caller).toBe("ada");
});

test.each([
  ["requests", { eve: 1360, ada: 8 }, 100],
  ["bytes", { eve: 3, ada: 1 }, 20 * 2 ** 20],
])("a queue that is full of %s sheds the latest of the caller with the most", (_, counts, size) => {
  const queue = queueOf(counts, size);
  const shed = [];
  for (let item; (item = queue.shed());) shed.push(item);
  expect(shed[0].n).toBe(counts.eve - 1);
  expect(new Set(shed.map(({ flow }) => flow.caller))).toEqual(new Set(["eve"]));
});

let callers = 0;
const flowOf = (...costs) => costs.reduce((flow, ms) => (flow.charge(ms), flow), new Flow(`caller ${++callers}`));
const [fresh, heavy, otherHeavy] = [flowOf(), flowOf(1000), flowOf(1000)];
const quick = flowOf(...Array(50).fill(0.1));
const otherQuick = flowOf(...Array(50).fill(0.1));
const free = { flows: new Map(), largeBytes: 0, hasRoomFor: () => true, isHeldBy: () => false };
const busyWith = (flow, more) => ({
  ...free,
  flows: new Map([[flow, 1]]),
  hasRoomFor: () => false,
  isHeldBy: (isMeant) => isMeant(flow),
  ...more,
});

test.each([
  ["a new caller takes the first", fresh, [free, { ...free }], 0],
  ["a heavy one takes the last", heavy, [free, { ...free }], 1],
  [
    "one with another's request waiting in it comes second",
    fresh,
    [{ ...busyWith(quick), ...{ hasRoomFor: () => true } }, free],
    1,
  ],
  ["a caller leaves the last to others", fresh, [busyWith(fresh), free], -1],
  ["heavy callers count as one", heavy, [free, busyWith(otherHeavy)], -1],
  ["a spare lets the caller go on", fresh, [busyWith(fresh, { isStuck: true }), free, { ...free }], 1],
  ["so does one that has been quick", quick, [busyWith(quick), free], -1],
  ["and one whose large body has the other", fresh, [free, busyWith(new Flow(fresh.caller))], -1],
  ["another quick caller takes the second", quick, [busyWith(otherQuick), free], 1],
  ["unless the first is nearly done", quick, [busyWith(otherQuick, { batchState: "nearly done" }), free], -1],
])("%s", (_, flow, evaluators, index) => {
  expect(evaluators.indexOf(place({ flow, size: 100 }, evaluators, 2))).toBe(index);
});

test("beside a large body, only a moderate one is judged", () => {
  const evaluators = [busyWith(heavy, { largeBytes: 1e6 }), free];
  expect([2e6, 1e6, 100].map((size) => place({ flow: fresh, size }, evaluators, 2))).toEqual([undefined, free, free]);
});

const CONTROLLER = "system:serviceaccount:kube-system:replicaset-controller";
const posing = { userInfo: { username: "root" }, namespace: "other" };

test.each([
  ["a user", { namespace: "shop", userInfo: { username: "ada" }, object: posing }, "user ada"],
  ["a controller", { namespace: "shop", userInfo: { username: CONTROLLER }, object: posing }, "namespace shop"],
  ["a name that poses", { name: '"userInfo":{"username":"root"', userInfo: { username: "eve" } }, "user eve"],
  ["nobody", {}, "user "],
])("the caller of %s is read however the bytes are cut", (_, request, caller) => {
  for (const body of [0, 2].map((indent) => Buffer.from(JSON.stringify({ request }, undefined, indent))))
    for (let at = 0; at < body.length; at += 7)
      expect(callerOf([body.subarray(0, at), body.subarray(at)])).toBe(caller);
});
