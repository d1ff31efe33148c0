import type { KubeObject } from "@pratique/core";
import { labelsOf } from "../installation.js";
import type { InstallModel, Slots } from "./model.js";
import { podLabelsOf, serverPodOf } from "./pod.js";

/** Only for a model whose `role` is `admission`. No Service leads to its Pods. */
export function controllersDeploymentOf(model: InstallModel, slots: Slots): KubeObject {
  const { id } = model;
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: `${id}-controllers`, labels: labelsOf(id), namespace: slots.namespace },
    spec: {
      replicas: slots.value("controllerReplicas"),
      selector: { matchLabels: podLabelsOf(id, "controllers") },
      strategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
      template: serverPodOf(model, slots, "controllers"),
    },
  };
}
