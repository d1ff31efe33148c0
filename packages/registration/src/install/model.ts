import type { ClusterNeed, Labels, Mode } from "@pratique/core";
import type { Installation } from "../installation.js";
import { WEBHOOK_DEFAULTS, type WebhookOptions } from "../settings.js";

/** What can be changed after the build: the chart's values. */
export interface Values extends Required<WebhookOptions> {
  image: string;
  /** Under `warn` and `audit`, the webhooks fail open whatever `failurePolicy` is. */
  mode: Mode;
  replicas: number;
  resources: object;
  /** Evaluator threads in each replica. */
  workers: number;
  /** With `admission`, the controllers run in a Deployment of their own, which has the next two. */
  role: "all" | "admission";
  controllerReplicas: number;
  controllerResources: object;
  /** NetworkPolicy peers. If there are any, nothing else can reach the webhook's port. */
  allowFrom: readonly object[];
  priorityClassName: string;
  nodeSelector: object;
  tolerations: readonly object[];
  imagePullSecrets: readonly object[];
  env: readonly object[];
  volumes: readonly object[];
  volumeMounts: readonly object[];
}

/** One installation, from which both the plain manifests and the chart are made. */
export interface InstallModel extends Installation {
  values: Pick<Values, "image"> & Partial<Values>;
  /** Those of all the plugins. */
  needs: readonly ClusterNeed[];
  /** The server takes policies from the cluster, so it gets a ClusterRole that administrators can add rights to. */
  clusterPolicies?: boolean;
  bundle?: { bytes: Buffer; hash: string };
  /** The plain manifests create and label the namespace, though it is not named after Pratique. */
  createNamespace?: boolean;
  /** For the Namespace, if the plain manifests create it. */
  namespaceLabels?: Labels;
  /** Added to those of `pratique serve`. */
  arguments?: readonly string[];
  /** By default 8443 and 9090. */
  port?: number;
  metricsPort?: number;
}

type Lists = { [Name in keyof Values]: Values[Name] extends readonly object[] ? Name : never }[keyof Values];

/** Where the values go in a manifest. Plain manifests get the values themselves, and a chart gets template actions. */
export interface Slots {
  namespace: string;
  value(name: keyof Values): unknown;
  /** As a string. A list is joined by commas. */
  text(name: keyof WebhookOptions | "mode" | "workers" | "role"): string;
  /** To be spread into a list. */
  items(name: Lists): readonly unknown[];
}

export function valuesOf({ values }: InstallModel): Values {
  const defaults: Values = {
    image: values.image,
    mode: "enforce",
    replicas: 2,
    ...WEBHOOK_DEFAULTS,
    allowFrom: [],
    // No CPU limit: throttling a webhook slows every write in the cluster.
    resources: { requests: { cpu: "100m", memory: "256Mi" }, limits: { memory: "1Gi" } },
    workers: 2,
    role: "all",
    controllerReplicas: 1,
    controllerResources: { requests: { cpu: "100m", memory: "192Mi" }, limits: { memory: "1Gi" } },
    priorityClassName: "",
    nodeSelector: { "kubernetes.io/os": "linux" },
    tolerations: [],
    imagePullSecrets: [],
    env: [],
    volumes: [],
    volumeMounts: [],
  };
  const given = Object.entries<unknown>(values).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(given) };
}
