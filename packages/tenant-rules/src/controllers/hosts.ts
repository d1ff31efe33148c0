import { type Change, type Informer, jsonEqual } from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import { INGRESSES_BY_ROUTE } from "../admission/collisions.js";
import { isDecidedBy } from "../ledger/attempt.js";
import { dropEmptyClaims, hostLedgerName, pathsOn, settlePaths } from "../ledger/host-ledger.js";
import { routesOf } from "../routes.js";
import type { HostClaim, LedgerSpec } from "../schema/ledger.js";
import { AttemptTimer } from "./attempt-timer.js";
import { requeueAfter } from "./requeue.js";
import { type ControllerContext, specOf } from "./controller-context.js";

const { kind } = INGRESSES_BY_ROUTE;

/** Keeps each host's ledger true to the Ingresses. The cache only says where to look: every change follows a live read. */
export class HostController {
  readonly queue: WorkQueue<string>;
  readonly #timer: AttemptTimer;
  #ingresses: Informer | undefined;

  constructor(private readonly context: ControllerContext) {
    const { host, settings } = context;
    this.#timer = new AttemptTimer(host.clock, settings.reservationMs);
    this.queue = new WorkQueue<string>({
      ...host,
      name: "tenant-hosts",
      key: (hostname) => hostname,
      handle: (hostname, { signal }) => this.#reconcile(hostname, signal),
    });
    context.ledgers.subscribe(({ object }) => {
      const quotaLedger = specOf(object).host;
      if (quotaLedger) this.queue.add(quotaLedger.name);
    });
    // Early, so that an Ingress which comes and goes at once is not missed.
    context.onTenantChange((name) => {
      if ((context.tenant(name)?.spec.ingress.collisionScope ?? "Disabled") !== "Disabled") this.#watchIngresses();
    });
  }

  #watchIngresses(): Informer {
    if (this.#ingresses) return this.#ingresses;
    const informer = (this.#ingresses = this.context.connection.informers.hold(kind, this.context.host.signal));
    informer.subscribe((change) => this.#noteChange(change));
    return informer;
  }

  #noteChange({ type, object, previous }: Change): void {
    if (type === "DELETED") this.#timer.noteDeleted(object.metadata?.uid);
    for (const hostname of new Set([...routesOf(object), ...routesOf(previous)].map(({ host }) => host))) {
      if (this.context.ledgers.get(hostLedgerName(hostname), this.context.host.namespace)) this.queue.add(hostname);
    }
  }

  async #reconcile(hostname: string, signal: AbortSignal): Promise<Outcome> {
    const { client, host, ledgers, settings } = this.context;
    const ingresses = this.#watchIngresses();
    await ingresses.settled();
    const ledger = hostLedgerName(hostname);
    const cached = specOf(ledgers.get(ledger, host.namespace)).host?.claims ?? [];
    const { expired: ended, nextMs } = this.#timer.review(ledger, cached);
    for (const attempt of cached.flatMap(({ attempts }) => attempts))
      if (this.#timer.wasDeleted(attempt)) ended.add(attempt.ticket);

    const isStale = ({ namespace, name, paths, attempts }: HostClaim): boolean => {
      const ingress = ingresses.get(name, namespace);
      if (attempts.some((attempt) => ended.has(attempt.ticket) || isDecidedBy(ingress, attempt))) return true;
      return !jsonEqual(paths, pathsOn(hostname, ingress));
    };
    const settle = async (spec: LedgerSpec): Promise<void> => {
      const settling = (spec.host?.claims ?? []).filter(isStale);
      const stored = await Promise.all(
        settling.map(({ namespace, name }) => client.get({ kind, namespace, name }, { signal })),
      );
      settling.forEach((claim, i) => settlePaths(claim, hostname, stored[i], ended));
      dropEmptyClaims(spec);
    };
    if (cached.some(isStale)) await settings.live.ledgers.change(ledger, settle, signal);
    return requeueAfter(nextMs);
  }
}
