import { createHost, ObjectStore } from "@pratique/core";
import { expect, test } from "vitest";
import { LABEL, namespace } from "../tenants.fixture.js";
import { ReconcileErrors } from "./reconcile-errors.js";
import { VolumeController } from "./volumes.js";

function informerOf(object) {
  const store = Object.assign(new ObjectStore(), { subscribe: (listener) => listener({ type: "ADDED", object }) });
  store.put(object);
  return store;
}

test.each([
  ["a fresh volume", "Bound", undefined, "2026", true],
  ["one that has moved with its namespace", "Bound", "lab", "2026", true, "one"],
  ["another Tenant's that Kubernetes has picked for a new claim", "Bound", "lab", "2026", false],
  ["one that has the label", "Bound", "shop", "2026", false],
  ["one that was released in this namespace", "Released", undefined, "2026", true],
  ["one that was released in an earlier namespace of that name", "Released", undefined, "2024", false],
  ["one that another Tenant released", "Released", "lab", "2026", false],
])("whether it labels %s", async (_, phase, owner, creationTimestamp, labels, volumeName = undefined) => {
  const volume = {
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name: "one", creationTimestamp, labels: { [LABEL]: owner } },
    spec: { claimRef: { namespace: "shop" } },
    status: { phase },
  };
  const [written, term] = [[], new AbortController()];
  const { queue } = new VolumeController({
    host: createHost({ signal: term.signal }),
    connection: { informers: { hold: () => informerOf(volume) } },
    client: {
      get: async () => ({ spec: { volumeName } }),
      patch: async (_address, { body }) => written.push(body.metadata.labels),
    },
    namespaces: informerOf(namespace("shop", "shop", {}, { creationTimestamp: "2025" })),
    reconcileErrors: new ReconcileErrors(),
    tenantNameOf: () => "shop",
    checkFresh() {},
  });
  term.abort();
  await queue.stopped;
  expect(written).toEqual(labels ? [{ [LABEL]: "shop" }] : []);
});
