import type { k8s } from "@pratique/core";
import { WORKLOADS_WEBHOOK } from "./workload-webhooks.js";

export type FailurePolicies = Readonly<Record<string, "Fail" | "Ignore">>;

/**
 * A webhook has one failure policy, so the namespaces that want the other get a copy of it. Conditions divide the requests,
 * since cluster-scoped objects would pass the namespace selectors of both.
 */
export function withFailurePolicies(webhooks: readonly object[], byNamespace: FailurePolicies = {}): object[] {
  return (webhooks as k8s.ValidatingWebhook[]).flatMap((webhook): k8s.ValidatingWebhook[] => {
    const { name, failurePolicy, matchConditions = [] } = webhook;
    const namespaces = Object.keys(byNamespace).filter((namespace) => byNamespace[namespace] !== failurePolicy);
    if (namespaces.length === 0 || name.endsWith(WORKLOADS_WEBHOOK)) return [webhook];
    const isListed = `has(request.namespace) && request.namespace in ${JSON.stringify(namespaces.sort())}`;
    const other = failurePolicy === "Ignore" ? "Fail" : "Ignore";
    return [
      {
        ...webhook,
        matchConditions: [...matchConditions, { name: "usual-failure-policy", expression: `!(${isListed})` }],
      },
      {
        ...webhook,
        name: `${other.toLowerCase()}-${name}`,
        failurePolicy: other,
        matchConditions: [...matchConditions, { name: "own-failure-policy", expression: isListed }],
      },
    ];
  });
}
