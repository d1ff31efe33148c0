import { addressOf, type Connection, type Host, isKubeError, type KubeObject, recordOf } from "@pratique/core";
import { WorkQueue } from "@pratique/watch-queue";
import { titleOf } from "../background/content.js";
import { labelValueOf, POLICY_NAME, type PolicyName } from "../background/generating/labels.js";
import { isSigned } from "../background/generating/signature.js";
import { isClone } from "../background/generating/sources.js";
import { DEFINITION_KIND, LEASE_KIND } from "../background/needs.js";
import { PROGRESS, progressAddress, progressIn, type SavedProgress } from "../background/progress.js";
import { TRIGGER_KIND, TRIGGER_OF, triggerLabelOf } from "../background/triggers/record.js";
import { Writer } from "../background/writer.js";
import { definitionNameOf } from "./definitions.js";
import type { StoredPolicies } from "./stored-policies.js";
import { addressOfId } from "./stored-policy.js";
import type { Supervisor } from "./supervisor.js";

interface Deleted {
  id: string;
  /** As it was last stored, if this leader saw it go. */
  last?: KubeObject | undefined;
}

/** Clears up after the policies that are deleted from the cluster, also while no leader runs. Resolves when it has stopped. */
export function clearUpAfterDeleted(
  stored: StoredPolicies,
  supervisor: Supervisor,
  host: Host,
  { client, informers }: Connection,
): Promise<void> {
  const { namespace, signal } = host;

  async function handle({ id, last }: Deleted): Promise<void> {
    const address = addressOfId(id);
    const { kind } = address.kind;
    const policy = { name: address.name, namespace: address.namespace };
    // Only the API server can say that it is gone. A cache may not be full, and a policy may have failed to load.
    const found = await client.get(address);
    if (stored.get(id) || stored.isOverridden(id) || (found && !found.metadata?.deletionTimestamp)) return;
    await supervisor.ended(id);
    const progress = progressIn(await client.get(progressAddress(host, id)));
    if (!progress?.stored) return;

    // Policies go with their CRD too, as when Kyverno is uninstalled, and nobody means their outputs to.
    const { metadata } = (await client.get({ kind: DEFINITION_KIND, name: definitionNameOf(kind) })) ?? {};
    const isMeant =
      metadata !== undefined && metadata.uid === progress.stored.definitionUid && !metadata.deletionTimestamp;
    if (isMeant && progress.ownsOutputs && (!last || ownsOutputs(last))) await deleteOutputs(policy, progress);
    const records = await client.list(TRIGGER_KIND, {
      namespace,
      labelSelector: `${TRIGGER_OF}=${triggerLabelOf(host.id, id)}`,
    });
    for (const record of records.items) await client.delete(addressOf(record));
    await client.delete(progressAddress(host, id));
  }

  async function deleteOutputs(
    policy: PolicyName,
    { policy: id, outputKinds, signingKey }: SavedProgress,
  ): Promise<void> {
    const selection = {
      namespace: policy.namespace,
      labelSelector: `${POLICY_NAME}=${labelValueOf(policy.name)}`,
      signal,
    };
    for (const kind of outputKinds) {
      const outputs = await client.list(kind, selection).then(
        ({ items }) => items,
        (error: unknown) => (isKubeError(error, "KindNotServed") ? [] : Promise.reject(error as Error)),
      );
      for (const output of outputs.filter((one) => isSigned(one, signingKey) && !isClone(one))) {
        if (stored.get(id) || signal.aborted) throw new Error("it was stopped, or the policy is back");
        if (host.ignoredNamespaces.includes(output.metadata?.namespace ?? "")) continue;
        await Writer.of(client, host.clock).delete(output, "Background");
        host.log.info({ policy: id, object: titleOf(output) }, "deleted what a deleted policy had generated");
      }
    }
  }

  const coalesce = (earlier: Deleted, later: Deleted): Deleted => (later.last ? later : earlier);
  const queue = new WorkQueue<Deleted>({
    ...host,
    name: "deleted-policies",
    key: ({ id }) => id,
    coalesce,
    handle,
    drainMs: 0,
  });
  stored.subscribe(signal, (id, last) => last && queue.add({ id, last }));
  informers
    .hold(LEASE_KIND, signal, { namespace, labelSelector: `${PROGRESS}=${host.id}` })
    .subscribe(({ type, object }) => {
      const progress = type === "ADDED" ? progressIn(object) : undefined;
      if (progress?.stored && !stored.get(progress.policy)) queue.add({ id: progress.policy });
    });
  return queue.stopped;
}

/** An edit just before the deletion may not have reached the saved progress. */
function ownsOutputs({ spec }: KubeObject): boolean {
  const { synchronize, orphanDownstreamOnPolicyDelete } = recordOf(recordOf(spec).evaluation);
  return recordOf(synchronize).enabled === true && recordOf(orphanDownstreamOnPolicyDelete).enabled !== true;
}
