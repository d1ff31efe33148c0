const object =
  (apiVersion: string, kind: string) =>
  (body: object, metadata = {}) => ({ apiVersion, kind, metadata: { name: "web", ...metadata }, ...body });
const withSpec =
  (apiVersion: string, kind: string, base: object) =>
  (spec = {}, metadata = {}) =>
    object(apiVersion, kind)({ spec: { ...base, ...spec } }, metadata);

export const app = { name: "app", image: "app:1" };
export const template = (spec = {}, labels: object = { app: "web" }) => ({
  metadata: { labels },
  spec: { containers: [app], ...spec },
});
export const claimSpec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "2Gi" } } };

const workload = { selector: { matchLabels: { app: "web" } }, template: template() };
const jobSpec = { template: template({ restartPolicy: "Never" }) };

export const pod = withSpec("v1", "Pod", { containers: [app] });
export const container = (fields: object, spec = {}) => pod({ containers: [{ ...app, ...fields }], ...spec });
export const deployment = withSpec("apps/v1", "Deployment", workload);
export const daemonSet = withSpec("apps/v1", "DaemonSet", workload);
export const statefulSet = withSpec("apps/v1", "StatefulSet", workload);
export const job = withSpec("batch/v1", "Job", jobSpec);
export const cronJob = withSpec("batch/v1", "CronJob", { schedule: "0 3 * * *", jobTemplate: { spec: jobSpec } });
export const service = withSpec("v1", "Service", { ports: [{ port: 80 }] });
export const claim = withSpec("v1", "PersistentVolumeClaim", claimSpec);
export const volume = withSpec("v1", "PersistentVolume", {
  accessModes: ["ReadWriteOnce"],
  capacity: { storage: "1Gi" },
});
export const networkPolicy = withSpec("networking.k8s.io/v1", "NetworkPolicy", {});
export const budget = withSpec("policy/v1", "PodDisruptionBudget", {});
export const quota = withSpec("v1", "ResourceQuota", {});
export const limitRange = (limit: object) => withSpec("v1", "LimitRange", { limits: [limit] })();
export const configMap = object("v1", "ConfigMap");
export const secret = object("v1", "Secret");
export const namespace = object("v1", "Namespace");
export const role = object("rbac.authorization.k8s.io/v1", "Role");
export const priorityClass = object("scheduling.k8s.io/v1", "PriorityClass");

export const autoscaler = withSpec("autoscaling/v2", "HorizontalPodAutoscaler", {
  scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
  maxReplicas: 3,
});

export const storageClass = (body = {}) =>
  object("storage.k8s.io/v1", "StorageClass")({ provisioner: "csi.example.com", ...body });

export const ingress = (path: object, spec = {}) =>
  withSpec("networking.k8s.io/v1", "Ingress", {
    rules: [
      {
        http: { paths: [{ pathType: "Prefix", backend: { service: { name: "web", port: { number: 80 } } }, ...path }] },
      },
    ],
  })(spec);

export const webhook = (fields: object) =>
  object(
    "admissionregistration.k8s.io/v1",
    "ValidatingWebhookConfiguration",
  )({
    webhooks: [
      {
        name: "web.example.com",
        sideEffects: "None",
        admissionReviewVersions: ["v1"],
        clientConfig: { url: "https://127.0.0.1:1" },
        ...fields,
      },
    ],
  });
