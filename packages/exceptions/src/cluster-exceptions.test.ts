import { MemoryCluster } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest, pod, updateRequest } from "../../core/src/requests.fixture.js";
import { denying, exception, serving } from "./exceptions.fixture.js";
import { clusterExceptions } from "./index.js";

const web = createRequest(pod());
const validators = [denying("a", { match: { kindRule: { kind: "Pod", operations: ["CREATE"] } } })];

async function connected() {
  const [cached, cluster] = [new Map(), new MemoryCluster()];
  const informer = { isFresh: true, list: () => [...cached.values()], subscribe: (hear) => (informer.hear = hear) };
  const connection = { informers: { hold: () => informer } };
  const served = await serving({ validators }, [], { cluster, connection, plugins: [clusterExceptions()] });
  function change(type, object) {
    if (type === "DELETED") cached.delete(object.metadata.name);
    else cached.set(object.metadata.name, object);
    informer.hear({ type, object });
  }
  return { ...served, informer, cluster, change };
}

test("follows the cluster, where an exception that has become invalid excuses nothing", async () => {
  const { actions, change, log, gauges } = await connected();
  change("ADDED", exception({ expiresAt: "2031-01-01T00:00:00Z" }));
  expect([await actions(web), gauges.size]).toEqual([[], 1]);
  change("MODIFIED", exception({ mach: {} }));
  expect([await actions(web), gauges.size]).toEqual([["deny"], 0]);
  expect(log.lines).toMatchObject([{ exception: "legacy", reason: expect.stringContaining("spec.mach") }]);
  change("MODIFIED", exception({ action: "Warn" }));
  expect(await actions(web)).toEqual(["warn"]);
  change("DELETED", exception());
  expect(await actions(web)).toEqual(["deny"]);
});

test("a cache that is out of date is not trusted", async () => {
  const { actions, change, informer, cluster } = await connected();
  change("ADDED", exception());
  informer.isFresh = false;
  cluster.list = async () => [exception({ action: "Warn" })];
  expect(await actions(web)).toEqual(["warn"]);
  cluster.list = () => Promise.reject(new Error("forbidden"));
  expect(await actions(web)).toEqual(["deny"]);
  informer.isFresh = true;
  expect(await actions(web)).toEqual([]);
});

test("an invalid one is refused on admission, whatever the exceptions, unless its spec is as stored", async () => {
  const { validate, change } = await connected();
  change("ADDED", exception());
  const invalid = exception({ expiresAt: "soon" });
  expect((await validate(createRequest(invalid))).findings).toMatchObject([
    { action: "deny", field: "spec.expiresAt" },
  ]);
  expect((await validate(updateRequest(invalid, invalid))).findings).toEqual([]);
  const expired = createRequest(exception({ expiresAt: "2001-01-01T00:00:00Z" }));
  expect((await validate(expired)).findings).toMatchObject([{ action: "warn", field: "spec.expiresAt" }]);
});

test("offline, those that exist at the start apply, and none that is admitted later", async () => {
  const cluster = new MemoryCluster([exception({ action: "Warn" })]);
  const { actions } = await serving({ validators }, [], { cluster, plugins: [clusterExceptions()] });
  cluster.put(exception({}, "smuggled"));
  expect(await actions(web)).toEqual(["warn"]);
});
