import type { k8s } from "@pratique/core";
import type { Findings } from "../findings.js";
import type { ClusterReader } from "./cluster-reader.js";
import { withDefaultTolerations } from "./default-tolerations.js";
import { checkPodLimits, withDefaultResources } from "./limit-ranger.js";
import { defaultPriorityOf, SYSTEM_CLASSES, withPriority } from "./priority.js";
import { checkOverhead, withRuntimeClass } from "./runtime-class.js";
import { checkSecretUse, DEFAULT_ACCOUNT, withServiceAccount } from "./service-account.js";

/** What the plugins read for a new Pod. An object that is undefined is known to be missing. */
export interface PodContext {
  limitRanges: readonly k8s.LimitRange[];
  account: k8s.ServiceAccount | undefined;
  priority: Parameters<typeof withPriority>[1];
  runtimeClass: Parameters<typeof withRuntimeClass>[1];
}

/** In place of an object that may exist though it was not given, there is one that agrees with the Pod. */
export async function readPodContext(pod: k8s.Pod, cluster: ClusterReader): Promise<PodContext> {
  const { knowsAll, notice } = cluster.options;
  const namespace = pod.metadata?.namespace;
  const { serviceAccountName = DEFAULT_ACCOUNT, priorityClassName, runtimeClassName, ...spec } = pod.spec ?? {};
  const own: Partial<k8s.PodSpec> = spec;

  async function assume<T>(kind: "PriorityClass" | "RuntimeClass", name: string, stand: T): Promise<T | undefined> {
    if (await knowsAll(kind)) return undefined;
    notice(`the ${kind} ${name} is given nowhere; it is taken to exist, and to add nothing to a Pod`);
    return stand;
  }

  return {
    limitRanges: await cluster.list("LimitRange", namespace),
    account:
      (await cluster.get("ServiceAccount", serviceAccountName, namespace)) ??
      // A controller gives each namespace its default account.
      (serviceAccountName !== DEFAULT_ACCOUNT && (await knowsAll("ServiceAccount")) ? undefined : {}),
    priority: priorityClassName
      ? (SYSTEM_CLASSES.get(priorityClassName) ??
        (await cluster.get("PriorityClass", priorityClassName)) ??
        (await assume("PriorityClass", priorityClassName, {
          value: own.priority ?? 0,
          preemptionPolicy: own.preemptionPolicy,
        })))
      : defaultPriorityOf(await cluster.list("PriorityClass")),
    runtimeClass: runtimeClassName
      ? ((await cluster.get("RuntimeClass", runtimeClassName)) ??
        (await assume("RuntimeClass", runtimeClassName, { overhead: { podFixed: own.overhead } })))
      : {},
  };
}

/** The mutating plugins, in the API server's order. */
export function mutateNewPod(given: k8s.Pod, context: PodContext, findings: Findings): k8s.Pod {
  let pod = withDefaultResources(given, context.limitRanges);
  pod = withServiceAccount(pod, context.account, findings.denyAs("ServiceAccount"));
  pod = withPriority(pod, context.priority, findings.denyAs("Priority"));
  pod = withDefaultTolerations(pod);
  return withRuntimeClass(pod, context.runtimeClass, findings.denyAs("RuntimeClass"));
}

export function validateNewPod(pod: k8s.Pod, context: PodContext, findings: Findings): void {
  checkPodLimits(pod, context.limitRanges, findings.denyAs("LimitRanger"));
  checkSecretUse(pod, context.account, findings.denyAs("ServiceAccount"));
  checkOverhead(pod, context.runtimeClass, findings.denyAs("RuntimeClass"));
}
