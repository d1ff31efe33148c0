import { MemoryCluster } from "@pratique/core";
import { expect, test, vi } from "vitest";
import { call, createRequest, pod } from "../../../core/src/requests.fixture.js";
import { lead, memoryConnection } from "../cluster.fixture.js";
import { a, Capability, K8s } from "../index.js";

const NODE = { group: "", version: "v1", kind: "Node" };
const node = (name, pool, spec = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, labels: { pool } },
  spec,
});
const NODES = [node("c", "web"), node("a", "web"), node("b", "db"), node("d", "web", { unschedulable: true })];

async function answerOf(needs, read) {
  const { connection } = memoryConnection();
  connection.client.list = vi.fn(async () => ({ items: [node("direct", "web")], resourceVersion: "1" }));
  const capability = new Capability({ name: "nodes", needs, store: false });
  capability
    .When(a.Pod)
    .IsCreated()
    .Validate(async ({ Deny }) => Deny(String(await read())));
  const { engine } = await lead([capability], { connection, cluster: new MemoryCluster(NODES) });
  return (await engine.validate(createRequest(pod()), call)).findings[0].message;
}

const schedulable = async () => {
  const { items } = await K8s(a.Node).WithLabel("pool", "web").WithField("spec.unschedulable", "false").Get();
  return items.map(({ metadata }) => metadata.name);
};

test.each([
  { need: { kind: NODE, cached: true }, want: "a,c" },
  { need: { kind: NODE, verbs: ["list"] }, want: "direct" },
  { need: { kind: { ...NODE, kind: "Pod" }, cached: true }, want: "direct" },
])("with the need $need, a list gives $want", async ({ need, want }) => {
  expect(await answerOf([need], schedulable)).toBe(want);
});

test("what comes from the cache is the caller's own copy", async () => {
  const read = async () => {
    (await K8s(a.Node).Get("b")).metadata.labels.pool = "changed";
    return (await K8s(a.Node).Get("b")).metadata.labels.pool;
  };
  expect(await answerOf([{ kind: NODE, cached: true }], read)).toBe("db");
});
