import type { k8s } from "@pratique/core";
import { type Defaulters, fill, type Sparse } from "./defaulters.js";

function defaultService({ spec = {}, status }: Sparse<k8s.Service>): void {
  fill(spec, { type: "ClusterIP", sessionAffinity: "None" });
  if (spec.sessionAffinity === "None") delete spec.sessionAffinityConfig;
  if (spec.sessionAffinity === "ClientIP")
    ((spec.sessionAffinityConfig ??= {}).clientIP ??= {}).timeoutSeconds ??= 10_800;
  for (const port of spec.ports ?? []) if (!port.targetPort) port.targetPort = port.port;

  const { type, externalIPs } = spec;
  if (type === "NodePort" || type === "LoadBalancer" || (type === "ClusterIP" && externalIPs)) {
    spec.externalTrafficPolicy ??= "Cluster";
  }
  if (type === "ClusterIP" || type === "NodePort" || type === "LoadBalancer") spec.internalTrafficPolicy ??= "Cluster";
  if (type === "LoadBalancer") {
    spec.allocateLoadBalancerNodePorts ??= true;
    for (const ingress of status?.loadBalancer?.ingress ?? []) if (ingress.ip) ingress.ipMode ??= "VIP";
  }
}

const defaultProtocol = (port: { protocol?: string }): void => fill(port, { protocol: "TCP" });

export const networkDefaults: Defaulters = {
  Service: defaultService,
  EndpointPort: defaultProtocol,
  DiscoveryEndpointPort: (port: k8s.DiscoveryEndpointPort) => fill(port, { name: "", protocol: "TCP" }),
  NetworkPolicyPort: defaultProtocol,
  NetworkPolicySpec: (spec: k8s.NetworkPolicySpec) =>
    fill(spec, { policyTypes: spec.egress ? ["Ingress", "Egress"] : ["Ingress"] }),
  IngressClassParametersReference: (reference: Sparse<k8s.IngressClassParametersReference>) =>
    fill(reference, { scope: "Cluster" }),
};
