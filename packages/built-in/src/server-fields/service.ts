import { jsonEqual, type k8s } from "@pratique/core";

type Spec = k8s.ServiceSpec;
type Family = NonNullable<Spec["ipFamilies"]>[number];

/** Makes up what the API server would take from its ranges. */
export interface Allocator {
  clusterIP(family: Family): string;
  nodePort(): number;
}

const hasClusterIP = ({ type }: Spec): boolean => type !== "ExternalName";
const hasNodePorts = ({ type }: Spec): boolean => type === "NodePort" || type === "LoadBalancer";
const isLoadBalancer = ({ type }: Spec): boolean => type === "LoadBalancer";
const hasHealthCheck = (spec: Spec): boolean => isLoadBalancer(spec) && spec.externalTrafficPolicy === "Local";
const isExternal = (spec: Spec): boolean => hasNodePorts(spec) || (hasClusterIP(spec) && Boolean(spec.externalIPs));
const allocatesNodePorts = (spec: Spec): boolean => hasNodePorts(spec) && spec.allocateLoadBalancerNodePorts !== false;

/** The fields that only some types of Service have. */
const TYPE_DEPENDENT: [keyof Spec, (spec: Spec) => boolean][] = [
  ["clusterIP", hasClusterIP],
  ["clusterIPs", hasClusterIP],
  ["ipFamilies", hasClusterIP],
  ["ipFamilyPolicy", hasClusterIP],
  ["internalTrafficPolicy", hasClusterIP],
  ["healthCheckNodePort", hasHealthCheck],
  ["allocateLoadBalancerNodePorts", isLoadBalancer],
  ["loadBalancerClass", isLoadBalancer],
  ["externalTrafficPolicy", isExternal],
];

/** A Service's spec with its addresses and node ports, in an IPv4 cluster unless it asks for IPv6. */
export function withAllocations(given: Spec, old: Spec | undefined, allocator: Allocator): Spec {
  const spec = { ...given };
  if (old) carryOver(spec, old);
  if (hasClusterIP(spec)) allocateAddresses(spec, allocator);
  if (spec.ports && allocatesNodePorts(spec)) {
    // One number serves a port in all its protocols.
    const numbers = new Map(spec.ports.map(({ port, nodePort }) => [port, nodePort] as const).filter(([, n]) => n));
    spec.ports = spec.ports.map((one) => {
      const nodePort = one.nodePort ?? numbers.get(one.port) ?? allocator.nodePort();
      numbers.set(one.port, nodePort);
      return { ...one, nodePort };
    });
  }
  if (hasHealthCheck(spec)) spec.healthCheckNodePort ??= allocator.nodePort();
  return spec;
}

export function nodePortsOf({ ports = [], healthCheckNodePort }: Spec): number[] {
  return [...ports.map(({ nodePort }) => nodePort), healthCheckNodePort].filter((port) => port !== undefined);
}

/** An update keeps what was allocated, and loses what its new type has no use for unless it changes that too. */
function carryOver(spec: Spec, old: Spec): void {
  if (hasClusterIP(spec) && hasClusterIP(old)) {
    if (old.clusterIP) spec.clusterIP ??= old.clusterIP;
    if (spec.clusterIP !== old.clusterIP && jsonEqual(spec.clusterIPs, old.clusterIPs)) delete spec.clusterIPs;
    else if (old.clusterIPs && spec.clusterIP === old.clusterIP) spec.clusterIPs ??= old.clusterIPs;
    if (old.ipFamilyPolicy) spec.ipFamilyPolicy ??= old.ipFamilyPolicy;
    if (old.ipFamilies && jsonEqual(spec.clusterIPs, old.clusterIPs)) spec.ipFamilies ??= old.ipFamilies;
  }
  if (hasHealthCheck(spec) && old.healthCheckNodePort) spec.healthCheckNodePort ??= old.healthCheckNodePort;

  if (spec.ports && hasNodePorts(old)) {
    const before = new Map(old.ports?.map(({ name, nodePort }) => [name, nodePort]));
    const [had, has] = [new Set(before.values()), new Set(nodePortsOf(spec))];
    if (allocatesNodePorts(spec)) {
      spec.ports = spec.ports.map((one) => {
        const nodePort = before.get(one.name);
        return one.nodePort || !nodePort || has.has(nodePort) ? one : { ...one, nodePort };
      });
    } else if (!hasNodePorts(spec) && spec.ports.every(({ nodePort }) => !nodePort || had.has(nodePort))) {
      spec.ports = spec.ports.map(({ nodePort, ...port }) => port);
    }
  }
  for (const [field, applies] of TYPE_DEPENDENT) {
    if (applies(old) && !applies(spec) && jsonEqual(spec[field], old[field])) Reflect.deleteProperty(spec, field);
  }
}

function allocateAddresses(spec: Spec, allocator: Allocator): void {
  // Validation refuses this, and must get to see it.
  if (spec.clusterIPs && !spec.clusterIP) return;
  const isHeadless = spec.clusterIP === "None";
  const isFree = isHeadless && !spec.selector;
  const given = spec.clusterIPs ?? (spec.clusterIP ? [spec.clusterIP] : []);
  const families: Family[] = [...(spec.ipFamilies ?? [])];
  for (const address of isHeadless ? [] : given.slice(families.length)) {
    families.push(address.includes(":") ? "IPv6" : "IPv4");
  }
  if (families.length === 0) families.push("IPv4");

  const policy = (spec.ipFamilyPolicy ??= isFree ? "RequireDualStack" : "SingleStack");
  if (families.length === 1 && (policy === "RequireDualStack" || (isFree && policy !== "SingleStack"))) {
    families.push(families[0] === "IPv4" ? "IPv6" : "IPv4");
  }
  spec.ipFamilies = families;
  const added = isHeadless ? [] : families.slice(given.length).map((family) => allocator.clusterIP(family));
  spec.clusterIPs = [...given, ...added];
  spec.clusterIP ??= spec.clusterIPs[0];
}
