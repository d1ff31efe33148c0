import {
  type AdmissionRequest,
  type ApiResource,
  isKubernetesController,
  isRecord,
  jsonEqual,
  type KubeObject,
  podTemplateOf,
  requestFor,
  type UserInfo,
  type Workload,
  workloadOf,
} from "@pratique/core";
import { namespaceOf } from "@pratique/matcher";
import { controllerOf, controllerPodOf } from "./controller-pod.js";

export const PODS: ApiResource = {
  ...{ group: "", version: "v1", kind: "Pod", resource: "pods" },
  namespaced: true,
  subresources: [],
};

/** The workloads that another one makes, and whose Pods have been judged with that one. */
const MADE_BY: Partial<Record<string, string>> = { ReplicaSet: "Deployment", Job: "CronJob" };

/** The kind of the workload that a request writes, if its Pods are to be judged. */
export function workloadIn(request: AdmissionRequest): Workload | undefined {
  const { kind, object, operation, subResource, userInfo } = request;
  if (kind.kind === "Pod" || subResource || !object || (operation !== "CREATE" && operation !== "UPDATE")) return;
  const workload = workloadOf(kind);
  if (!workload || object.metadata?.deletionTimestamp || isMadeBy(object, MADE_BY[kind.kind])) return;
  return isKubernetesController(userInfo) && keepsTemplate(request) ? undefined : workload;
}

export function keepsTemplate({ kind, object, oldObject }: AdmissionRequest): boolean {
  return !!object && !!oldObject && jsonEqual(podTemplateOf(object, kind), podTemplateOf(oldObject, kind));
}

/** The dry run in which the workload's controller creates a Pod. The API server has not yet filled in its defaults. */
export function podRequestFor(request: AdmissionRequest, workload: Workload): AdmissionRequest | undefined {
  const pod = request.object && controllerPodOf(request.object, workload, namespaceOf(request) || "default");
  if (!pod) return undefined;
  const account = controllerOf(workload);
  const user = account === undefined ? request.userInfo : serviceAccount(account);
  return requestFor({ uid: request.uid, resource: PODS, object: pod, oldObject: null, user, dryRun: true });
}

function isMadeBy({ metadata }: KubeObject, kind: string | undefined): boolean {
  const owners: unknown = metadata?.ownerReferences;
  if (kind === undefined || !Array.isArray(owners)) return false;
  // Other projects have kinds of these names, which hold no template that Pratique knows.
  const apiVersion = kind === "Deployment" ? "apps/v1" : "batch/v1";
  return owners.some((owner) => isRecord(owner) && owner.kind === kind && owner.apiVersion === apiVersion);
}

function serviceAccount(name: string): UserInfo {
  return {
    username: `system:serviceaccount:kube-system:${name}`,
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"],
  };
}
