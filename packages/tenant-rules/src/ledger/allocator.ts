import { type AdmissionRequest, andThen } from "@pratique/core";
import { type Allocator, forbidsCollisions, viewAllocator } from "../admission/allocator.js";
import { INGRESSES_BY_ROUTE } from "../admission/collisions.js";
import { type TenantNamespace, tenantNamespaceOf } from "../admission/tenant-namespace.js";
import { inTurn } from "../in-turn.js";
import { usageDeltasOf } from "../quota/usage-delta.js";
import { type Route, routeKeysOf, routesOf } from "../routes.js";
import { type HostDependencies, HostReservation } from "./host-reservation.js";
import type { QuotaRequest } from "./quota-ledger.js";
import { type Demand, previewQuota, type QuotaDependencies, QuotaReservation } from "./quota-reservation.js";

/** Goes by ledgers that all replicas share. `isCounted` is false for the namespaces that the controllers leave alone. */
export function ledgerAllocator(
  dependencies: HostDependencies & QuotaDependencies,
  isCounted: (namespace: string) => boolean,
): Allocator {
  const quotasOf = (request: AdmissionRequest, tenantNamespace: TenantNamespace): QuotaRequest[] => {
    const namespace = tenantNamespace.namespace.metadata?.name ?? "";
    const name = request.object?.metadata?.name ?? request.name ?? "";
    const deltas = isCounted(namespace) ? usageDeltasOf(request, tenantNamespace, dependencies.clock) : [];
    return deltas.map((delta) => ({ ...delta, tenant: tenantNamespace.tenant, namespace, name }));
  };
  return {
    ...viewAllocator(dependencies.clock, [INGRESSES_BY_ROUTE]),
    checkQuota(request, tenantNamespace, report, isDenied) {
      // The reservation is the check of quota. Where none will be made, a look at the ledger completes the answer.
      if (!request.dryRun && !isDenied) return;
      return inTurn(quotasOf(request, tenantNamespace), (wanted) => previewQuota(wanted, dependencies.ledgers, report));
    },
    reserveHosts(request, tenantNamespace, context) {
      const routes = forbidsCollisions(tenantNamespace) ? addedRoutes(request) : [];
      if (routes.length === 0) return undefined;
      return new HostReservation(request, tenantNamespace, dependencies, context).take(routes);
    },
    reserveQuota(request, tenantNamespace, context) {
      const quotas = quotasOf(request, tenantNamespace);
      if (quotas.length === 0) return undefined;
      const { namespace, tenant, directory, cluster } = tenantNamespace;
      const current: Demand["current"] = () =>
        andThen(tenantNamespaceOf(namespace.metadata?.name ?? "", request.userInfo, directory, cluster), (now) =>
          now?.tenant.name === tenant.name && !now.tenant.fault ? quotasOf(request, now) : undefined,
        );
      const demand = { request, namespaceLabels: namespace.metadata?.labels, quotas, current };
      return new QuotaReservation(demand, dependencies, context).take();
    },
  };
}

function addedRoutes({ object, oldObject }: AdmissionRequest): Route[] {
  const had = new Set(routesOf(oldObject).flatMap(routeKeysOf));
  return routesOf(object).filter((route) => routeKeysOf(route).some((key) => !had.has(key)));
}
