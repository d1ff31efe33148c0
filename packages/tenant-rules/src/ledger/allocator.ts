import { type AdmissionRequest } from "@pratique/core";
import { type Allocator, forbidsCollisions, viewAllocator } from "../admission/allocator.js";
import { INGRESSES_BY_ROUTE } from "../admission/collisions.js";
import type { TenantNamespace } from "../admission/tenant-namespace.js";
import { inTurn } from "../in-turn.js";
import { usageDeltasOf } from "../quota/usage-delta.js";
import { type Route, routeKeysOf, routesOf } from "../routes.js";
import { attemptOf } from "./attempt.js";
import { claimQuota, quotaLedgerName, type QuotaRequest, whyUnready } from "./quota-ledger.js";
import { LedgerReservation, type ReservationDependencies } from "./reservation.js";

/** Goes by ledgers that all replicas share. `isCounted` is false for the namespaces that the controllers leave alone. */
export function ledgerAllocator(
  dependencies: ReservationDependencies,
  isCounted: (namespace: string) => boolean,
): Allocator {
  const quotasOf = (request: AdmissionRequest, tenantNamespace: TenantNamespace): QuotaRequest[] => {
    const namespace = tenantNamespace.namespace.metadata?.name ?? "";
    const name = request.object?.metadata?.name ?? request.name ?? "";
    const deltas = isCounted(namespace) ? usageDeltasOf(request, tenantNamespace, dependencies.clock) : [];
    return deltas.map((delta) => ({ ...delta, namespace, name }));
  };
  return {
    ...viewAllocator(dependencies.clock, [INGRESSES_BY_ROUTE]),
    checkQuota(request, tenantNamespace, report, isDenied) {
      // The reservation is the check of quota. Where none will be made, a look at the ledger completes the answer.
      if (!request.dryRun && !isDenied) return;
      return inTurn(quotasOf(request, tenantNamespace), async (wanted) => {
        const name = quotaLedgerName(tenantNamespace.tenant.name, wanted.quota.name);
        const { quota: ledger } = await dependencies.ledgers.read(name);
        if (ledger && whyUnready(ledger, wanted) === undefined) claimQuota(ledger, wanted, attemptOf(request), report);
      });
    },
    reserveHosts(request, tenantNamespace, context) {
      const routes = forbidsCollisions(tenantNamespace) ? addedRoutes(request) : [];
      if (routes.length === 0) return undefined;
      return new LedgerReservation(request, tenantNamespace, dependencies, context).take(routes, []);
    },
    reserveQuota(request, tenantNamespace, context) {
      const quotas = quotasOf(request, tenantNamespace);
      if (quotas.length === 0) return undefined;
      return new LedgerReservation(request, tenantNamespace, dependencies, context).take([], quotas);
    },
  };
}

function addedRoutes({ object, oldObject }: AdmissionRequest): Route[] {
  const had = new Set(routesOf(oldObject).flatMap(routeKeysOf));
  return routesOf(object).filter((route) => routeKeysOf(route).some((key) => !had.has(key)));
}
