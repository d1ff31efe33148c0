import {
  type AdmissionRequest,
  andThen,
  type Clock,
  type ClusterIndex,
  type Context,
  type MaybePromise,
  type Reservation,
} from "@pratique/core";
import { inTurn } from "../in-turn.js";
import { usageDeltasOf, usedInView } from "../quota/usage-delta.js";
import type { Report } from "../report.js";
import { RouteConflicts } from "./collisions.js";
import type { TenantNamespace } from "./tenant-namespace.js";

type Reserve = (
  request: AdmissionRequest,
  tenantNamespace: TenantNamespace,
  context: Context,
) => MaybePromise<Reservation | undefined>;

/**
 * Knows what other objects have taken: the hosts and paths of Ingresses, and quota. A check denies what is known not
 * to fit, and a reservation holds the request's place against others that are under way.
 */
export interface Allocator {
  checkHosts(request: AdmissionRequest, tenantNamespace: TenantNamespace, report: Report): MaybePromise<void>;
  /** `isDenied`: no reservation will follow. */
  checkQuota(
    request: AdmissionRequest,
    tenantNamespace: TenantNamespace,
    report: Report,
    isDenied: boolean,
  ): MaybePromise<void>;
  reserveHosts: Reserve;
  reserveQuota: Reserve;
}

export function forbidsCollisions({ tenant }: TenantNamespace): boolean {
  return tenant.spec.ingress.collisionScope !== "Disabled";
}

/** Goes by the objects in the view alone, which is right where requests come one at a time, or nothing is enforced. */
export function viewAllocator(clock: Clock, ingresses: readonly ClusterIndex[]): Allocator {
  return {
    checkHosts: (request, tenantNamespace, report) =>
      forbidsCollisions(tenantNamespace)
        ? new RouteConflicts(request, tenantNamespace, report).findIn(ingresses)
        : undefined,
    checkQuota: (request, tenantNamespace, report) =>
      inTurn(usageDeltasOf(request, tenantNamespace, clock), (delta) =>
        andThen(usedInView(delta, request, tenantNamespace, clock.now()), (used) => {
          delta.quota.admit(delta.increase, used, report);
        }),
      ),
    reserveHosts: () => undefined,
    reserveQuota: () => undefined,
  };
}
