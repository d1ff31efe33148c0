import { addressOf, type Connection, type Host, type ObjectAddress } from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import { LEASE_KIND } from "../background/needs.js";
import { UNDECIDED_MS } from "../background/triggers/record.js";
import { AUTHOR_CHECK, checkAddressOf, policyIdIn } from "./author-checks.js";
import { isNamespaced } from "./definitions.js";
import type { StoredPolicies } from "./stored-policies.js";
import { addressOfId } from "./stored-policy.js";

interface Check {
  lease: ObjectAddress;
  id: string;
  dueAt: number;
}

/** Deletes the Leases of policies that are gone, or whose creation failed after the webhook. Resolves when it has stopped. */
export function deleteStaleChecks(
  stored: StoredPolicies,
  host: Host,
  { client, informers }: Connection,
): Promise<void> {
  const { clock, namespace, signal } = host;

  async function handle({ lease, id, dueAt }: Check): Promise<Outcome> {
    if (clock.now() < dueAt) return { requeueAfterMs: dueAt - clock.now() };
    const cached = stored.get(id)?.object;
    if (cached && checkAddressOf(host, cached).name === lease.name) return undefined;
    // Only the API server can say that it is gone. One that is being deleted is never applied again.
    const found = await client.get(addressOfId(id));
    if (!found || found.metadata?.deletionTimestamp || checkAddressOf(host, found).name !== lease.name)
      await client.delete(lease);
    return undefined;
  }

  const key = ({ lease }: Check): string => lease.name;
  const queue = new WorkQueue<Check>({ ...host, name: "author-checks", key, handle, drainMs: 0 });
  stored.subscribe(signal, (id, last) => {
    if (last && isNamespaced(last.kind ?? "")) queue.add({ lease: checkAddressOf(host, last), id, dueAt: 0 });
  });
  informers
    .hold(LEASE_KIND, signal, { namespace, labelSelector: `${AUTHOR_CHECK}=${host.id}` })
    .subscribe(({ type, object }) => {
      if (type === "ADDED")
        queue.add({ lease: addressOf(object), id: policyIdIn(object), dueAt: clock.now() + UNDECIDED_MS });
    });
  return queue.stopped;
}
