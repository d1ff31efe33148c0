import {
  type AdmissionRequest,
  type ClusterView,
  type Finding,
  type Invocation,
  isKubernetesController,
  type KubeObject,
  type Labels,
  type LabelSelector,
  listOf,
  messageOf,
  type Mutator,
  POD_OWNERS,
  type PolicyRunner,
  recordOf,
  type Workload,
} from "@pratique/core";
import { compileSelector } from "@pratique/matcher";

/** The workload whose controller is creating a Pod. */
export interface PodOwner {
  kind: Workload;
  name: string;
  namespace: string | undefined;
  /** The Pod's, before any mutation. */
  labels: Labels;
  /** Kept, since they are needed after each mutator, and listing very many takes long. */
  labelKeys: readonly string[];
}

export function podOwnerOf({ operation, kind, object, namespace, userInfo }: AdmissionRequest): PodOwner | undefined {
  if (operation !== "CREATE" || kind.kind !== "Pod" || kind.group || !isKubernetesController(userInfo))
    return undefined;
  // A review that was written by hand can have null here.
  const labels = object?.metadata?.labels ?? {};
  const owner = recordOf(listOf(object?.metadata?.ownerReferences).find((one) => recordOf(one).controller === true));
  const workload = POD_OWNERS.find((one) => one.kind === owner.kind);
  return workload && { kind: workload, name: String(owner.name), namespace, labels, labelKeys: Object.keys(labels) };
}

/** The labels that the Pod came with and has lost, or has with another value. */
export function changedLabels({ labels, labelKeys }: PodOwner, pod: KubeObject): string[] {
  const now = pod.metadata?.labels;
  return labelKeys.filter((key) => now?.[key] !== labels[key]);
}

/**
 * An owner that does not select its new Pod makes another, without end. The Pod is denied: if the edit were undone,
 * putting a label in a selector would be a way around the policy that sets it.
 */
export function selectorCheck(
  owner: PodOwner,
  pod: KubeObject,
  deadline: PolicyRunner["deadline"],
): Invocation<Mutator, Finding | undefined> {
  return {
    phase: "mutate",
    invoke: ({ name: policy }, { uid }, { cluster, log }) =>
      deadline.limit(checkSelector(owner, pod, cluster), deadline.remainingMs / 2).catch((error: unknown) => {
        // The policies have all had their say, so the Pod is not held up.
        log.warn(
          { uid, policy, reason: messageOf(error) },
          "could not tell whether a relabelled Pod's owner still selects it",
        );
        return undefined;
      }),
    accept: (_, denial) => (denial ? [denial] : []),
  };
}

async function checkSelector(owner: PodOwner, pod: KubeObject, cluster: ClusterView): Promise<Finding | undefined> {
  const { kind, name, namespace, labels } = owner;
  const { selector } = recordOf((await cluster.get(kind, name, namespace))?.spec);
  const selects = compileSelector(
    (kind.kind === "ReplicationController" ? { matchLabels: selector } : selector) as LabelSelector | undefined,
  );
  const mutated = pod.metadata?.labels;
  if (selects(mutated)) return undefined;
  const key = changedLabels(owner, pod).find((one) => !selects({ ...labels, [one]: mutated?.[one] } as Labels));
  return {
    action: "deny",
    field: "metadata.labels",
    message:
      `the ${kind.kind} ${name} would not select its Pod after the change to ${key ?? "its labels"}; ` +
      "leave the label alone, or take it out of the selector",
  };
}
