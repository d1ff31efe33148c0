import { type Host, isKubeError, type KubeClient } from "@pratique/core";
import { REPORT_KIND } from "./definitions.js";
import { labelsOf } from "./report.js";

/**
 * Lets whoever has `view`, `edit` or `admin` in a namespace read its reports, as a Tenant's owners do. An installed
 * server may not write such a role, and has it from its manifests.
 */
export async function ensureViewRole(client: KubeClient, { id, signal }: Host): Promise<void> {
  const labels = { ...labelsOf(id), "rbac.authorization.k8s.io/aggregate-to-view": "true" };
  const role = {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name: `${id}.view-reports`, labels },
    rules: [{ apiGroups: [REPORT_KIND.group], resources: ["reports"], verbs: ["get", "list", "watch"] }],
  };
  await client.create(role, { signal }).catch((error: unknown) => {
    if (!isKubeError(error, "AlreadyExists", "Forbidden")) throw error;
  });
}
