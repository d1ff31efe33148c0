import {
  type AdmissionRequest,
  apiVersionOf,
  type Host,
  type KubeClient,
  type KubeObject,
  type ObjectAddress,
} from "@pratique/core";
import { digestOf } from "../background/digest.js";
import { LEASE_KIND } from "../background/needs.js";
import type { KyvernoOptions } from "../kind.js";
import { idOf } from "./stored-policy.js";

/*
 * Once a namespaced policy is stored, nothing tells who wrote it, or whether the webhook saw it at all. So the webhook
 * notes in a Lease which generations had an author with the rights that the policy uses, and no other is applied.
 */

/** As a label its value is the installation's id, and as an annotation the generations that have passed. */
export const AUTHOR_CHECK = "pratique.dev/author-check";
/** On a policy. Whoever changes it is checked as the author. */
export const REVIEWED = "pratique.dev/reviewed";
const POLICY = "pratique.dev/policy";

/** By the UID, so that it does not hold for a new policy of the same name. */
export function checkAddressOf({ id, namespace }: Host, { metadata }: KubeObject): ObjectAddress {
  return { kind: LEASE_KIND, namespace, name: `${id}-author-check-${digestOf(metadata?.uid)}` };
}

export const policyIdIn = (lease: KubeObject): string => lease.metadata?.annotations?.[POLICY] ?? "";

const generationOf = ({ metadata }: KubeObject): string => String(metadata?.generation);

/** Webhooks that are someone else's may never send a policy here, and one could then never pass. */
export function isChecked(policy: KubeObject, lease: KubeObject | undefined, options: KyvernoOptions): boolean {
  if (!lease) return options.registersWebhooks !== true;
  return lease.metadata?.annotations?.[AUTHOR_CHECK]?.split(",").includes(generationOf(policy)) === true;
}

/** The stored generation keeps its result, since the request may still fail. */
export async function keepCheck(
  client: KubeClient,
  host: Host,
  { object, oldObject, hasPassed }: Pick<AdmissionRequest, "oldObject"> & { object: KubeObject; hasPassed: boolean },
  options: KyvernoOptions,
): Promise<void> {
  const address = checkAddressOf(host, object);
  const kept = oldObject && isChecked(oldObject, await client.get(address), options) ? [oldObject] : [];
  const generations = new Set([...kept, ...(hasPassed ? [object] : [])].map(generationOf));
  const metadata = {
    name: address.name,
    namespace: address.namespace,
    labels: { [AUTHOR_CHECK]: host.id },
    annotations: { [AUTHOR_CHECK]: [...generations].join(), [POLICY]: idOf(object) },
  };
  await client.apply(
    { apiVersion: apiVersionOf(LEASE_KIND), kind: LEASE_KIND.kind, metadata },
    { fieldManager: "pratique", force: true },
  );
}
