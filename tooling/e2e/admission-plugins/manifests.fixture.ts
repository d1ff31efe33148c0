const GROUPS = {
  PriorityClass: "scheduling.k8s.io/v1",
  RuntimeClass: "node.k8s.io/v1",
  StorageClass: "storage.k8s.io/v1",
  IngressClass: "networking.k8s.io/v1",
  Ingress: "networking.k8s.io/v1",
  NetworkPolicy: "networking.k8s.io/v1",
  Deployment: "apps/v1",
  DaemonSet: "apps/v1",
  StatefulSet: "apps/v1",
  Job: "batch/v1",
  CronJob: "batch/v1",
  PodDisruptionBudget: "policy/v1",
  Role: "rbac.authorization.k8s.io/v1",
  HorizontalPodAutoscaler: "autoscaling/v2",
};

/** `id` is `name` or `namespace/name`. */
export function manifest(kind, id, { metadata, ...content } = {}) {
  const [name, namespace] = id.split("/").reverse();
  return {
    apiVersion: GROUPS[kind] ?? "v1",
    kind,
    metadata: { name, ...(namespace && { namespace }), ...metadata },
    ...content,
  };
}

export const container = (more) => ({ name: "app", image: "app:1", ...more });
export const template = (spec) => ({
  metadata: { labels: { app: "a" } },
  spec: { containers: [container()], ...spec },
});
export const workload = (kind, id, spec, pod) =>
  manifest(kind, id, { spec: { selector: { matchLabels: { app: "a" } }, template: template(pod), ...spec } });
export const service = (id, spec) =>
  manifest("Service", id, { spec: { selector: { app: "a" }, ports: [{ port: 80 }], ...spec } });
export const claim = (id, storage, spec) =>
  manifest("PersistentVolumeClaim", id, {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } }, ...spec },
  });

const marked = (prefix) => ({ annotations: { [`${prefix}.kubernetes.io/is-default-class`]: "true" } });
const limits = (namespace, ...items) => manifest("LimitRange", `${namespace}/bounds`, { spec: { limits: items } });
const POD_NAMESPACES = ["plain", "defaulted", "bounded", "summed"];

export const CLUSTER = [
  ...[...POD_NAMESPACES, "metered", "updates"].flatMap((name) => [
    manifest("Namespace", name),
    manifest("ServiceAccount", `${name}/default`),
    manifest("ServiceAccount", `${name}/quiet`, {
      automountServiceAccountToken: false,
      imagePullSecrets: [{ name: "pull" }],
    }),
    manifest("ServiceAccount", `${name}/strict`, {
      metadata: { annotations: { "kubernetes.io/enforce-mountable-secrets": "true" } },
      secrets: [{ name: "listed" }],
    }),
  ]),
  limits("defaulted", {
    type: "Container",
    default: { cpu: "500m", memory: "256Mi" },
    defaultRequest: { cpu: "100m" },
  }),
  limits(
    "bounded",
    { type: "Container", min: { cpu: "100m" }, max: { cpu: "1" }, maxLimitRequestRatio: { cpu: "2500m" } },
    { type: "PersistentVolumeClaim", min: { storage: "1Gi" }, max: { storage: "5Gi" } },
  ),
  limits("summed", { type: "Pod", min: { cpu: "200m" }, max: { cpu: "1500m" } }),
  manifest("PriorityClass", "usual", { value: 10, globalDefault: true }),
  manifest("PriorityClass", "patient", { value: 900, preemptionPolicy: "Never" }),
  manifest("RuntimeClass", "bare", { handler: "bare" }),
  manifest("RuntimeClass", "boxed", {
    handler: "boxed",
    overhead: { podFixed: { cpu: "250m" } },
    scheduling: { nodeSelector: { pool: "boxed" }, tolerations: [{ key: "boxed", operator: "Exists" }] },
  }),
  manifest("StorageClass", "fast", { metadata: marked("storageclass"), provisioner: "example.com/fast" }),
  manifest("IngressClass", "edge", { metadata: marked("ingressclass"), spec: { controller: "example.com/edge" } }),
];

export const QUOTAS = [
  { hard: { pods: "9", "requests.cpu": "4", services: "3", "services.nodeports": "2", "count/configmaps": "2" } },
  { hard: { "requests.storage": "9Gi", "fast.storageclass.storage.k8s.io/persistentvolumeclaims": "2" } },
  {
    hard: { pods: "2" },
    scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["patient"] }] },
  },
].map((spec, i) => manifest("ResourceQuota", `metered/quota-${i}`, { spec }));

/** Pods, claims and others that are valid in themselves, so that it is the plugins that decide. */
export function randomManifest({ pick, chance, times, below }, name, namespace = pick(POD_NAMESPACES)) {
  const id = `${namespace}/${name}`;
  const maybe = (percent, fields) => (chance(percent) ? fields : {});
  const resources = () => {
    const [request, limit] = times(2, () => pick([50, 100, 200, 250, 500, 1000, 1200])).sort((a, b) => a - b);
    return { ...maybe(70, { requests: { cpu: `${request}m` } }), ...maybe(70, { limits: { cpu: `${limit}m` } }) };
  };
  const one = (prefix, more) => (i) => container({ name: `${prefix}-${i}`, resources: resources(), ...more() });
  const tokenMount = { name: "own", mountPath: "/var/run/secrets/kubernetes.io/serviceaccount" };
  const tolerations = [
    { operator: "Exists" },
    { key: "node.kubernetes.io/not-ready", operator: "Exists" },
    { key: "node.kubernetes.io/unreachable", operator: "Exists", effect: "NoSchedule" },
    { key: "boxed", operator: "Equal", value: "yes", effect: "NoExecute", tolerationSeconds: 5 },
  ];
  const pod = () =>
    manifest("Pod", id, {
      spec: {
        containers: times(
          1 + below(2),
          one("main", () => maybe(15, { volumeMounts: [tokenMount] })),
        ),
        ...maybe(30, {
          initContainers: times(
            1 + below(2),
            one("init", () => maybe(50, { restartPolicy: "Always" })),
          ),
        }),
        volumes: [{ name: "own", secret: { secretName: pick(["listed", "other"]) } }],
        ...maybe(40, { serviceAccountName: pick(["quiet", "strict"]) }),
        ...maybe(20, { automountServiceAccountToken: chance(50) }),
        ...maybe(15, { imagePullSecrets: [{ name: "mine" }] }),
        ...maybe(40, { priorityClassName: pick(["patient", "patient", "system-node-critical", "usual", "absent"]) }),
        ...maybe(8, { priority: pick([10, 900]) }),
        ...maybe(8, { preemptionPolicy: pick(["Never", "PreemptLowerPriority"]) }),
        ...maybe(35, { runtimeClassName: pick(["bare", "boxed", "boxed", "boxed", "absent"]) }),
        ...maybe(8, { overhead: { cpu: pick(["0.25", "1"]) } }),
        ...maybe(20, { nodeSelector: pick([{ pool: "boxed" }, { pool: "open" }, { disk: "ssd" }]) }),
        ...maybe(40, { tolerations: times(1 + below(2), () => pick(tolerations)) }),
      },
    });
  const others = [
    () => claim(id, pick(["500Mi", "1Gi", "3Gi", "6Gi"]), maybe(40, { storageClassName: pick(["", "slow"]) })),
    () => service(id, { type: pick(["ClusterIP", "NodePort", "LoadBalancer"]) }),
    () => manifest("ConfigMap", id),
    () =>
      manifest("Ingress", id, {
        metadata: maybe(30, { annotations: { "kubernetes.io/ingress.class": "old" } }),
        spec: { defaultBackend: { service: { name: "a", port: { number: 80 } } } },
      }),
  ];
  return chance(65) ? pod() : pick(others)();
}
