import { MemoryCluster } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest, pod } from "../../core/src/requests.fixture.js";
import { Engine, Rehearsal } from "./index.js";

async function explain(plugin) {
  const cluster = new MemoryCluster();
  const engine = new Engine({ cluster });
  await engine.load([{ name: "p", ...plugin }]);
  return (await new Rehearsal({ engine, cluster, explain: true }).review(createRequest(pod()))).steps;
}

const labeller = (name, rest) => ({
  name,
  match: {},
  mutate: ({ object }) => void ((object.metadata.labels ??= {})[name] = "yes"),
  ...rest,
});
const needing = (label) => ({ match: { filters: { labels: { [label]: "" } } } });

test("tells why a policy did not match, what each mutator changed, and what a policy noted", async () => {
  const steps = await explain({
    mutators: [labeller("early", needing("a")), labeller("a", { reinvoke: true }), labeller("b", needing("a"))],
    validators: [
      { name: "c", ...needing("c"), validate: () => [] },
      { name: "d", ...needing("b"), validate: (_, { trace }) => (trace.note("looked"), []) },
    ],
  });
  const [withA, withB] = [pod({ labels: { a: "yes" } }), pod({ labels: { a: "yes", b: "yes" } })];
  expect(steps).toEqual([
    { policy: "early", phase: "mutate", matched: false, reason: "it has no label a", notes: [] },
    { policy: "a", phase: "mutate", matched: true, change: { before: pod(), after: withA }, notes: [] },
    { policy: "b", phase: "mutate", matched: true, change: { before: withA, after: withB }, notes: [] },
    { policy: "a", phase: "mutate", matched: true, notes: [] },
    { policy: "c", phase: "validate", matched: false, reason: "it has no label c", notes: [] },
    { policy: "d", phase: "validate", matched: true, notes: ["looked"] },
  ]);
});

test("tells of the policies that a denial kept from running", async () => {
  const steps = await explain({
    mutators: [{ name: "no", match: {}, mutate: () => [{ action: "deny", message: "no" }] }, labeller("a")],
    validators: [{ name: "b", match: {}, validate: () => [] }],
  });
  const late = "the request was denied before its turn";
  expect(steps.map(({ reason }) => reason)).toEqual([undefined, late, late]);
});
