import { expect, test, vi } from "vitest";
import { pod } from "../../../core/src/requests.fixture.js";
import { lead, memoryConnection } from "../cluster.fixture.js";
import { a, Capability } from "../index.js";

function finalizing(kind, filter, namespaces) {
  const capability = new Capability({ store: false, name: "caps", namespaces });
  filter(capability.When(a[kind]).IsCreated()).Reconcile(vi.fn()).Finalize(vi.fn());
  return capability;
}

test.each([
  { kind: "Secret", filter: (chain) => chain.WithLabel("a").InNamespaceRegex(/a/), want: {} },
  { kind: "Secret", filter: (chain) => chain.WithName("tls"), want: { resourceNames: ["tls"] } },
  {
    kind: "Secret",
    filter: (chain) => chain.InNamespace("a", "b").WithName("tls"),
    want: { namespaces: ["a", "b"], resourceNames: ["tls"] },
  },
  { kind: "Secret", filter: (chain) => chain, within: ["a"], want: { namespaces: ["a"] } },
  { kind: "Secret", filter: (chain) => chain.InNamespace("b"), within: ["a"], want: { namespaces: [] } },
  { kind: "Namespace", filter: (chain) => chain.InNamespace("a", "b"), want: { resourceNames: ["a", "b"] } },
  { kind: "Namespace", filter: (chain) => chain.WithName("b"), within: ["a"], want: { resourceNames: [] } },
  { kind: "Node", filter: (chain) => chain, within: ["a"], want: { resourceNames: [] } },
])("the rights to a $kind are limited to $want", ({ kind, filter, within, want }) => {
  const [{ needs }] = finalizing(kind, filter, within).toPlugins();
  expect(needs.map(({ namespaces, resourceNames }) => ({ namespaces, resourceNames }))).toEqual([want, want]);
});

test("the watches are as narrow as the rights, and leave out an ignored namespace", async () => {
  const cluster = memoryConnection();
  const capability = finalizing("Secret", (chain) => chain.InNamespace("a", "b", "ignored").WithName("tls"));
  await lead([capability], { connection: cluster.connection, ignoredNamespaces: ["ignored"] });
  await expect
    .poll(() => [...cluster.watches])
    .toEqual(["a", "b"].map((namespace) => ({ kind: "Secret", namespace, fieldSelector: "metadata.name=tls" })));
});

test("an object that no Finalize is for any more loses the finalizer as it is deleted", async () => {
  const cluster = memoryConnection();
  await lead([finalizing("Pod", (chain) => chain.WithNameRegex(/^db-/))], { connection: cluster.connection });
  const finalizers = ["pratique.dev/finalizer", "example.com/other"];
  cluster.put(pod({ name: "web", finalizers, deletionTimestamp: "2030-01-01T00:00:00Z" }));
  await expect.poll(() => cluster.list("Pod")[0].metadata.finalizers).toEqual(["example.com/other"]);
});
