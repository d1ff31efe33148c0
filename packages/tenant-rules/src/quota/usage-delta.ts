import {
  addTo,
  type AdmissionRequest,
  type Amounts,
  andThen,
  type Clock,
  increaseOf,
  type KubeObject,
  type MaybePromise,
  MemoryCluster,
  qualifiedResource,
  type Quantity,
} from "@pratique/core";
import type { TenantNamespace } from "../admission/tenant-namespace.js";
import { inTurn } from "../in-turn.js";
import type { Quota } from "./quota.js";

/** What one request asks of one quota. */
export interface UsageDelta {
  quota: Quota;
  resource: string;
  before: Amounts;
  after: Amounts;
  increase: Amounts;
}

/** The resources whose usage an UPDATE can change, and by which subresources. */
const GROWING = new Map([
  ["pods", ["", "resize", "status"]],
  ["persistentvolumeclaims", ["", "status"]],
  ["services", [""]],
]);

/** The quotas of which the request uses more than was used before. */
export function usageDeltasOf(
  request: AdmissionRequest,
  { tenant, namespace }: TenantNamespace,
  clock: Clock,
): UsageDelta[] {
  if (tenant.spec.quotas.length === 0) return [];
  const now = clock.now();
  const resource = qualifiedResource(request.resource);
  const subresource = request.subResource ?? "";
  const isUpdate = request.operation === "UPDATE";
  if (isUpdate ? !GROWING.get(resource)?.includes(subresource) : subresource !== "") return [];
  return tenant.spec.quotasFor(resource, namespace.metadata?.labels).flatMap((quota) => {
    const before = quota.usageOf(resource, isUpdate ? request.oldObject : undefined, now);
    const after = quota.usageOf(resource, request.object, now);
    const increase = increaseOf(before, after);
    return increase.size === 0 ? [] : [{ quota, resource, before, after, increase }];
  });
}

/** What the objects in the view use. Each name is counted by one kind, so those of the request's kind are enough. */
export function usedInView(
  { quota, resource }: UsageDelta,
  { kind }: AdmissionRequest,
  { tenant, directory, cluster: view }: TenantNamespace,
  now: number,
): MaybePromise<Amounts> {
  const cluster = view.admitted ?? view;
  if (cluster instanceof MemoryCluster) {
    const counts = (namespace: KubeObject): boolean =>
      directory.tenantNameOf(namespace) === tenant.name && quota.selects(namespace.metadata?.labels);
    return quota.counterOf(resource, { cluster, kind, counts }).usedAt(now);
  }
  const used = new Map<string, Quantity>();
  const counted = andThen(cluster.lookup(directory.namespacesByTenant, tenant.name), (namespaces) =>
    inTurn(namespaces, ({ metadata }) => {
      if (!quota.selects(metadata?.labels)) return;
      return andThen(cluster.list(kind, metadata?.name), (objects) => {
        addTo(used, quota.usageIn(metadata?.name ?? "", resource, objects, now));
      });
    }),
  );
  return andThen(counted, () => used);
}
