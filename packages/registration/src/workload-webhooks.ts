import type { k8s } from "@pratique/core";

/** The webhook that gets workloads for the sake of their Pods. */
export const WORKLOADS_WEBHOOK = "workloads.pratique.dev";

/** What these write either keeps its template, or has the template of a workload that was judged. */
const CONTROLLERS = [
  "system:kube-controller-manager",
  ...["cronjob-controller", "deployment-controller", "generic-garbage-collector"].map(
    (name) => `system:serviceaccount:kube-system:${name}`,
  ),
];

export const IS_NO_CONTROLLER: k8s.MatchCondition = {
  name: "not-a-controller",
  expression: `!(has(request.userInfo.username) && request.userInfo.username in ${JSON.stringify(CONTROLLERS)})`,
};
