import { getOwn, jsonEqual, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { cidr, ipAddress, parseAddress, routableAddress } from "./addresses.js";
import {
  between,
  dnsLabel,
  dnsSubdomain,
  portNumber,
  portNumberOrName,
  protocol,
  qualifiedName,
  rfc1035Label,
} from "./formats.js";
import { labels } from "./metadata.js";
import {
  all,
  each,
  type Family,
  fields,
  IMMUTABLE,
  maxItems,
  must,
  onCreate,
  oneOf,
  type Rule,
  unique,
  uniqueBy,
  uniqueNames,
  type UpdateRule,
  when,
  without,
} from "./rules.js";

type Service = Sparse<k8s.Service>;
type Spec = Sparse<k8s.ServiceSpec>;

const SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges";
const TOPOLOGY_HINTS = "service.kubernetes.io/topology-aware-hints";
const TOPOLOGY_MODE = "service.kubernetes.io/topology-mode";

const clusterIPsOf = ({ clusterIP, clusterIPs }: Spec): string[] => clusterIPs ?? (clusterIP ? [clusterIP] : []);
const isHeadless = (spec: Spec): boolean => (spec.clusterIP ?? spec.clusterIPs?.[0]) === "None";
const hasNodePorts = ({ type }: Spec): boolean => type === "NodePort" || type === "LoadBalancer";
const isExternal = (spec: Spec): boolean =>
  hasNodePorts(spec) || (spec.type === "ClusterIP" && Boolean(spec.externalIPs));
const hasHealthCheck = (spec: Spec): boolean => spec.type === "LoadBalancer" && spec.externalTrafficPolicy === "Local";

export const namedIfSeveral: Rule<readonly { name?: string }[]> = (ports, at) => {
  ports.forEach(({ name }, i) => {
    if (!name && ports.length > 1) at.item(i).child("name").error("is required when there are several ports");
  });
};

const ports = all(
  each(
    fields<k8s.ServicePort>({
      name: dnsLabel,
      port: portNumber,
      targetPort: portNumberOrName,
      nodePort: portNumber,
      protocol,
      appProtocol: qualifiedName,
    }),
  ),
  namedIfSeveral,
  uniqueNames,
  uniqueBy(({ port = 0, protocol = "" }) => `${port}/${protocol}`),
  uniqueBy(({ nodePort, protocol = "" }) => (nodePort ? `${nodePort}/${protocol}` : undefined), "nodePort"),
);

const clusterAddresses: Rule<Spec> = (spec, at) => {
  const addresses = clusterIPsOf(spec);
  const place = at.child("clusterIPs");
  if (spec.clusterIPs && !spec.clusterIP && !at.isUpdate) place.error("can be set only beside clusterIP");
  if (spec.clusterIPs && spec.clusterIP && spec.clusterIPs[0] !== spec.clusterIP && !at.isUpdate)
    place.error("must start with clusterIP");
  if (isHeadless(spec)) {
    if (addresses.length > 1) place.error("can hold nothing beside None");
    if (hasNodePorts(spec)) place.item(0).error(`cannot be None in a Service of type ${spec.type ?? ""}`);
    return;
  }
  maxItems(2)(addresses, place);
  const families = addresses.map((address, i) => {
    const family = parseAddress(address)?.family;
    if (!family) place.item(i).error('must be an IP address, or "None" for a headless Service');
    else if ((spec.ipFamilies?.[i] ?? `IPv${family}`) !== `IPv${family}`)
      place.item(i).error("is not of the family in ipFamilies");
    else ipAddress(address, place.item(i));
    return family;
  });
  if (families[0] && families[0] === families[1]) place.error("must be one IPv4 and one IPv6 address");
};

const singleStack: Rule<Spec> = ({ ipFamilyPolicy, ipFamilies, clusterIPs }, at) => {
  if (
    ipFamilyPolicy === "SingleStack" &&
    !at.isUpdate &&
    Math.max(ipFamilies?.length ?? 0, clusterIPs?.length ?? 0) > 1
  )
    at.child("ipFamilyPolicy").error("must be PreferDualStack or RequireDualStack for two families");
};

const externalName: Rule<Spec> = (spec, at) => {
  if (!spec.externalName) at.child("externalName").error("is required when type is ExternalName");
  else dnsSubdomain(spec.externalName.replace(/\.$/, ""), at.child("externalName"));
  if (clusterIPsOf(spec).length > 0) at.child("clusterIPs").error("cannot be set when type is ExternalName");
};

const ignoredFields: Rule<Spec> = (spec, at) => {
  const ignore = (field: string, where: string): void => at.child(field).warn(`has no effect ${where}`);
  if (isHeadless(spec)) {
    for (const field of ["loadBalancerIP", "externalIPs"] as const)
      if (spec[field]) ignore(field, "in a headless Service");
    if (spec.sessionAffinity === "ClientIP") ignore("sessionAffinity", "in a headless Service");
  }
  if (spec.type === "ExternalName" && spec.externalIPs) ignore("externalIPs", "when type is ExternalName");
  if (spec.type !== "ExternalName" && spec.externalName) ignore("externalName", "unless type is ExternalName");
};

const serviceSpec = fields<k8s.ServiceSpec>(
  {
    type: oneOf("ClusterIP", "NodePort", "LoadBalancer", "ExternalName"),
    ports,
    selector: labels,
    sessionAffinity: oneOf("None", "ClientIP"),
    sessionAffinityConfig: fields<k8s.SessionAffinityConfig>({
      clientIP: fields<k8s.ClientIPConfig>({ timeoutSeconds: between(1, 86_400) }),
    }),
    externalIPs: each(routableAddress),
    externalTrafficPolicy: oneOf("Cluster", "Local"),
    internalTrafficPolicy: oneOf("Cluster", "Local"),
    healthCheckNodePort: portNumber,
    ipFamilies: all(each(oneOf("IPv4", "IPv6")), unique),
    ipFamilyPolicy: oneOf("SingleStack", "PreferDualStack", "RequireDualStack"),
    loadBalancerClass: qualifiedName,
    loadBalancerIP: when(parseAddress, ipAddress),
    loadBalancerSourceRanges: (ranges, at) =>
      ranges.forEach((range, i) => cidr(range.trim(), at.sibling("LoadBalancerSourceRanges").item(i))),
    trafficDistribution: oneOf("PreferClose", "PreferSameZone", "PreferSameNode"),
  },
  when(
    ({ type }) => type === "ExternalName",
    externalName,
    without<k8s.ServiceSpec>(["ipFamilies", "ipFamilyPolicy"], "cannot be set when type is ExternalName"),
  ),
  when(
    ({ type }) => type !== "ExternalName",
    clusterAddresses,
    singleStack,
    must((spec) => spec.ports ?? isHeadless(spec), "is required, unless the Service is headless", "ports"),
  ),
  when(
    ({ type }) => type !== "LoadBalancer",
    without<k8s.ServiceSpec>(
      ["allocateLoadBalancerNodePorts", "loadBalancerClass"],
      "can be set only when type is LoadBalancer",
    ),
    must(
      ({ loadBalancerSourceRanges }) => !loadBalancerSourceRanges,
      "can be set only when type is LoadBalancer",
      "LoadBalancerSourceRanges",
    ),
  ),
  when(
    ({ type }) => type === "ClusterIP",
    fields<k8s.ServiceSpec>({
      ports: each(without<k8s.ServicePort>(["nodePort"], "can be set only when type is NodePort or LoadBalancer")),
    }),
  ),
  must(
    (spec) => !spec.externalTrafficPolicy || isExternal(spec),
    "can be set only when type is NodePort or LoadBalancer, or beside externalIPs",
    "externalTrafficPolicy",
  ),
  must(
    (spec) => !spec.healthCheckNodePort || hasHealthCheck(spec),
    "can be set only when type is LoadBalancer and externalTrafficPolicy is Local",
    "healthCheckNodePort",
  ),
  ignoredFields,
);

/** When the type changes, the API server drops the fields that only the old type had, unless they change too. */
function withoutLeftovers(spec: Spec, old: Spec): Spec {
  const kept = { ...spec };
  const drop = (had: (one: Spec) => boolean, ...names: (keyof Spec)[]): void => {
    if (!had(old) || had(spec)) return;
    for (const name of names) if (jsonEqual(spec[name], old[name])) kept[name] = undefined;
  };
  drop(({ type }) => type !== "ExternalName", "clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy");
  drop(({ type }) => type === "LoadBalancer", "allocateLoadBalancerNodePorts", "loadBalancerClass");
  drop(hasHealthCheck, "healthCheckNodePort");
  drop(isExternal, "externalTrafficPolicy");
  const allocated = new Set([undefined, ...(old.ports ?? []).map(({ nodePort }) => nodePort)]);
  if (hasNodePorts(old) && !hasNodePorts(spec) && spec.ports?.every(({ nodePort }) => allocated.has(nodePort)))
    kept.ports = spec.ports.map((port) => ({ ...port, nodePort: undefined }));
  if (spec.type !== "ExternalName" && old.type !== "ExternalName") kept.clusterIP ??= old.clusterIP;
  return kept;
}

const service: Rule<Service> = ({ metadata, spec = {} }, at) => {
  const old = (at.validation.oldObject as Service | undefined)?.spec;
  serviceSpec(old ? withoutLeftovers(spec, old) : spec, at.child("spec"));
  const annotation = (key: string): string | undefined => getOwn(metadata?.annotations, key);
  const annotations = at.child("metadata.annotations");
  const [hints, ranges] = [annotation(TOPOLOGY_HINTS), annotation(SOURCE_RANGES)];
  if (hints !== undefined) annotations.item(TOPOLOGY_HINTS).warn(`is deprecated: use ${TOPOLOGY_MODE}`);
  if (hints !== undefined && (annotation(TOPOLOGY_MODE) ?? hints) !== hints)
    annotations.item(TOPOLOGY_MODE).error(`differs from ${TOPOLOGY_HINTS}: remove that one`);
  if (ranges === undefined || spec.loadBalancerSourceRanges) return;
  if (spec.type !== "LoadBalancer") annotations.item(SOURCE_RANGES).error("can be set only when type is LoadBalancer");
  for (const range of ranges.trim() ? ranges.split(",") : []) cidr(range.trim(), annotations.item(SOURCE_RANGES));
};

const serviceUpdate: UpdateRule<Service> = ({ spec = {} }, { spec: old = {} }, root) => {
  const at = root.child("spec");
  if (spec.type === "ExternalName" || old.type === "ExternalName") return;
  // What an update leaves out here is kept.
  const changes = (now: unknown, before: unknown): boolean =>
    now !== undefined && before !== undefined && now !== before;
  const stored = clusterIPsOf(old);
  if (changes(spec.clusterIP, stored[0])) at.child("clusterIPs").item(0).error(IMMUTABLE);
  spec.clusterIPs?.forEach((address, i) => {
    if (changes(address, stored[i])) at.child("clusterIPs").item(i).error(IMMUTABLE);
  });
  if (!isHeadless(old) && changes(spec.ipFamilies?.[0], old.ipFamilies?.[0]))
    at.child("ipFamilies").item(0).error(IMMUTABLE);
  if (hasHealthCheck(spec) && hasHealthCheck(old) && changes(spec.healthCheckNodePort, old.healthCheckNodePort))
    at.child("healthCheckNodePort").error(IMMUTABLE);
  if (spec.type === "LoadBalancer" && old.type === "LoadBalancer" && spec.loadBalancerClass !== old.loadBalancerClass)
    at.child("loadBalancerClass").error(IMMUTABLE);
};

export const kinds: Family = { Service: { name: onCreate(rfc1035Label), object: service, update: serviceUpdate } };
