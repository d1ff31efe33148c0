import type { k8s } from "@pratique/core";
import { type Defaulters, fill, type Sparse } from "./defaulters.js";

const MAX_INT32 = 2 ** 31 - 1;
const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

function inheritLabels({ metadata = {}, spec }: Sparse<k8s.Job | k8s.ReplicationController>): void {
  const labels = spec?.template?.metadata?.labels;
  if (labels) metadata.labels ??= { ...labels };
}

function defaultJob(job: Sparse<k8s.Job>): void {
  const { spec = {} } = job;
  if (spec.parallelism === undefined) spec.completions ??= 1;
  fill(spec, {
    parallelism: 1,
    backoffLimit: spec.backoffLimitPerIndex === undefined ? 6 : MAX_INT32,
    completionMode: "NonIndexed",
    suspend: false,
    podReplacementPolicy: spec.podFailurePolicy ? "Failed" : "TerminatingOrFailed",
    manualSelector: false,
  });
  inheritLabels(job);
}

function defaultStatefulSet(spec: Sparse<k8s.StatefulSetSpec>): void {
  fill(spec, { replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: "OrderedReady" });
  fill((spec.persistentVolumeClaimRetentionPolicy ??= {}), { whenDeleted: "Retain", whenScaled: "Retain" });
  const { updateStrategy: strategy = {} } = spec;
  // A strategy that names its type gets no partition unless it also has `rollingUpdate`.
  if (strategy.type === undefined) fill(strategy, { type: "RollingUpdate", rollingUpdate: {} });
  if (strategy.rollingUpdate) strategy.rollingUpdate.partition ??= 0;
  for (const claim of spec.volumeClaimTemplates ?? []) {
    Object.assign(claim, { apiVersion: "v1", kind: "PersistentVolumeClaim" });
  }
}

const defaultStrategy =
  (pace: k8s.RollingUpdateDeployment) => (strategy: k8s.DeploymentStrategy | k8s.DaemonSetUpdateStrategy) => {
    if ((strategy.type ??= "RollingUpdate") === "RollingUpdate") fill((strategy.rollingUpdate ??= {}), pace);
    else if (strategy.rollingUpdate) fill(strategy.rollingUpdate, { maxUnavailable: 0, maxSurge: 0 });
  };

function defaultAutoscaler(spec: Sparse<k8s.HorizontalPodAutoscalerSpec>): void {
  const cpu = { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } };
  fill(spec, { minReplicas: 1, metrics: [{ type: "Resource", resource: cpu }] });
  if (!spec.behavior) return;
  const step = (type: string, value: number): k8s.HPAScalingPolicy => ({ type, value, periodSeconds: 15 });
  fill((spec.behavior.scaleDown ??= {}), { selectPolicy: "Max", policies: [step("Percent", 100)] });
  fill((spec.behavior.scaleUp ??= {}), {
    selectPolicy: "Max",
    stabilizationWindowSeconds: 0,
    policies: [step("Pods", 4), step("Percent", 100)],
  });
}

export const workloadDefaults: Defaulters = {
  ReplicationController(controller: Sparse<k8s.ReplicationController>) {
    const { spec = {} } = controller;
    const labels = spec.template?.metadata?.labels;
    if (labels) spec.selector ??= { ...labels };
    inheritLabels(controller);
  },
  ReplicaSetSpec: (spec: Sparse<k8s.ReplicaSetSpec>) => fill(spec, { replicas: 1 }),
  DeploymentSpec: (spec: Sparse<k8s.DeploymentSpec>) =>
    fill(spec, { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 }),
  DeploymentStrategy: defaultStrategy({ maxUnavailable: "25%", maxSurge: "25%" }),
  DaemonSet({ metadata = {}, spec = {} }: Sparse<k8s.DaemonSet>) {
    spec.revisionHistoryLimit ??= 10;
    (metadata.annotations ??= {})[TEMPLATE_GENERATION] ??= "0";
  },
  DaemonSetUpdateStrategy: defaultStrategy({ maxUnavailable: 1, maxSurge: 0 }),
  HorizontalPodAutoscalerSpec: defaultAutoscaler,
  HorizontalPodAutoscalerSpecV1: (spec: Sparse<k8s.HorizontalPodAutoscalerSpecV1>) => fill(spec, { minReplicas: 1 }),
  StatefulSetSpec: defaultStatefulSet,
  Job: defaultJob,
  PodFailurePolicyOnPodConditionsPattern(pattern: Sparse<k8s.PodFailurePolicyOnPodConditionsPattern>) {
    if (!pattern.status) pattern.status = "True";
  },
  CronJobSpec: (spec: Sparse<k8s.CronJobSpec>) =>
    fill(spec, {
      concurrencyPolicy: "Allow",
      suspend: false,
      successfulJobsHistoryLimit: 3,
      failedJobsHistoryLimit: 1,
    }),
};
