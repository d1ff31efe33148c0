import type { k8s } from "../built-in-kinds.generated.js";
import { getOwn } from "../json.js";
import type { KubeObject } from "../objects.js";
import { amountOf, peakAmountOf, type Side } from "../pod-resources.js";
import { isPodLevelResource } from "../pods.js";
import { Quantity } from "../quantity.js";

/** How much of one name in `hard` an object uses at the time `now`. */
type Measure<T> = (object: T, now: number) => Quantity | undefined;

/** Each name is counted by the objects of one resource, which is written `pods` or `deployments.apps`. */
export interface Meter {
  resource: string;
  measure: Measure<KubeObject>;
}

const ONE = Quantity.fromInteger(1);
const CLAIMS = "persistentvolumeclaims";
const COUNTED_BY_OWN_NAME = ["configmaps", "secrets", "replicationcontrollers", "resourcequotas", "services", CLAIMS];
const STORAGE_CLASS_NAME = /^(.+)\.storageclass\.storage\.k8s\.io\/(persistentvolumeclaims|requests\.storage)$/;

export function qualifiedResource({ group, resource }: { group: string; resource: string }): string {
  return group === "" ? resource : `${resource}.${group}`;
}

/** Undefined for a name that nothing counts toward. */
export function meterFor(name: string): Meter | undefined {
  if (name.startsWith("count/")) return meter(name.slice("count/".length), () => ONE);
  if (COUNTED_BY_OWN_NAME.includes(name)) return meter(name, () => ONE);
  if (name === "services.nodeports") return meter("services", nodePortsOf);
  if (name === "services.loadbalancers") {
    return meter<k8s.Service>("services", ({ spec }) => (spec?.type === "LoadBalancer" ? ONE : undefined));
  }
  if (name === "requests.storage") return meter(CLAIMS, storageOf);
  const [, storageClass, what] = STORAGE_CLASS_NAME.exec(name) ?? [];
  if (storageClass !== undefined) {
    return meter<k8s.PersistentVolumeClaim>(CLAIMS, (claim) => {
      if (storageClassOf(claim) !== storageClass) return undefined;
      return what === CLAIMS ? ONE : storageOf(claim);
    });
  }
  const measure = name === "pods" ? () => ONE : computeMeasure(name);
  return measure && meter<k8s.Pod>("pods", (pod, now) => (hasEnded(pod, now) ? undefined : measure(pod)));
}

function meter<T>(resource: string, measure: Measure<T>): Meter {
  return { resource, measure: measure as Measure<KubeObject> };
}

/** The side and resource of a container that a name in `hard` is about. */
export function computeResourceOf(name: string): { side: Side; resource: string } | undefined {
  const [, prefix, resource = ""] = /^(?:(requests|limits)\.)?(.*)$/s.exec(name) ?? [];
  const side = prefix === "limits" ? "limits" : "requests";
  const isExtended = resource.includes("/") && !resource.includes("kubernetes.io/");
  const isCounted =
    ["cpu", "memory", "ephemeral-storage"].includes(resource) ||
    (resource.startsWith("hugepages-") && side === "requests") ||
    (isExtended && prefix === "requests");
  return isCounted ? { side, resource } : undefined;
}

function computeMeasure(name: string): ((pod: k8s.Pod) => Quantity | undefined) | undefined {
  const compute = computeResourceOf(name);
  if (!compute) return undefined;
  const { side, resource } = compute;
  return ({ spec }) => {
    if (!spec) return undefined;
    const podLevel = isPodLevelResource(resource) ? amountOf(spec.resources, side, resource) : undefined;
    const amount = podLevel ?? peakAmountOf(spec, side, resource);
    const overhead = getOwn(spec.overhead, resource);
    // No limit is no bound at all, which an overhead does not change.
    if (overhead == null || (side === "limits" && !amount?.sign)) return amount;
    return (amount ?? Quantity.ZERO).add(Quantity.parse(overhead));
  };
}

/** When a Pod that is being deleted stops counting, though it may still be stored. */
export function graceEndOf({ metadata }: KubeObject): number | undefined {
  const { deletionTimestamp, deletionGracePeriodSeconds: grace } = metadata ?? {};
  return deletionTimestamp && grace != null ? Date.parse(deletionTimestamp) + grace * 1000 : undefined;
}

function hasEnded(pod: k8s.Pod, now: number): boolean {
  const phase = pod.status?.phase;
  return phase === "Succeeded" || phase === "Failed" || now > (graceEndOf(pod) ?? Infinity);
}

function nodePortsOf({ spec }: k8s.Service): Quantity | undefined {
  if (spec?.type !== "NodePort" && spec?.type !== "LoadBalancer") return undefined;
  const allocates = spec.type === "NodePort" || spec.allocateLoadBalancerNodePorts !== false;
  return Quantity.fromInteger((spec.ports ?? []).filter(({ nodePort }) => allocates || nodePort).length);
}

function storageOf({ spec, status }: k8s.PersistentVolumeClaim): Quantity {
  const requested = Quantity.parse(spec?.resources?.requests?.storage ?? 0);
  const allocated = Quantity.parse(status?.allocatedResources?.storage ?? 0);
  return allocated.compare(requested) > 0 ? allocated : requested;
}

function storageClassOf({ metadata, spec }: k8s.PersistentVolumeClaim): string | undefined {
  return metadata?.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec?.storageClassName;
}
