import { isDnsSubdomain, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { ipAddress } from "../addresses.js";
import { between, dnsLabel, dnsSubdomain, format, MAX_INT32, qualifiedName } from "../formats.js";
import { annotations, labels } from "../metadata.js";
import {
  all,
  each,
  eachKey,
  exactlyOne,
  fields,
  forbidden,
  maxItems,
  must,
  oneOf,
  onParent,
  quote,
  required,
  type Rule,
  uniqueBy,
  uniqueNames,
} from "../rules.js";
import { currentNodeLabel } from "../selectors.js";
import { checkPodAnnotations } from "./annotations.js";
import { container, eachContainer, initContainer, type PodSpec, uniqueContainerNames } from "./containers.js";
import { hostAccess } from "./host.js";
import { podPorts } from "./ports.js";
import { sleepsWithin } from "./probes.js";
import { amounts, containersWithinPod, hugePagesBesideCompute, podResources } from "./resources.js";
import { affinity, toleration, topologySpreadConstraints } from "./scheduling.js";
import { podSecurityContext } from "./security-context.js";
import { mountedVolumesExist, volumes } from "./volumes.js";

export type PodTemplate = Sparse<k8s.PodTemplateSpec>;

function warnOfRepeated<Field extends string>(field: Field): Rule<readonly Partial<Record<Field, string>>[]> {
  return (items, at) => {
    const seen = new Set<string>();
    items.forEach(({ [field]: key = "" }, i) => {
      if (seen.has(key))
        at.item(i)
          .child(field)
          .warn(`${quote(key)} is listed earlier too: remove one`);
      seen.add(key);
    });
  };
}

const searchDomain = format(
  (text) =>
    text === "." ||
    isDnsSubdomain(
      text
        .replace(/\.$/, "")
        .replace(/(?<=^|\.)_(?=[a-z0-9])/g, "a")
        .replaceAll("_", "-"),
    ),
  "a domain name in lowercase",
);

const dnsConfig = fields<k8s.PodDNSConfig>({
  nameservers: all(maxItems(3), each(ipAddress)),
  searches: all(
    maxItems(32),
    each(searchDomain),
    must((domains) => domains.join(" ").length <= 2048, "must be at most 2048 characters in all"),
  ),
  options: each(must(({ name }) => name, "needs a name")),
});

const dnsWithoutCluster: Rule<PodSpec> = ({ dnsPolicy, dnsConfig }, at) => {
  if (dnsPolicy === "None" && !dnsConfig?.nameservers)
    at.child(dnsConfig ? "dnsConfig.nameservers" : "dnsConfig").error("must give a nameserver when dnsPolicy is None");
};

const containersAgreeWithPod: Rule<PodSpec> = (spec, at) => {
  const claims = new Set(spec.resourceClaims?.map(({ name }) => name));
  eachContainer(({ lifecycle, resources, resizePolicy }, place) => {
    if (lifecycle) sleepsWithin(spec.terminationGracePeriodSeconds ?? 0)(lifecycle, place.child("lifecycle"));
    resources?.claims?.forEach(({ name }, i) => {
      if (name && !claims.has(name))
        place
          .child("resources.claims")
          .item(i)
          .error(`add ${quote(name)} to the Pod's resourceClaims`);
    });
    if (spec.restartPolicy === "Never" && resizePolicy?.some(({ restartPolicy }) => restartPolicy !== "NotRequired"))
      place.child("resizePolicy").error("must be NotRequired when the Pod's restartPolicy is Never");
  })(spec, at);
};

export const podSpec = fields<k8s.PodSpec>(
  {
    containers: required(each(container), "is required: give at least one container"),
    initContainers: each(initContainer),
    volumes,
    restartPolicy: oneOf("Always", "OnFailure", "Never"),
    activeDeadlineSeconds: between(1, MAX_INT32),
    terminationGracePeriodSeconds(seconds, at) {
      if (seconds < 0) at.warn("is negative, and is taken as 1");
    },
    dnsPolicy: oneOf("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"),
    dnsConfig,
    hostname: dnsLabel,
    subdomain: dnsLabel,
    hostAliases: all(
      each(fields<k8s.HostAlias>({ ip: required(ipAddress), hostnames: each(dnsSubdomain) })),
      warnOfRepeated("ip"),
    ),
    serviceAccountName: dnsSubdomain,
    imagePullSecrets: all(
      each(({ name }: k8s.LocalObjectReference, at) => {
        if (!name) at.child("name").warn("is empty, so it names no Secret");
      }),
      warnOfRepeated("name"),
    ),
    securityContext: podSecurityContext,
    nodeName: dnsSubdomain,
    nodeSelector: all(labels, eachKey(currentNodeLabel)),
    affinity,
    tolerations: each(toleration),
    topologySpreadConstraints,
    schedulingGates: all(
      each(fields<k8s.PodSchedulingGate>({ name: onParent(qualifiedName) })),
      uniqueBy(({ name }) => name),
    ),
    readinessGates: each(fields<k8s.PodReadinessGate>({ conditionType: qualifiedName })),
    priorityClassName: dnsSubdomain,
    preemptionPolicy: oneOf("PreemptLowerPriority", "Never"),
    runtimeClassName: dnsSubdomain,
    overhead(limits, at) {
      amounts(limits, at.child("limits"));
      hugePagesBesideCompute({ limits }, at);
    },
    resources: podResources,
    resourceClaims: all(
      each(
        fields<k8s.PodResourceClaim>(
          { name: required(dnsLabel), resourceClaimName: dnsSubdomain, resourceClaimTemplateName: dnsSubdomain },
          exactlyOne(["resourceClaimName", "resourceClaimTemplateName"]),
        ),
      ),
      uniqueNames,
    ),
  },
  uniqueContainerNames,
  podPorts,
  mountedVolumesExist,
  containersAgreeWithPod,
  containersWithinPod,
  dnsWithoutCluster,
  hostAccess,
);

const noEphemeralContainers = forbidden("cannot be in a manifest: add one to a running Pod with kubectl debug");

export const newPodSpec = fields<k8s.PodSpec>({ ephemeralContainers: noEphemeralContainers });

/** The API server leaves `metadata` out of the paths of a template's labels and annotations. */
export const podTemplate: Rule<PodTemplate> = ({ metadata = {}, spec = {} }, at) => {
  const specAt = at.child("spec");
  if (metadata.labels) labels(metadata.labels, at.child("labels"));
  if (metadata.annotations) {
    annotations(metadata.annotations, at.child("annotations"));
    checkPodAnnotations(metadata.annotations, spec, at.child("annotations"), specAt);
  }
  podSpec(spec, specAt);
  newPodSpec(spec, specAt);
};
