import {
  type ApiResource,
  type Change,
  type GroupVersionKind,
  type Informer,
  jsonEqual,
  kindKey,
  qualifiedResource,
} from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import { holderOf, INGRESSES_BY_ROUTE } from "../admission/collisions.js";
import { isDecidedBy } from "../ledger/attempt.js";
import { dropEmptyClaims, hostLedgerName, kindOfHolder, pathsOn, settlePaths } from "../ledger/host-ledger.js";
import { routesOf } from "../routes.js";
import type { HostClaim, LedgerSpec } from "../schema/ledger.js";
import { AttemptExpiry } from "./attempt-expiry.js";
import { requeueAfter } from "./requeue.js";
import { type ControllerContext, specOf } from "./controller-context.js";

/** Keeps each host's ledger true to the Ingresses and routes. The cache only says where to look: every change follows a live read. */
export class HostController {
  readonly queue: WorkQueue<string>;
  readonly #expiry: AttemptExpiry;
  readonly #informers = new Map<string, Informer>();

  constructor(private readonly context: ControllerContext) {
    const { host } = context;
    this.#expiry = new AttemptExpiry(context);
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
    context.onSpecChange((name) => {
      if ((context.tenant(name)?.spec.ingress.collisionScope ?? "Disabled") !== "Disabled")
        this.#watch(INGRESSES_BY_ROUTE.kind);
    });
  }

  #watch(kind: GroupVersionKind): Informer {
    let informer = this.#informers.get(kindKey(kind));
    if (informer) return informer;
    informer = this.context.connection.informers.hold(kind, this.context.host.signal);
    this.#informers.set(kindKey(kind), informer);
    informer.subscribe((change) => this.#noteChange(change));
    return informer;
  }

  #noteChange({ type, object, previous }: Change): void {
    if (type === "DELETED") this.#expiry.timer.noteDeleted(object.metadata?.uid);
    for (const hostname of new Set([...routesOf(object), ...routesOf(previous)].map(({ host }) => host))) {
      if (this.context.ledgers.get(hostLedgerName(hostname), this.context.host.namespace)) this.queue.add(hostname);
    }
  }

  async #reconcile(hostname: string, signal: AbortSignal): Promise<Outcome> {
    const { client, host, ledgers, settings } = this.context;
    const ledger = hostLedgerName(hostname);
    const cached = specOf(ledgers.get(ledger, host.namespace)).host?.claims ?? [];
    const kinds = new Map<string | undefined, ApiResource | undefined>();
    const caches = new Map<string, Informer>();
    for (const claim of cached) {
      if (kinds.has(claim.kind)) continue;
      const kind = await kindOfHolder(claim, settings.live.cluster);
      const served = kind && (await client.resourceOf(kind, { signal }));
      kinds.set(claim.kind, served);
      if (!served) continue;
      caches.set(qualifiedResource(served), this.#watch(served));
      await this.#watch(served).settled();
    }
    const claims = cached.map((claim) => {
      const served = kinds.get(claim.kind);
      return { ...claim, resource: served ? qualifiedResource(served) : "" };
    });
    const { abandoned, expired, nextMs } = await this.#expiry.review(ledger, claims, (one) => caches.get(one), signal);
    // What is stored is read live below, so after the timeout a cache that lags is no reason to wait.
    const ended = new Set([...abandoned, ...expired]);
    for (const attempt of cached.flatMap(({ attempts }) => attempts))
      if (this.#expiry.timer.wasDeleted(attempt)) ended.add(attempt.ticket);

    const isStale = ({ kind: written, namespace, name, parents, paths, attempts }: HostClaim): boolean => {
      if (!kinds.has(written)) return false;
      const kind = kinds.get(written);
      const object = kind && this.#watch(kind).get(name, namespace);
      if (attempts.some((attempt) => ended.has(attempt.ticket) || isDecidedBy(object, attempt))) return true;
      const hasMoved =
        object && attempts.length === 0 && !jsonEqual(parents, holderOf(object, namespace, name).parents);
      return hasMoved === true || !jsonEqual(paths, pathsOn(hostname, object));
    };
    const settle = async (spec: LedgerSpec): Promise<void> => {
      const settling = (spec.host?.claims ?? []).filter(isStale);
      const stored = await Promise.all(
        settling.map(async ({ kind: written, namespace, name }) => {
          const kind = kinds.get(written);
          return kind && (await client.get({ kind, namespace, name }, { signal }));
        }),
      );
      settling.forEach((claim, i) => settlePaths(claim, hostname, stored[i], ended));
      dropEmptyClaims(spec);
    };
    if (cached.some(isStale)) await settings.live.ledgers.change(ledger, settle, signal);
    return requeueAfter(nextMs);
  }
}
