const pod = { group: "", version: "v1", kind: "Pod" };
const pods = { group: "", version: "v1", resource: "pods" };

function container(name: string, port: number, settings: Record<string, string>): object {
  return {
    name,
    image: `registry.example.com/billing/${name}:3.18.2`,
    ports: [{ name, containerPort: port, protocol: "TCP" }],
    env: [
      ...Object.entries(settings).map(([key, value]) => ({ name: key, value })),
      { name: "POD_NAME", valueFrom: { fieldRef: { apiVersion: "v1", fieldPath: "metadata.name" } } },
    ],
    resources: { limits: { cpu: "1", memory: "512Mi" }, requests: { cpu: "250m", memory: "384Mi" } },
    volumeMounts: [
      { name: "scratch", mountPath: "/tmp" },
      { name: "credentials", readOnly: true, mountPath: "/etc/credentials" },
    ],
    livenessProbe: {
      httpGet: { path: "/healthz", port, scheme: "HTTP" },
      timeoutSeconds: 2,
      periodSeconds: 15,
      successThreshold: 1,
      failureThreshold: 4,
    },
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "FallbackToLogsOnError",
    imagePullPolicy: "IfNotPresent",
    securityContext: { capabilities: { drop: ["ALL"] }, readOnlyRootFilesystem: true },
  };
}

const object = {
  kind: "Pod",
  apiVersion: "v1",
  metadata: {
    name: "invoices-0",
    namespace: "billing",
    labels: { app: "invoices", team: "billing", "controller-revision-hash": "invoices-7c6d49f5b8" },
    annotations: { "example.com/release": "2025.11" },
    ownerReferences: [
      {
        apiVersion: "apps/v1",
        kind: "StatefulSet",
        name: "invoices",
        uid: "b3f0a1c4-52de-4c77-8e19-0d6f2a9b7e35",
        controller: true,
        blockOwnerDeletion: true,
      },
    ],
  },
  spec: {
    volumes: [
      { name: "scratch", emptyDir: { sizeLimit: "1Gi" } },
      { name: "credentials", secret: { secretName: "invoices-database", defaultMode: 256 } },
    ],
    containers: [
      container("invoices", 8000, {
        DATABASE_HOST: "ledger.billing.svc",
        DATABASE_POOL_SIZE: "16",
        DEFAULT_CURRENCY: "EUR",
        PAYMENT_TERMS_DAYS: "30",
        RENDERER_URL: "http://localhost:9000",
      }),
      container("renderer", 9000, {
        TEMPLATE_FOLDER: "/usr/share/templates",
        PAPER_SIZE: "A4",
        WORKER_COUNT: "4",
        RENDER_TIMEOUT: "20s",
      }),
    ],
    restartPolicy: "Always",
    terminationGracePeriodSeconds: 60,
    dnsPolicy: "ClusterFirst",
    serviceAccountName: "invoices",
    securityContext: { runAsUser: 10_001, fsGroup: 10_001 },
    hostname: "invoices-0",
    subdomain: "invoices",
    schedulerName: "default-scheduler",
    tolerations: ["not-ready", "unreachable"].map((state) => ({
      key: `node.kubernetes.io/${state}`,
      operator: "Exists",
      effect: "NoExecute",
      tolerationSeconds: 300,
    })),
  },
  status: {},
};

/** The review that a StatefulSet's controller causes when it creates a Pod with two containers. */
export function podReview(): string {
  return JSON.stringify({
    kind: "AdmissionReview",
    apiVersion: "admission.k8s.io/v1",
    request: {
      uid: "4e8d7c52-91ab-4f03-b6d8-27c5e0f1a9d4",
      kind: pod,
      resource: pods,
      requestKind: pod,
      requestResource: pods,
      name: object.metadata.name,
      namespace: object.metadata.namespace,
      operation: "CREATE",
      userInfo: {
        username: "system:serviceaccount:kube-system:statefulset-controller",
        groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"],
      },
      object,
      oldObject: null,
      dryRun: false,
      options: { kind: "CreateOptions", apiVersion: "meta.k8s.io/v1" },
    },
  });
}
