import { type Host, type KubeClient, type KubeObject, NAMESPACE_KIND } from "@pratique/core";
import { finalize, WorkQueue } from "@pratique/watch-queue";
import type { Directory } from "../directory.js";
import { TENANT_FINALIZER, TENANT_KIND, TENANT_LABEL } from "../names.js";
import { requeueAfter } from "./requeue.js";

const RECHECK_MS = 5000;

/** Lets a Tenant that is being deleted go, if it has no namespace. */
export function finalizeTenant(
  client: KubeClient,
  tenant: KubeObject,
  directory: Directory,
  signal: AbortSignal,
): Promise<void> {
  const name = tenant.metadata?.name ?? "";
  // By a live read, since the cache may lack one that was made a moment ago.
  async function hasNoNamespace(): Promise<boolean> {
    // A name that is too long for a label's value is in no label.
    if (name.length > 63) return true;
    const { items } = await client.list(NAMESPACE_KIND, { labelSelector: `${TENANT_LABEL}=${name}`, signal });
    return items.every(({ metadata }) => directory.isSkipped(metadata?.name ?? ""));
  }
  return finalize(client, tenant, TENANT_FINALIZER, hasNoNamespace, { signal });
}

/** Does that for every Tenant until `host.signal` aborts, where the status controller does not run. */
export function finalizeTenants(host: Host, directory: Directory): void {
  if (!host.connection) return;
  const { client, informers } = host.connection;
  const tenants = informers.hold(TENANT_KIND, host.signal);
  const waits = ({ metadata }: KubeObject): boolean =>
    Boolean(metadata?.deletionTimestamp && metadata.finalizers?.includes(TENANT_FINALIZER));
  const queue = new WorkQueue<string>({
    ...host,
    name: "tenant-finalizer",
    key: (name) => name,
    async handle(name, { signal }) {
      const tenant = tenants.get(name);
      if (!tenant || !waits(tenant)) return undefined;
      await finalizeTenant(client, tenant, directory, signal);
      return requeueAfter(RECHECK_MS);
    },
  });
  tenants.subscribe(({ object }) => {
    if (waits(object)) queue.add(object.metadata?.name ?? "");
  });
}
