import { type AdmissionRequest, isKubernetesController } from "@pratique/core";

/** It creates Pods only to empty volumes whose reclaim policy is Recycle, from a template that is not the user's. */
const VOLUME_RECYCLER = "system:serviceaccount:kube-system:persistent-volume-binder";

/**
 * Whether the object is one that Kubernetes keeps for itself: a mirror Pod, a volume's recycler, or a default role or
 * binding. To refuse it would protect nothing. Anyone can copy its marks, so they count only with the right caller, or
 * in a scan.
 */
export function isKubernetesOwn(request: AdmissionRequest): boolean {
  const { kind, object, userInfo, dryRun } = request;
  const { annotations, labels, resourceVersion } = object?.metadata ?? {};
  // A scan judges a stored object as a dry run of its creation, which can store nothing.
  const isScan = dryRun === true && request.operation === "CREATE" && resourceVersion !== undefined;

  if (kind.kind === "Pod") {
    if (userInfo.username === VOLUME_RECYCLER) return true;
    const isMirror = annotations?.["kubernetes.io/config.mirror"] !== undefined;
    return isMirror && (isScan || userInfo.groups?.includes("system:nodes") === true);
  }
  if (kind.group !== "rbac.authorization.k8s.io") return false;
  // The aggregation controller copies rules that were judged in the roles that they come from.
  return isKubernetesController(userInfo) || (isScan && labels?.["kubernetes.io/bootstrapping"] === "rbac-defaults");
}
