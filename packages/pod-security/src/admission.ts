import {
  type AdmissionRequest,
  andThen,
  type ClusterView,
  type Finding,
  isNamespaceKind,
  jsonEqual,
  type k8s,
  type KubeObject,
  type Labels,
  type MaybePromise,
  NAMESPACE_KIND,
  POD_KIND,
  podTemplateOf,
  workloadOf,
} from "@pratique/core";
import { containersOf } from "./containers.js";
import { invalidLabels, profilesOf } from "./namespace-labels.js";
import { LEVELS, nameOf, type Profile } from "./profile.js";
import { checkPod } from "./standards.js";

type Cluster = Pick<ClusterView, "get" | "list">;

/** A warning about the Pods that exist names this many. */
const PODS_NAMED = 5;

/**
 * What the API server's PodSecurity plugin says to a request, with its default configuration. It takes any request, and
 * waits only if the cluster does. A Namespace that the cluster does not have asks for nothing.
 */
export function admitPodSecurity(request: AdmissionRequest, cluster: Cluster): MaybePromise<Finding[]> {
  const { kind, object, oldObject, subResource, namespace } = request;
  if (!object) return [];
  if (isNamespaceKind(kind)) return subResource ? [] : admitNamespace(object, oldObject, cluster);

  const path = workloadOf(kind)?.templatePath;
  const pod = path && podTemplateOf(object, kind);
  if (!pod || namespace === undefined) return [];
  const isPod = path.length === 0;
  if (isPod ? subResource === "status" || (oldObject && !runsNewImage(pod, oldObject)) : subResource) return [];
  return andThen(cluster.get(NAMESPACE_KIND, namespace), (found) => admitPod(pod, path, found?.metadata?.labels));
}

/** Other updates of a Pod pass, so that one which is older than its Namespace's labels can be managed and deleted. */
function runsNewImage(pod: k8s.PodTemplateSpec, stored: k8s.PodTemplateSpec): boolean {
  const imagesOf = (one: k8s.PodTemplateSpec): unknown[] =>
    containersOf(one).map(({ container, list }) => [list, container.image ?? ""]);
  return !jsonEqual(imagesOf(pod), imagesOf(stored));
}

/** Only a Pod is ever denied. A workload, whose template is at `path`, is warned about and audited. */
function admitPod(pod: k8s.PodTemplateSpec, path: readonly string[], labels: Labels | undefined): Finding[] {
  const { enforce, warn, audit } = profilesOf(labels);
  const judge = (action: Finding["action"], profile: Profile): Finding[] =>
    checkPod(pod, profile).map(({ field, message }) => ({
      action,
      field: [...path, field].join("."),
      message: `breaks Pod Security "${nameOf(profile)}": ${message}`,
    }));
  const denials = path.length === 0 ? judge("deny", enforce) : [];
  return [...(denials.length > 0 ? denials : judge("warn", warn)), ...judge("audit", audit)];
}

function admitNamespace(
  { metadata }: KubeObject,
  stored: KubeObject | null | undefined,
  cluster: Cluster,
): MaybePromise<Finding[]> {
  const invalid = invalidLabels(metadata?.labels);
  if (invalid.length > 0 && !jsonEqual(invalid, invalidLabels(stored?.metadata?.labels))) {
    return invalid.map((violation) => ({ action: "deny", code: 422, ...violation }));
  }
  const { enforce } = profilesOf(metadata?.labels);
  if (!stored || !mayBeStricter(enforce, profilesOf(stored.metadata?.labels).enforce)) return [];
  return andThen(cluster.list(POD_KIND, metadata?.name), (pods) => warnOfPods(pods, enforce));
}

function mayBeStricter(next: Profile, previous: Profile): boolean {
  if (next.level === "privileged") return false;
  return next.version !== previous.version || LEVELS.indexOf(next.level) > LEVELS.indexOf(previous.level);
}

function warnOfPods(pods: readonly KubeObject[], profile: Profile): Finding[] {
  const names = pods.filter((pod) => checkPod(pod, profile).length > 0).map(({ metadata }) => metadata?.name);
  if (names.length === 0) return [];
  const others = names.length > PODS_NAMED ? ` and ${names.length - PODS_NAMED} more` : "";
  return [
    {
      action: "warn",
      field: "metadata.labels[pod-security.kubernetes.io/enforce]",
      message:
        `Pods in this namespace break Pod Security "${nameOf(profile)}". They keep running, but could not be ` +
        `created again: ${names.sort().slice(0, PODS_NAMED).join(", ")}${others}`,
    },
  ];
}
