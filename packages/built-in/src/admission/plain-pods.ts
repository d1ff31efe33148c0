import { type AdmissionRequest, type k8s, podTemplateOf } from "@pratique/core";
import { selectingTermsOf } from "../server-fields/pod.js";
import type { ClusterReader } from "./cluster-reader.js";
import { asksForPodSecurity } from "./plugins.js";
import { restrictsSecrets } from "./service-account.js";

/** Their templates are validated as fully as a Pod, and their controllers add nothing that can be invalid. */
const PLAIN_KINDS = new Set(["Deployment", "ReplicaSet", "ReplicationController"]);

/** The fields that no plugin can refuse, and that are validated alike in a template and in a Pod. Others may differ. */
const PLAIN_FIELDS: ReadonlySet<string> = new Set<keyof k8s.PodSpec>([
  "affinity",
  "automountServiceAccountToken",
  "containers",
  "dnsConfig",
  "dnsPolicy",
  "enableServiceLinks",
  "imagePullSecrets",
  "initContainers",
  "nodeSelector",
  "restartPolicy",
  "schedulerName",
  "securityContext",
  "serviceAccount",
  "serviceAccountName",
  "terminationGracePeriodSeconds",
  "tolerations",
  "topologySpreadConstraints",
  "volumes",
]);

/**
 * Whether the API server might refuse the Pods of a workload that it has accepted. For most it cannot, and making
 * those Pods would double the time that a large repository takes.
 */
export async function mayObjectToPods(request: AdmissionRequest, cluster: ClusterReader): Promise<boolean> {
  const { kind, object, namespace } = request;
  const { metadata, spec } = (object && podTemplateOf(object, kind)) ?? {};
  if (!spec || !PLAIN_KINDS.has(kind.kind) || metadata?.finalizers) return true;
  for (const field in spec) if (!PLAIN_FIELDS.has(field)) return true;
  for (const key in metadata?.annotations) if (key.includes("kubernetes.io/")) return true;
  if (selectingTermsOf(spec).some(({ matchLabelKeys }) => matchLabelKeys)) return true;
  const hasOddImage = ({ image = "" }: k8s.Container): boolean => image !== image.trim();
  if (spec.containers.some(hasOddImage) || spec.initContainers?.some(hasOddImage)) return true;

  if ((await cluster.list("LimitRange", namespace)).length > 0) return true;
  if ((await cluster.list("ResourceQuota", namespace)).length > 0) return true;
  if (await asksForPodSecurity(request, cluster)) return true;
  const account = await cluster.get("ServiceAccount", spec.serviceAccountName ?? "default", namespace);
  return account
    ? restrictsSecrets(account)
    : Boolean(spec.serviceAccountName) && cluster.options.knowsAll("ServiceAccount");
}
