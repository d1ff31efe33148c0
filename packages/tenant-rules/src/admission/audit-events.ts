import {
  type AdmissionRequest,
  apiVersionOf,
  type Finding,
  type Host,
  type KubeClient,
  type KubeObject,
  messageOf,
} from "@pratique/core";

const BURST = 10;
const REFILL_MS = 6000;
const MAX_MESSAGE_LENGTH = 1024;

/** Writes audit findings as Events: for each Tenant, ten at once and then ten a minute. */
export class AuditEvents {
  /** By Tenant, the time at which its whole burst is back. */
  readonly #restedAt = new Map<string, number>();

  constructor(
    private readonly client: Pick<KubeClient, "create">,
    private readonly host: Pick<Host, "clock" | "log" | "signal">,
  ) {}

  /** The request does not wait for them. */
  record(request: AdmissionRequest, tenant: string, findings: readonly Finding[]): void {
    if (request.dryRun) return;
    const { clock, log, signal } = this.host;
    for (const { action, message } of findings) {
      if (action !== "audit" || !this.#takeTurn(tenant)) continue;
      this.client.create(eventFor(request, message, clock.now()), { signal }).catch((error: unknown) => {
        if (!signal.aborted) log.warn({ tenant, reason: messageOf(error) }, "could not write an audit Event");
      });
    }
  }

  forget(tenant: string): void {
    this.#restedAt.delete(tenant);
  }

  #takeTurn(tenant: string): boolean {
    const now = this.host.clock.now();
    const restedAt = Math.max(this.#restedAt.get(tenant) ?? now, now) + REFILL_MS;
    if (restedAt > now + BURST * REFILL_MS) return false;
    this.#restedAt.set(tenant, restedAt);
    return true;
  }
}

function eventFor({ kind, object }: AdmissionRequest, message: string, now: number): KubeObject {
  const { name, namespace, uid } = object?.metadata ?? {};
  const time = new Date(now).toISOString();
  return {
    apiVersion: "v1",
    kind: "Event",
    // That is where Kubernetes wants the Events of a cluster-scoped object.
    metadata: { generateName: "tenant-audit-", namespace: namespace ?? "default" },
    involvedObject: { apiVersion: apiVersionOf(kind), kind: kind.kind, name, namespace, uid },
    type: "Warning",
    reason: "TenantAudit",
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    source: { component: "pratique" },
    firstTimestamp: time,
    lastTimestamp: time,
    count: 1,
  };
}
