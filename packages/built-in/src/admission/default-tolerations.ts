import type { k8s } from "@pratique/core";

const TAINTS = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

/** A Pod that says nothing of a node that fails stays on it for five minutes. */
export function withDefaultTolerations(pod: k8s.Pod): k8s.Pod {
  if (!pod.spec) return pod;
  const { tolerations = [] } = pod.spec;
  const added = TAINTS.filter(
    (taint) => !tolerations.some(({ key = taint, effect = "NoExecute" }) => key === taint && effect === "NoExecute"),
  ).map((key): k8s.Toleration => ({ key, operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 }));
  return added.length === 0 ? pod : { ...pod, spec: { ...pod.spec, tolerations: [...tolerations, ...added] } };
}
