import type { k8s } from "../built-in-kinds.generated.js";
import type { KubeObject } from "../objects.js";
import { qosClassOf } from "../pod-resources.js";

type ScopeRequirement = k8s.ScopedResourceSelectorRequirement;

/** Only Pods and PersistentVolumeClaims are in any scope. */
export function isInScope(requirement: ScopeRequirement, resource: string, object: KubeObject): boolean {
  if (requirement.scopeName !== "VolumeAttributesClass")
    return resource === "pods" && podIsInScope(requirement, object);
  if (resource !== "persistentvolumeclaims") return false;
  const { spec, status } = object as k8s.PersistentVolumeClaim;
  const classes = [
    spec?.volumeAttributesClassName,
    status?.currentVolumeAttributesClassName,
    status?.modifyVolumeStatus?.targetVolumeAttributesClassName,
  ].filter(Boolean);
  return classes.length === 0 ? meets(requirement, undefined) : classes.some((name) => meets(requirement, name));
}

function podIsInScope(requirement: ScopeRequirement, pod: k8s.Pod): boolean {
  switch (requirement.scopeName) {
    case "Terminating":
      return pod.spec?.activeDeadlineSeconds != null;
    case "NotTerminating":
      return pod.spec?.activeDeadlineSeconds == null;
    case "BestEffort":
      return qosClassOf(pod) === "BestEffort";
    case "NotBestEffort":
      return qosClassOf(pod) !== "BestEffort";
    case "CrossNamespacePodAffinity":
      return reachesOtherNamespaces(pod.spec?.affinity);
    default:
      return meets(requirement, pod.spec?.priorityClassName);
  }
}

function meets({ operator, values = [] }: ScopeRequirement, className: string | undefined): boolean {
  if (operator === "Exists" || operator === "DoesNotExist") return Boolean(className) === (operator === "Exists");
  return (Boolean(className) && values.includes(className ?? "")) === (operator === "In");
}

function reachesOtherNamespaces(affinity: k8s.Affinity | undefined): boolean {
  return [affinity?.podAffinity, affinity?.podAntiAffinity]
    .flatMap((terms) => [
      ...(terms?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
      ...(terms?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
    ])
    .some(({ namespaces, namespaceSelector }) => Boolean(namespaces?.length) || namespaceSelector != null);
}
