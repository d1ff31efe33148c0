import { a, Capability, K8s } from "@pratique/capability";
import { MemoryCluster } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { PeprModule } from "@pratique/pepr";
import { expect, test } from "vitest";
import { call, createRequest, pod } from "../../core/src/requests.fixture.js";
import { reportMissingNeeds } from "./missing-needs.js";

const POD = { group: "", version: "v1", kind: "Pod" };
const pods = () => K8s(a.Pod).InNamespace("shop");
const [get, list] = [() => pods().Get("web"), () => pods().Get()];
const evict = () => pods().Evict("web");
const apply = (name) => () => pods().Apply({ metadata: { name } });

async function noticesOf(action, { needs, rbac }) {
  const capability = new Capability({ name: "c", needs });
  capability
    .When(a.Pod)
    .IsCreated()
    .Validate(async ({ Approve }) => (await action(), await action(), Approve()));
  const plugins = (rbac ? new PeprModule({ pepr: { uuid: "m", rbac } }, [capability]) : capability).toPlugins();
  const notices = [];
  const onApiCall = reportMissingNeeds(plugins, { notice: (message) => notices.push(message) });
  const engine = new Engine({ cluster: new MemoryCluster([pod({ name: "web" })]), onApiCall });
  await engine.load(plugins);
  expect((await engine.validate(createRequest(pod()), call)).findings).toEqual([]);
  await engine.stop();
  return notices;
}

test.each([
  { action: list, need: { verbs: ["list"] } },
  { action: list, need: { verbs: ["get"] }, lacks: "list pods" },
  { action: list, need: { verbs: ["list"], resourceNames: ["web"] }, lacks: "list pods" },
  { action: get, need: { verbs: ["get"], resourceNames: ["web"], namespaces: ["shop"] } },
  { action: get, need: { verbs: ["*"], namespaces: ["bank"] }, lacks: "get pods" },
  { action: get, need: { cached: true } },
  { action: evict, need: { verbs: ["create"] }, lacks: "create pods/eviction" },
  { action: evict, need: { verbs: ["create"], subresource: "eviction" } },
  { action: apply("web"), need: { verbs: ["patch"] } },
  { action: apply("new"), need: { cached: true }, lacks: "create and patch pods" },
])("with $need, a call lacks the right to $lacks", async ({ action, need, lacks }) => {
  const notices = await noticesOf(action, { needs: [{ kind: POD, ...need }] });
  expect(notices).toEqual(lacks ? [expect.stringContaining(`the right to ${lacks};`)] : []);
});

test("the notice has the line to add, with the plural of a custom kind", async () => {
  const kindOverride = { group: "x.io", version: "v1", kind: "Octopus", plural: "octopodes" };
  expect(await noticesOf(() => K8s(a.GenericKind, { kindOverride }).Get(), {})).toEqual([
    'c: K8s() would be refused in a cluster, as nothing asks for the right to list octopodes; add this to the capability: needs: [{ kind: { group: "x.io", version: "v1", kind: "Octopus" }, resource: "octopodes", verbs: ["list"] }]',
  ]);
});

test("a Pepr module's rbac counts, and is where the rule is to go", async () => {
  const rule = (resource) => ({ apiGroups: [""], resources: [resource], verbs: ["create"] });
  expect(await noticesOf(evict, { rbac: [rule("pods/eviction")] })).toEqual([]);
  expect(await noticesOf(evict, { rbac: [rule("*")] })).toEqual([]);
  expect(await noticesOf(evict, { rbac: [rule("pods")] })).toEqual([
    expect.stringContaining(`pepr.rbac: ${JSON.stringify(rule("pods/eviction"))}`),
  ]);
});
