import { apiVersionOf, type Host, isKubeError, type KubeClient, type KubeObject } from "@pratique/core";
import { digestOf } from "../background/digest.js";
import { LEASE_KIND } from "../background/needs.js";
import { idOf } from "./stored-policy.js";

/*
 * The modes `warn` and `audit` let in a namespaced policy that would lend its author rights, and once it is stored nothing
 * tells who wrote it. So the refusal is kept in a Lease, and that policy is never applied, in any mode.
 */

/** As a label its value is the installation's id, and as an annotation the refusal. */
export const REFUSAL = "pratique.dev/refusal";

/** By the UID, so that it holds through any edit, and not for a new policy of the same name. */
export const refusalNameOf = ({ id }: Host, { metadata }: KubeObject): string =>
  `${id}-refusal-${digestOf(metadata?.uid)}`;

export async function keepRefusal(client: KubeClient, host: Host, policy: KubeObject, message: string): Promise<void> {
  const metadata = {
    name: refusalNameOf(host, policy),
    namespace: host.namespace,
    labels: { [REFUSAL]: host.id },
    annotations: { [REFUSAL]: message, "pratique.dev/policy": idOf(policy) },
  };
  await client
    .create({ apiVersion: apiVersionOf(LEASE_KIND), kind: LEASE_KIND.kind, metadata })
    .catch((error: unknown) => {
      if (!isKubeError(error, "AlreadyExists")) throw error;
    });
}
