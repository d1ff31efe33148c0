import {
  type AdmissionRequest,
  type Clock,
  type Context,
  type Labels,
  type MaybePromise,
  type Reservation,
  sleep,
} from "@pratique/core";
import type { Report } from "../report.js";
import type { QuotaAttempt } from "../schema/ledger.js";
import { type Attempt, attemptOf } from "./attempt.js";
import type { Answer, ClaimQueue } from "./claim-queue.js";
import type { Ledgers } from "./ledgers.js";
import type { OtherWebhooks } from "./other-webhooks.js";
import { claimFor, LedgerTotal, quotaLedgerName, type QuotaRequest, releaseQuota, whyUnready } from "./quota-ledger.js";

export interface QuotaDependencies {
  ledgers: Ledgers;
  queue: ClaimQueue;
  clock: Clock;
  webhooks(): Pick<OtherWebhooks, "digest" | "timeoutMsFor">;
}

export interface Demand {
  request: AdmissionRequest;
  namespaceLabels: Labels | undefined;
  quotas: readonly QuotaRequest[];
  /** The same by the Tenant as it is now, for a request that has had to wait. Undefined if there is no telling. */
  current(): MaybePromise<readonly QuotaRequest[] | undefined>;
}

/** For how long a request waits for a count or a place. It leaves time to say so within the usual 10 s. */
const MAX_WAIT_MS = 7000;
const POLL_MS = 100;
/** So that a namespace whose Pods are refused again and again leaves a freed place to the others. */
const OWN_NAMESPACE_POLL_MS = 750;
const LEAST_HOLD_MS = 1000;

/** Denies what does not fit now, and takes nothing. */
export async function previewQuota(wanted: QuotaRequest, ledgers: Ledgers, report: Report): Promise<void> {
  const { quota: quotaLedger } = await ledgers.read(quotaLedgerName(wanted.tenant.name, wanted.quota.name));
  if (whyUnready(quotaLedger, wanted) === undefined)
    wanted.quota.admit(wanted.increase, new LedgerTotal(quotaLedger).takenBeside(wanted), report);
}

/** The places that one request takes in its quotas. */
export class QuotaReservation implements Reservation {
  findings: Report["findings"] = [];
  readonly #written = new Map<string, Attempt[]>();
  /** By then the request must be answered, since the leader may afterwards give a place back. */
  #answerBy = Infinity;

  constructor(
    private readonly demand: Demand,
    private readonly dependencies: QuotaDependencies,
    private readonly context: Pick<Context, "signal" | "isAdvisory">,
  ) {}

  /** Stops at the first denial. All requests go in one order, so that two cannot each take a half and both fail. */
  async take(): Promise<this> {
    const { clock, queue } = this.dependencies;
    const startedAt = clock.now();
    const giveUpAt = startedAt + MAX_WAIT_MS;
    try {
      let holdMs = Math.max(LEAST_HOLD_MS, 4 * queue.latencyMs * this.demand.quotas.length);
      while ((await this.#takeAll(holdMs, giveUpAt)) && clock.now() > this.#answerBy)
        holdMs = Math.max(2 * holdMs, 4 * (clock.now() - startedAt));
      return this;
    } catch (error) {
      // What cannot be given back now expires.
      await this.release().catch(() => undefined);
      throw error;
    }
  }

  async release(): Promise<void> {
    const written = [...this.#written];
    this.#written.clear();
    await Promise.all(written.map(([name, attempts]) => this.#giveBack(name, attempts)));
  }

  #giveBack(name: string, attempts: readonly Attempt[]): Promise<void> {
    return this.dependencies.ledgers.undo(name, (spec) => releaseQuota(spec, ...attempts));
  }

  /** False if it is denied. Under an exception the object is admitted with no room too, and must still count. */
  async #takeAll(holdMs: number, giveUpAt: number): Promise<boolean> {
    this.findings = [];
    this.#answerBy = Infinity;
    for (const wanted of this.demand.quotas) {
      const report = await this.#takeOne(wanted, holdMs, giveUpAt);
      this.findings.push(...(report?.findings ?? []));
      if (report?.isDenied && !this.context.isAdvisory) return false;
    }
    return true;
  }

  /** Undefined if the quota ceases to apply while the request waits. */
  async #takeOne(first: QuotaRequest, holdMs: number, giveUpAt: number): Promise<Report | undefined> {
    const { clock } = this.dependencies;
    for (let wanted: QuotaRequest | undefined = first; wanted;) {
      const { outcome, report, sharesNamespace } = await this.#apply(wanted, holdMs);
      const leftMs = giveUpAt - clock.now();
      if (outcome === "granted" || outcome === "full" || leftMs <= 0) return report;
      await sleep(clock, Math.min(sharesNamespace ? OWN_NAMESPACE_POLL_MS : POLL_MS, leftMs), this.context.signal);
      const current = await this.demand.current();
      if (current) wanted = current.find(({ quota }) => quota.name === first.quota.name);
    }
    return undefined;
  }

  async #apply(request: QuotaRequest, leastHoldMs: number): Promise<Answer> {
    const name = quotaLedgerName(request.tenant.name, request.quota.name);
    const attempt = this.#newAttempt(leastHoldMs);
    const application = { request, claim: claimFor(request, attempt), isForced: this.context.isAdvisory };
    const earlier = this.#written.get(name) ?? [];
    // A call that fails may have written all the same.
    this.#written.set(name, [...earlier, attempt]);
    const answer = await this.dependencies.queue.apply(name, application, this.context.signal);
    if (answer.outcome === "granted") {
      this.#answerBy = Math.min(this.#answerBy, (answer.sentAt ?? 0) + (attempt.holdMs ?? Infinity));
      return answer;
    }
    if (earlier.length > 0) this.#written.set(name, earlier);
    else this.#written.delete(name);
    if (answer.sentAt !== undefined) await this.#giveBack(name, [attempt]).catch(() => undefined);
    return answer;
  }

  #newAttempt(leastHoldMs: number): Omit<QuotaAttempt, "amounts"> {
    const { request, namespaceLabels } = this.demand;
    const others = this.dependencies.webhooks();
    const { digest: webhooks } = others;
    if (webhooks === undefined) return attemptOf(request);
    const holdMs = Math.ceil(Math.max(leastHoldMs, others.timeoutMsFor(request, namespaceLabels)));
    return { ...attemptOf(request), holdMs, webhooks };
  }
}
