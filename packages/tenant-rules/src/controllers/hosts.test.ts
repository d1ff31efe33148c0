import { builtInResources, createHost, ObjectStore } from "@pratique/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { HostController } from "./hosts.js";

test.each([
  ["once its webhooks have answered and it is still missing", { holdMs: 10_000, webhooks: "known" }, 13],
  ["when the request has timed out, if its webhooks are not known", {}, 70],
])("the host of an Ingress that was not stored is free %s", async (_, attempt, second) => {
  vi.useFakeTimers();
  const term = new AbortController();
  onTestFinished(() => (term.abort(), vi.useRealTimers()));
  const attempts = [{ ticket: "one", uid: "web", paths: ["/"], ...attempt }];
  const spec = { host: { name: "example.com", claims: [{ namespace: "shop", name: "web", paths: [], attempts }] } };
  const resource = builtInResources.find(({ kind }) => kind === "Ingress");
  const live = {
    discovery: { resourceNamed: async () => resource },
    quotas: { webhooks: () => ({ digest: "known" }) },
    ledgers: { change: (_name, edit) => edit(spec) },
  };
  new HostController({
    host: createHost({ signal: term.signal }),
    settings: { live, reservationMs: 70_000 },
    connection: { informers: { hold: () => Object.assign(new ObjectStore(), { subscribe() {}, settled() {} }) } },
    client: { get: async () => undefined, resourceOf: async () => resource },
    ledgers: { get: () => ({ spec }), subscribe: (listener) => listener({ object: { spec } }) },
    onSpecChange() {},
  });
  await vi.advanceTimersByTimeAsync((second - 0.5) * 1000);
  expect(spec.host.claims).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(1000);
  expect(spec).toEqual({});
});
