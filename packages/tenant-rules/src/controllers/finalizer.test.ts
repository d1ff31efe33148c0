import { Engine } from "@pratique/engine";
import { expect, onTestFinished, test, vi } from "vitest";
import { tenantRules } from "../index.js";
import { namespace, tenant } from "../tenants.fixture.js";

test("in the mode audit, a deleted Tenant really loses its finalizer, once it has no namespace", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const going = tenant({}, "shop", {
    deletionTimestamp: "2030-01-01T00:00:00Z",
    finalizers: ["pratique.dev/namespaces"],
  });
  const items = [namespace("shop", "shop")];
  const other = () => undefined;
  const client = {
    ...Object.fromEntries(["pages", "watch", "resourceOf", "groups", "resourcesIn"].map((name) => [name, other])),
    get: async () => going,
    list: async () => ({ items }),
    patch: vi.fn(async () => undefined),
  };
  const informers = { hold: () => ({ get: () => going, subscribe: (listener) => listener({ object: going }) }) };
  const engine = new Engine({ mode: "audit", connection: { client, informers } });
  onTestFinished(() => engine.stop());
  await engine.load([{ name: "tenants", releaseFinalizers: tenantRules().releaseFinalizers }]);
  await vi.advanceTimersByTimeAsync(6000);
  expect(client.patch).not.toHaveBeenCalled();

  items.pop();
  await vi.advanceTimersByTimeAsync(6000);
  const [, { body }, options] = client.patch.mock.calls[0];
  expect([body.at(-1), options.dryRun]).toEqual([{ op: "remove", path: "/metadata/finalizers/0" }, undefined]);
});
