import { apiVersionOf, builtInResources, didYouMean, type GroupVersionKind } from "@pratique/core";
import { listed } from "./rules.js";

/** Alpha and beta kinds that a cluster can turn on. Those of resource.k8s.io are all taken as such. */
const OPTIONAL_KINDS = new Set([
  ...["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "ClusterTrustBundle", "PodCertificateRequest"],
  ...["LeaseCandidate", "IPAddress", "ServiceCIDR", "VolumeAttributesClass"],
]);

/**
 * Why no cluster serves a kind that is not built in. Undefined if a CRD or an option could provide it: a CRD's group
 * has a dot in it, and is none of Kubernetes' own.
 */
export function whyUnserved({ group, version, kind }: GroupVersionKind): string | undefined {
  if (group.includes(".") && !builtInResources.some((resource) => resource.group === group)) return undefined;
  if (/alpha|beta/.test(version) && (OPTIONAL_KINDS.has(kind) || group === "resource.k8s.io")) return undefined;
  const start = `Kubernetes does not serve ${kind} in ${apiVersionOf({ group, version })}`;
  const versions = builtInResources.filter((resource) => resource.kind === kind).map(apiVersionOf);
  if (versions.length > 0) return `${start}: use ${listed(versions)}`;
  if (kind === "PodSecurityPolicy") return `${start}: use Pod Security's labels on the Namespace`;
  const kinds = builtInResources.map((resource) => resource.kind);
  return start + didYouMean(kind, kinds);
}
