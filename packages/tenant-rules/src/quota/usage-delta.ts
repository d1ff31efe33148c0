import {
  addTo,
  type AdmissionRequest,
  type Amounts,
  andThen,
  type Clock,
  type ClusterView,
  type GroupVersionKind,
  increaseOf,
  type KubeObject,
  type MaybePromise,
  MemoryCluster,
  qualifiedResource,
  type Quantity,
  subtractFrom,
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

interface Sum {
  /** What a terminating Pod uses depends on the time. */
  at: number;
  used: MaybePromise<Amounts>;
}

/** By quota, snapshot and resource. */
const snapshotSums = new WeakMap<Quota, WeakMap<object, Map<string, Sum>>>();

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
  delta: UsageDelta,
  { kind }: AdmissionRequest,
  tenantNamespace: TenantNamespace,
  now: number,
): MaybePromise<Amounts> {
  const [{ quota, resource }, { tenant, directory, namespace, cluster: view }] = [delta, tenantNamespace];
  const cluster = view.admitted ?? view;
  if (cluster instanceof MemoryCluster) {
    const counts = (namespace: KubeObject): boolean =>
      directory.tenantNameOf(namespace) === tenant.name && quota.selects(namespace.metadata?.labels);
    return quota.counterOf(resource, { cluster, kind, counts }).usedAt(now);
  }
  const { snapshot } = cluster;
  if (!snapshot) return sumIn(cluster, delta, kind, tenantNamespace, now);

  const sums = snapshotSums.get(quota) ?? new WeakMap<object, Map<string, Sum>>();
  const byResource = sums.get(snapshot) ?? new Map<string, Sum>();
  const sum = byResource.get(resource) ?? { at: now, used: sumIn(snapshot.whole, delta, kind, tenantNamespace, now) };
  snapshotSums.set(quota, sums.set(snapshot, byResource.set(resource, sum)));
  return andThen(sum.used, (whole) =>
    andThen(snapshot.leftOut(kind, namespace.metadata?.name ?? ""), (objects) => {
      const used = new Map(whole);
      for (const object of objects) subtractFrom(used, quota.storedUsageOf(resource, object, sum.at));
      return used;
    }),
  );
}

function sumIn(
  cluster: Pick<ClusterView, "list" | "lookup">,
  { quota, resource }: UsageDelta,
  kind: GroupVersionKind,
  { tenant, directory }: TenantNamespace,
  now: number,
): MaybePromise<Amounts> {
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
