import { createHost, ObjectStore } from "@pratique/core";
import { expect, test } from "vitest";
import { LABEL, object } from "../tenants.fixture.js";
import { VolumeReservationController } from "./volume-reservations.js";

function informerOf(objects) {
  const subscribe = (listener) => objects.forEach((one) => listener({ type: "ADDED", object: one }));
  const store = Object.assign(new ObjectStore(), { subscribe, settled: async () => {} });
  for (const one of objects) store.put(one);
  return store;
}

const claim = (namespace, spec, phase = "Pending") =>
  object(
    "v1",
    "PersistentVolumeClaim",
    { spec: { storageClassName: "pool", ...spec }, status: { phase } },
    { namespace },
  );

test.each([
  ["another Tenant's claim waits", [claim("lab")], true],
  ["that claim is bound", [claim("lab", {}, "Bound")], false],
  ["it has another class", [claim("lab", { storageClassName: "ssd" })], false],
  ["its selector leaves the volume out", [claim("lab", { selector: { matchLabels: { [LABEL]: "lab" } } })], false],
  ["a claim of its own Tenant waits too", [claim("lab"), claim("shop", { selector: {} })], false],
  ["that one names another volume", [claim("lab"), claim("shop", { volumeName: "two" })], true],
  ["that one needs more room", [claim("lab"), claim("shop", { resources: { requests: { storage: "2Gi" } } })], true],
  ["that one needs another access mode", [claim("lab"), claim("shop", { accessModes: ["ReadWriteMany"] })], true],
  [
    "that one names it, but needs a device",
    [claim("lab"), claim("shop", { volumeName: "one", volumeMode: "Block" })],
    true,
  ],
  ["some claim names it", [claim("lab"), claim("default", { volumeName: "one" })], false],
  ["a claim outside the Tenants waits", [claim("default")], false],
])("whether a free volume is reserved while %s", async (_, claims, isReserved) => {
  const reserved = { namespace: "pratique-system", name: "pratique:reserved" };
  for (const before of [null, reserved]) {
    const spec = {
      storageClassName: "pool",
      capacity: { storage: "1Gi" },
      accessModes: ["ReadWriteOnce"],
      claimRef: before,
    };
    const volume = object(
      "v1",
      "PersistentVolume",
      { spec },
      { name: "one", namespace: undefined, labels: { [LABEL]: "shop" } },
    );
    let after = before;
    const term = new AbortController();
    const { queue } = new VolumeReservationController({
      host: createHost({ signal: term.signal }),
      connection: { informers: { hold: ({ kind }) => informerOf(kind === volume.kind ? [volume] : claims) } },
      client: { patch: async (_address, { body }) => (after = body.spec.claimRef) },
      tenantNameOf: (namespace) => (namespace === "default" ? undefined : namespace),
    });
    term.abort();
    await queue.stopped;
    expect(after).toEqual(isReserved ? reserved : null);
  }
});
