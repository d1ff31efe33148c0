import type { k8s } from "@pratique/core";
import { type Defaulters, fill, type Sparse } from "./defaulters.js";
import { defaultPullPolicy } from "./image-pull-policy.js";
import { defaultPodLevelResources, roundResources } from "./resources.js";

function defaultContainer(container: Sparse<k8s.Container>): void {
  fill(container, {
    imagePullPolicy: defaultPullPolicy(container.image),
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
  });
}

const defaultFileMode = (source: { defaultMode?: number }): void => fill(source, { defaultMode: 0o644 });

/** These apply to a Pod, but not to a template. */
function defaultPod({ spec = {} }: Sparse<k8s.Pod>): void {
  spec.enableServiceLinks ??= true;
  if ((spec.terminationGracePeriodSeconds ?? 0) < 0) spec.terminationGracePeriodSeconds = 1;
  for (const { resources, ports } of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) {
    if (resources?.limits) resources.requests = { ...resources.limits, ...resources.requests };
    for (const port of ports ?? []) if (spec.hostNetwork && port.containerPort) port.hostPort ??= port.containerPort;
  }
  defaultPodLevelResources(spec);
}

export const podDefaults: Defaulters = {
  Pod: defaultPod,
  PodSpec(spec: Sparse<k8s.PodSpec>) {
    fill(spec, {
      dnsPolicy: "ClusterFirst",
      restartPolicy: "Always",
      schedulerName: "default-scheduler",
      securityContext: {},
      terminationGracePeriodSeconds: 30,
    });
    const account = spec.serviceAccountName ?? spec.serviceAccount;
    if (account !== undefined) spec.serviceAccount = spec.serviceAccountName = account;
    roundResources(spec.overhead);
  },
  Container: defaultContainer,
  EphemeralContainer: defaultContainer,
  ResourceRequirements: ({ limits, requests }: k8s.ResourceRequirements) => roundResources(limits, requests),
  Probe: (probe: k8s.Probe) =>
    fill(probe, { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
  HTTPGetAction: (action: Sparse<k8s.HTTPGetAction>) => fill(action, { path: "/", scheme: "HTTP" }),
  ObjectFieldSelector: (selector: Sparse<k8s.ObjectFieldSelector>) => fill(selector, { apiVersion: "v1" }),
  Volume(volume: k8s.Volume) {
    if (Object.keys(volume).every((field) => field === "name")) volume.emptyDir = {};
  },
  SecretVolumeSource: defaultFileMode,
  ConfigMapVolumeSource: defaultFileMode,
  DownwardAPIVolumeSource: defaultFileMode,
  ProjectedVolumeSource: defaultFileMode,
  ServiceAccountTokenProjection: (token: Sparse<k8s.ServiceAccountTokenProjection>) =>
    fill(token, { expirationSeconds: 3600 }),
  HostPathVolumeSource: (source: Sparse<k8s.HostPathVolumeSource>) => fill(source, { type: "" }),
};
