import {
  apiVersionOf,
  cloneJson,
  isRecord,
  type k8s,
  type KubeObject,
  type Labels,
  podTemplateOf,
  stringifyJson,
  type Workload,
} from "@pratique/core";

/** A Pod in the making. Its template has passed the API server's validation, or has at least this outline. */
interface Pod extends KubeObject {
  metadata: NonNullable<KubeObject["metadata"]>;
  spec: k8s.PodSpec;
}

/** The workload, as its Pod refers to it. */
interface Owner {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  generation: number;
  spec: Record<string, unknown>;
  /** Stands for the controller's hash of the template. */
  hash: string;
}

/** What only a running cluster decides. They are fixed, so that a verdict depends on the inputs alone. */
const UNKNOWN_UID = "00000000-0000-4000-8000-000000000000";
const UNKNOWN_NODE = "node";
const SCHEDULED_MINUTE = "30000000";
export const GENERATED_SUFFIX = "bcdfg";

const CONTROLLERS: Partial<Record<string, { account: string; complete(pod: Pod, owner: Owner): void }>> = {
  ReplicationController: { account: "replication-controller", complete: setOwner },
  ReplicaSet: { account: "replicaset-controller", complete: setOwner },
  Deployment: { account: "replicaset-controller", complete: completeForDeployment },
  StatefulSet: { account: "statefulset-controller", complete: completeForStatefulSet },
  DaemonSet: { account: "daemon-set-controller", complete: completeForDaemonSet },
  Job: { account: "job-controller", complete: completeForJob },
  CronJob: { account: "job-controller", complete: completeForCronJob },
};

/** The ServiceAccount, in `kube-system`, that creates the Pods of a kind. A PodTemplate has none. */
export function controllerOf({ kind }: Workload): string | undefined {
  return CONTROLLERS[kind]?.account;
}

/** The first Pod that a workload's controller would send to the API server. Undefined if the template holds none. */
export function controllerPodOf(object: KubeObject, workload: Workload, namespace: string): KubeObject | undefined {
  const template = podTemplateOf(object, workload);
  if (!isRecord(template?.spec) || !Array.isArray(template.spec.containers)) return undefined;

  const { metadata, spec } = cloneJson(template) as Partial<Pod> & Pick<Pod, "spec">;
  const { labels, annotations, finalizers } = metadata ?? {};
  const { generateName = "", uid = UNKNOWN_UID, generation = 1 } = object.metadata ?? {};
  const name = object.metadata?.name ?? generateName + GENERATED_SUFFIX;
  const pod: Pod = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      generateName: `${name}-`,
      namespace,
      ...(labels && { labels }),
      ...(annotations && { annotations }),
      ...(finalizers && { finalizers }),
    },
    spec,
  };
  CONTROLLERS[workload.kind]?.complete(pod, {
    ...{ apiVersion: apiVersionOf(workload), kind: workload.kind, name, uid, generation },
    spec: isRecord(object.spec) ? object.spec : {},
    hash: hashOf(template),
  });
  return pod;
}

function setOwner({ metadata }: Pod, { apiVersion, kind, name, uid }: Owner): void {
  metadata.generateName = `${name}-`;
  metadata.ownerReferences = [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }];
}

function addLabels({ metadata }: Pod, labels: Labels): void {
  metadata.labels = { ...metadata.labels, ...labels };
}

function completeForDeployment(pod: Pod, deployment: Owner): void {
  const { name, hash } = deployment;
  const replicaSet = `${name.slice(0, 252 - hash.length)}-${hash}`;
  setOwner(pod, { ...deployment, kind: "ReplicaSet", name: replicaSet, uid: UNKNOWN_UID });
  addLabels(pod, { "pod-template-hash": hash });
}

function completeForStatefulSet(pod: Pod, set: Owner): void {
  const { ordinals, serviceName, volumeClaimTemplates } = set.spec as Partial<k8s.StatefulSetSpec>;
  const ordinal = String(ordinals?.start ?? 0);
  const name = `${set.name}-${ordinal}`;
  setOwner(pod, set);
  pod.metadata.name = name;
  addLabels(pod, {
    "apps.kubernetes.io/pod-index": ordinal,
    "controller-revision-hash": `${set.name}-${set.hash}`,
    "statefulset.kubernetes.io/pod-name": name,
  });
  pod.spec.hostname = name;
  if (serviceName) pod.spec.subdomain = serviceName;
  else delete pod.spec.subdomain;

  const claims = new Set(listOf(volumeClaimTemplates).map(({ metadata }) => metadata?.name ?? ""));
  if (claims.size === 0) return;
  pod.spec.volumes = [
    ...[...claims].map((claim) => ({ name: claim, persistentVolumeClaim: { claimName: `${claim}-${name}` } })),
    ...listOf(pod.spec.volumes).filter((volume) => !claims.has(volume.name)),
  ];
}

function completeForDaemonSet(pod: Pod, set: Owner): void {
  const { spec } = pod;
  setOwner(pod, set);
  addLabels(pod, { "controller-revision-hash": set.hash, "pod-template-generation": String(set.generation) });

  const conditions = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
  for (const taint of ["not-ready", "unreachable"]) tolerate(spec, taint, "NoExecute");
  for (const taint of conditions) tolerate(spec, taint, "NoSchedule");
  if (spec.hostNetwork) tolerate(spec, "network-unavailable", "NoSchedule");

  // The controller has chosen the node by the template's terms, and puts the node's name in their place.
  const matchFields = [{ key: "metadata.name", operator: "In" as const, values: [UNKNOWN_NODE] }];
  const required = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchFields }] } };
  spec.affinity = { ...spec.affinity, nodeAffinity: { ...spec.affinity?.nodeAffinity, ...required } };
}

/** Replaces the template's own toleration of the taint, which may have a time limit. */
function tolerate(spec: k8s.PodSpec, taint: string, effect: "NoExecute" | "NoSchedule"): void {
  const wanted = { key: `node.kubernetes.io/${taint}`, operator: "Exists" as const, effect };
  const isSame = (given: k8s.Toleration): boolean =>
    given.key === wanted.key && given.operator === "Exists" && given.effect === effect && !given.value;
  const given = listOf(spec.tolerations);
  spec.tolerations = given.some(isSame) ? given.map((one) => (isSame(one) ? wanted : one)) : [...given, wanted];
}

function completeForCronJob(pod: Pod, cronJob: Owner): void {
  const spec: unknown = (cronJob.spec as Partial<k8s.CronJobSpec>).jobTemplate?.spec;
  const name = `${cronJob.name}-${SCHEDULED_MINUTE}`;
  completeForJob(pod, { ...cronJob, kind: "Job", name, uid: UNKNOWN_UID, spec: isRecord(spec) ? spec : {} });
}

function completeForJob(pod: Pod, job: Owner): void {
  const { manualSelector, completionMode, backoffLimitPerIndex } = job.spec as Partial<k8s.JobSpec>;
  const { metadata, spec } = pod;
  setOwner(pod, job);
  metadata.finalizers = [...new Set([...listOf(metadata.finalizers), "batch.kubernetes.io/job-tracking"])];
  // The API server adds these to the template as it stores the Job.
  for (const prefix of manualSelector ? [] : ["", "batch.kubernetes.io/"]) {
    metadata.labels = { [`${prefix}controller-uid`]: job.uid, [`${prefix}job-name`]: job.name, ...metadata.labels };
  }
  if (completionMode !== "Indexed") return;

  const index = "batch.kubernetes.io/job-completion-index";
  addLabels(pod, { [index]: "0" });
  metadata.annotations = { ...metadata.annotations, [index]: "0" };
  if (backoffLimitPerIndex != null) metadata.annotations["batch.kubernetes.io/job-index-failure-count"] = "0";
  metadata.generateName = `${job.name.slice(0, 55)}-0-`;
  spec.hostname = `${job.name}-0`;
  for (const container of [...listOf(spec.initContainers), ...listOf(spec.containers)]) {
    const env = listOf(container.env);
    if (env.some(({ name }) => name === "JOB_COMPLETION_INDEX")) continue;
    const fieldRef = { apiVersion: "v1", fieldPath: `metadata.labels['${index}']` };
    container.env = [...env, { name: "JOB_COMPLETION_INDEX", valueFrom: { fieldRef } }];
  }
}

/** A review can be written by hand, and hold anything. */
function listOf<T>(value: readonly T[] | undefined): T[] {
  return Array.isArray(value) ? (value as T[]).filter((item) => item != null) : [];
}

/** Of the length and letters of Kubernetes' own hashes, though not their value. */
function hashOf(template: unknown): string {
  const text = stringifyJson(template);
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) >>> 0;
  return String(hash)
    .padStart(10, "1")
    .replace(/\d/g, (digit) => "456789bcdf".charAt(Number(digit)));
}
