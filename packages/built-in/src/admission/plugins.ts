import {
  type AdmissionRequest,
  isNamespaceKind,
  type k8s,
  type KubeObject,
  type Labels,
  qualifiedResource,
  workloadOf,
} from "@pratique/core";
import type { Findings } from "../findings.js";
import type { ClusterReader } from "./cluster-reader.js";
import { storageClassOf, withDefaultIngressClass, withDefaultStorageClass } from "./default-classes.js";
import { withDefaultTolerations } from "./default-tolerations.js";
import { checkClaimLimits } from "./limit-ranger.js";
import { checkNamespace } from "./namespace-lifecycle.js";
import { mutateNewPod, readPodContext, validateNewPod } from "./pod-plugins.js";
import { checkSoleDefault, withStoredPriority } from "./priority.js";
import { checkResize, PROTECTIONS, withFinalizer } from "./storage.js";

/** Returns the object with what the mutating plugins add. The request's own stays as it is. */
export async function runMutatingPlugins(
  request: AdmissionRequest,
  cluster: ClusterReader,
  findings: Findings,
): Promise<KubeObject> {
  const { kind, namespace, oldObject } = request;
  const resource = qualifiedResource(request.resource);
  const given = request.object ?? {};
  if (namespace && !isNamespaceKind(kind)) {
    checkNamespace(request, await cluster.get("Namespace", namespace), findings.denyAs("NamespaceLifecycle"));
  }
  if (oldObject) {
    return resource === "pods" ? { ...withDefaultTolerations(withStoredPriority(given, oldObject)) } : given;
  }

  const finalizer = PROTECTIONS.get(resource);
  const object = finalizer ? withFinalizer(given, finalizer) : given;
  switch (resource) {
    case "pods":
      return mutateNewPod(object, await readPodContext(object, cluster), findings);
    case "persistentvolumeclaims":
      return withDefaultStorageClass(object, await cluster.list("StorageClass"));
    case "ingresses.networking.k8s.io":
      return withDefaultIngressClass(object, await cluster.list("IngressClass"));
    default:
      return object;
  }
}

/** All but ResourceQuota, which comes after the policies. */
export async function runValidatingPlugins(
  request: AdmissionRequest,
  cluster: ClusterReader,
  findings: Findings,
): Promise<void> {
  const { namespace, oldObject } = request;
  const object = request.object ?? {};
  switch (qualifiedResource(request.resource)) {
    case "pods":
      if (!oldObject) validateNewPod(object, await readPodContext(object, cluster), findings);
      break;
    case "persistentvolumeclaims":
      if (!oldObject?.metadata?.deletionTimestamp) {
        checkClaimLimits(object, await cluster.list("LimitRange", namespace), findings.denyAs("LimitRanger"));
      }
      if (oldObject) {
        const storageClass = await readStorageClass(oldObject, cluster);
        checkResize(object, oldObject, storageClass, findings.denyAs("PersistentVolumeClaimResize"));
      }
      break;
    case "priorityclasses.scheduling.k8s.io":
      checkSoleDefault(
        object as unknown as k8s.PriorityClass,
        await cluster.list("PriorityClass"),
        findings.denyAs("Priority"),
      );
      break;
  }
  if (await asksForPodSecurity(request, cluster)) {
    const { admitPodSecurity } = await import("@pratique/pod-security");
    const { named, listed } = cluster.options;
    const view = { get: named.get.bind(named), list: listed.list.bind(listed) };
    findings.add("PodSecurity", await admitPodSecurity(request, view));
  }
}

async function readStorageClass(
  claim: k8s.PersistentVolumeClaim,
  cluster: ClusterReader,
): Promise<Pick<k8s.StorageClass, "allowVolumeExpansion"> | undefined> {
  const name = storageClassOf(claim);
  const found = name ? await cluster.get("StorageClass", name) : undefined;
  // A claim that names no class may have got a default one that was not given.
  return (
    found ??
    (name === "" || (await cluster.options.knowsAll("StorageClass")) ? undefined : { allowVolumeExpansion: true })
  );
}

export async function asksForPodSecurity(
  { kind, namespace, object }: AdmissionRequest,
  cluster: ClusterReader,
): Promise<boolean> {
  const asks = (labels: Labels = {}): boolean =>
    Object.keys(labels).some((key) => key.startsWith("pod-security.kubernetes.io/"));
  if (isNamespaceKind(kind)) return asks(object?.metadata?.labels);
  if (!namespace || !workloadOf(kind)) return false;
  return asks((await cluster.get("Namespace", namespace))?.metadata?.labels);
}
