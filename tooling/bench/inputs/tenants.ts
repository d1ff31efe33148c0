import type { KubeObject } from "@pratique/core";

/** Every workload rule, each of which the benchmark's Pod passes, and collisions across all Tenants. */
function tenant(name: string): KubeObject {
  const workloads = {
    registries: [{ exp: "^registry\\.example\\.com/{{ .tenant.metadata.name }}/", policy: ["Always", "IfNotPresent"] }],
    qosClasses: ["Guaranteed", "Burstable"],
    schedulers: [{ exact: ["default-scheduler"], exp: "^batch-" }],
    resources: {
      requests: { memory: { policy: "Preserve" }, "ephemeral-storage": { policy: "Default", value: "64Mi" } },
      limits: {
        cpu: { policy: "Ratio", value: "4" },
        "hugepages-2Mi": { policy: "MatchRequest" },
        "example.com/gpu": { policy: "Remove" },
      },
    },
  };
  const ingressRule = { types: ["Ingress"], hostnames: [{ exp: "\\.example\\.com$" }] };
  return {
    apiVersion: "pratique.dev/v1alpha1",
    kind: "Tenant",
    metadata: { name },
    spec: {
      owners: [{ kind: "Group", name: `${name}-leads` }],
      ingressOptions: { hostnameCollisionScope: "Cluster" },
      rules: [
        { enforce: { action: "allow", workloads, ingress: ingressRule } },
        {
          enforce: {
            workloads: {
              registries: [{ exp: ":latest$" }],
              resources: { requests: { "example.com/gpu": { policy: "Remove" } } },
            },
          },
        },
      ],
    },
  };
}

export function ingress(namespace: string, name: string, host: string): KubeObject {
  const paths = [{ path: "/", pathType: "Prefix", backend: { service: { name, port: { number: 80 } } } }];
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { name, namespace },
    spec: { rules: [{ host, http: { paths } }] },
  };
}

/** The first Tenant and its first namespace are both `billing`. */
export function population(
  tenants: number,
  namespacesEach: number,
  ingressesEach: number,
): Record<"policies" | "cluster", KubeObject[]> {
  const named = (base: string, count: number): string[] =>
    Array.from({ length: count }, (_, i) => (i === 0 ? base : `${base}-${i}`));
  const names = Array.from({ length: tenants }, (_, i) => (i === 0 ? "billing" : `team${i}`));
  const cluster = names.flatMap((owner) =>
    named(owner, namespacesEach).flatMap((name) => [
      { apiVersion: "v1", kind: "Namespace", metadata: { name, labels: { "pratique.dev/tenant": owner } } },
      ...Array.from({ length: ingressesEach }, (_, i) => ingress(name, `site-${i}`, `site-${i}.${name}.example.com`)),
    ]),
  );
  return { policies: names.map(tenant), cluster };
}
