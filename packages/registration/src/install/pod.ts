import type { Labels } from "@pratique/core";
import { COMPONENT_LABEL, labelsOf } from "../installation.js";
import type { InstallModel, Slots } from "./model.js";

export const BUNDLE_FILE = "policies.json.gz";
const BUNDLE_FOLDER = "/etc/pratique/bundle";
const PORT = 8443;
const METRICS_PORT = 9090;

/** A process that fails these probes is blocked, and cannot handle SIGTERM. Only the SIGKILL after the grace ends it. */
const KILL_SOON = { terminationGracePeriodSeconds: 2 };

type Component = "server" | "controllers";

export function podLabelsOf(id: string, component: Component = "server"): Labels {
  return { ...labelsOf(id), [COMPONENT_LABEL]: component };
}

/** Named after its content, so that the old Pods of a rollout can still start. */
export const bundleNameOf = (id: string, hash: string): string => `${id}-policies-${hash.slice(-10)}`;

export function portsOf({ port = PORT, metricsPort = METRICS_PORT }: InstallModel): { name: string; port: number }[] {
  return [
    { name: "webhook", port },
    { name: "metrics", port: metricsPort },
  ];
}

/** It meets the restricted Pod Security Standard. */
export function serverPodOf(model: InstallModel, slots: Slots, component: Component = "server"): object {
  const { id, bundle } = model;
  const labels = podLabelsOf(id, component);
  return {
    metadata: { labels },
    spec: {
      serviceAccountName: id,
      // The kubelet's PRATIQUE_PORT and the like would read as options.
      enableServiceLinks: false,
      terminationGracePeriodSeconds: 40,
      priorityClassName: slots.value("priorityClassName"),
      nodeSelector: slots.value("nodeSelector"),
      tolerations: slots.value("tolerations"),
      imagePullSecrets: slots.value("imagePullSecrets"),
      topologySpreadConstraints: ["kubernetes.io/hostname", "topology.kubernetes.io/zone"].map((topologyKey) => ({
        topologyKey,
        maxSkew: 1,
        whenUnsatisfiable: "ScheduleAnyway",
        labelSelector: { matchLabels: labels },
      })),
      securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
      containers: [containerOf(model, slots, component)],
      volumes: [
        { name: "tmp", emptyDir: { sizeLimit: "64Mi" } },
        ...(bundle ? [{ name: "bundle", configMap: { name: bundleNameOf(id, bundle.hash) } }] : []),
        ...slots.items("volumes"),
      ],
    },
  };
}

function containerOf(model: InstallModel, slots: Slots, component: Component): object {
  const { id, bundle, port = PORT, metricsPort = METRICS_PORT } = model;
  const probe = (path: string, periodSeconds: number, failureThreshold: number): object => ({
    httpGet: { path, port: "webhook", scheme: "HTTPS" },
    periodSeconds,
    timeoutSeconds: 5,
    failureThreshold,
  });
  const fromField = (name: string, fieldPath: string): object => ({ name, valueFrom: { fieldRef: { fieldPath } } });
  return {
    name: "pratique",
    image: slots.value("image"),
    args: [
      "serve",
      "--in-cluster",
      `--id=${id}`,
      `--register=${id}:${port}`,
      `--port=${port}`,
      `--metrics-port=${metricsPort}`,
      ...(bundle ? [`--bundle=${BUNDLE_FOLDER}/${BUNDLE_FILE}`, `--bundle-hash=${bundle.hash}`] : []),
      ...(model.arguments ?? []),
    ],
    env: [
      // Right for IPv4 and IPv6 alike, which no one wildcard address is.
      fromField("PRATIQUE_HOST", "status.podIP"),
      fromField("PRATIQUE_NAMESPACE", "metadata.namespace"),
      { name: "PRATIQUE_MODE", value: slots.text("mode") },
      { name: "PRATIQUE_WORKERS", value: slots.text("workers") },
      { name: "PRATIQUE_ROLE", value: component === "controllers" ? component : slots.text("role") },
      { name: "PRATIQUE_FAILURE_POLICY", value: slots.text("failurePolicy") },
      { name: "PRATIQUE_TIMEOUT_SECONDS", value: slots.text("timeoutSeconds") },
      { name: "PRATIQUE_REINVOCATION_POLICY", value: slots.text("reinvocationPolicy") },
      { name: "PRATIQUE_EXCLUDE_NAMESPACE", value: slots.text("excludedNamespaces") },
      ...slots.items("env"),
    ],
    ports: portsOf(model).map(({ name, port: containerPort }) => ({ name, containerPort })),
    startupProbe: { ...probe("/healthz", 1, 120), ...KILL_SOON },
    readinessProbe: probe("/readyz", 2, 3),
    livenessProbe: { ...probe("/healthz", 5, 6), ...KILL_SOON },
    resources: slots.value(component === "controllers" ? "controllerResources" : "resources"),
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
    volumeMounts: [
      { name: "tmp", mountPath: "/tmp" },
      ...(bundle ? [{ name: "bundle", mountPath: BUNDLE_FOLDER, readOnly: true }] : []),
      ...slots.items("volumeMounts"),
    ],
  };
}
