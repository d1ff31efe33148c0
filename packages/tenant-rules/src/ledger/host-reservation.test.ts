import { MemoryCluster } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { routesOf } from "../routes.js";
import { TenantVersion } from "../tenant-version.js";
import { ingress, namespace, tenant } from "../tenants.fixture.js";
import { HostReservation } from "./host-reservation.js";

test.each([
  ["are known", "known", 10_000, { holdMs: 10_000, webhooks: "known" }],
  ["are not known", undefined, 10_000, {}],
  ["lack our own", "known", 0, {}],
])("what a host's reservation tells the leader when the webhooks %s", async (_, digest, timeoutMs, told) => {
  const [spec, given] = [{}, ingress("shop.example.com")];
  const where = {
    namespace: namespace("shop", "shop"),
    tenant: new TenantVersion(tenant({ ingressOptions: { hostnameCollisionScope: "Tenant" } })),
    cluster: new MemoryCluster([]),
  };
  const dependencies = {
    ledgers: { change: (_name, edit) => edit(spec) },
    webhooks: () => ({ digest, timeoutMsFor: () => timeoutMs }),
  };
  await new HostReservation(createRequest(given), where, dependencies, {}).take(routesOf(given));
  const [{ holdMs, webhooks }] = spec.host.claims[0].attempts;
  expect({ holdMs, webhooks }).toEqual(told);
});
