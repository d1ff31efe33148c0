import {
  type AdmissionRequest,
  type Clock,
  type Context,
  type KubeClient,
  type Reservation,
  sleep,
} from "@pratique/core";
import { INGRESSES_BY_ROUTE, RouteConflicts } from "../admission/collisions.js";
import type { TenantNamespace } from "../admission/tenant-namespace.js";
import { Report } from "../report.js";
import type { Route } from "../routes.js";
import type { LedgerSpec } from "../schema/ledger.js";
import { type Attempt, attemptOf, MAX_OPEN_ATTEMPTS, openAttemptsIn } from "./attempt.js";
import { claimPaths, dropEmptyClaims, hostLedgerName, pathsHeldBy, releasePaths, settlePaths } from "./host-ledger.js";
import type { Ledgers } from "./ledgers.js";
import { claimQuota, quotaLedgerName, type QuotaRequest, releaseQuota, whyUnready } from "./quota-ledger.js";

export interface ReservationDependencies {
  ledgers: Ledgers;
  client: Pick<KubeClient, "get">;
  clock: Clock;
}

/** For how long a request waits for the leader to count. It leaves time to say so within the usual 10 s. */
const MAX_WAIT_MS = 7000;
const POLL_MS = 100;
const RELEASE_MS = 10_000;

/** The places that one request takes, in one ledger after another. */
export class LedgerReservation implements Reservation {
  readonly #report: Report;
  readonly #attempt: Attempt;
  readonly #undo: [ledger: string, edit: (spec: LedgerSpec, attempt: Attempt) => void][] = [];

  constructor(
    private readonly request: AdmissionRequest,
    private readonly tenantNamespace: TenantNamespace,
    private readonly dependencies: ReservationDependencies,
    private readonly context: Pick<Context, "signal" | "isAdvisory">,
  ) {
    this.#report = new Report(tenantNamespace.tenant.name);
    this.#attempt = attemptOf(request);
  }

  get findings(): Report["findings"] {
    return this.#report.findings;
  }

  /** Stops at the first denial. All requests go in one order, so that two cannot each take a half and both fail. */
  async take(routes: readonly Route[], quotas: readonly QuotaRequest[]): Promise<this> {
    const byHost = new Map<string, Route[]>();
    for (const route of routes) {
      const onHost = byHost.get(route.host) ?? [];
      byHost.set(route.host, onHost);
      onHost.push(route);
    }
    const steps = [
      ...[...byHost.keys()].sort().map((host) => () => this.#takePaths(host, byHost.get(host) ?? [])),
      ...quotas.map((quota) => () => this.#takeQuota(quota)),
    ];
    try {
      for (const step of steps) if (this.#stands(this.#report)) this.#report.addAll((await step()).findings);
      return this;
    } catch (error) {
      // What cannot be given back now expires.
      await this.release().catch(() => undefined);
      throw error;
    }
  }

  async release(): Promise<void> {
    const timeout = new AbortController();
    const cancel = this.dependencies.clock.setTimer(RELEASE_MS, () =>
      timeout.abort(new Error("the ledger could not be written")),
    );
    const releases = this.#undo
      .splice(0)
      .map(([name, edit]) =>
        this.dependencies.ledgers.change(name, (spec) => edit(spec, this.#attempt), timeout.signal),
      );
    await Promise.all(releases).finally(cancel);
  }

  /** Under an exception the object is admitted with no room too, and must still count. */
  #stands(report: Report): boolean {
    return !report.isDenied || this.context.isAdvisory === true;
  }

  async #takeQuota(request: QuotaRequest): Promise<Report> {
    const { ledgers, clock } = this.dependencies;
    const { tenant } = this.#report;
    const name = quotaLedgerName(tenant, request.quota.name);
    const edit = ({ quota: quotaLedger }: LedgerSpec): Report | string => {
      const report = new Report(tenant);
      const reason = whyUnready(quotaLedger, request);
      if (quotaLedger && reason === undefined)
        claimQuota(quotaLedger, request, this.#attempt, report, this.context.isAdvisory);
      return reason ?? report;
    };
    const giveUpAt = clock.now() + MAX_WAIT_MS;
    let outcome = await ledgers.change(name, edit, this.context.signal);
    while (typeof outcome === "string" && clock.now() < giveUpAt) {
      await sleep(clock, POLL_MS, this.context.signal);
      outcome = await ledgers.change(name, edit, this.context.signal);
    }
    if (typeof outcome === "string")
      return this.#denyForNow(`the quota ${request.quota.name}`, request.quota.path, outcome);
    if (this.#stands(outcome)) this.#undo.push([name, releaseQuota]);
    return outcome;
  }

  async #takePaths(host: string, routes: readonly Route[]): Promise<Report> {
    const name = hostLedgerName(host);
    const report = await this.dependencies.ledgers.change(
      name,
      (spec) => this.#editPaths(spec, host, routes),
      this.context.signal,
    );
    if (this.#stands(report)) this.#undo.push([name, releasePaths]);
    return report;
  }

  async #editPaths(spec: LedgerSpec, host: string, routes: readonly Route[]): Promise<Report> {
    const report = new Report(this.#report.tenant);
    const conflicts = new RouteConflicts(this.request, this.tenantNamespace, report);
    const claims = spec.host?.claims ?? [];
    if (openAttemptsIn(claims) >= MAX_OPEN_ATTEMPTS) {
      return this.#denyForNow(
        `the host "${host}"`,
        "spec.ingressOptions",
        `${MAX_OPEN_ATTEMPTS} reservations are open`,
      );
    }
    const among = (paths: Set<string>): Route[] =>
      routes.filter(({ spellings }) => spellings.some((path) => paths.has(path)));
    for (const claim of claims) {
      const { namespace, name } = claim;
      if (among(pathsHeldBy(claim)).length === 0 || !(await conflicts.isConflict(claim))) continue;
      // The Ingress may have gone since, and the leader need not have noticed for its paths to be free.
      if (claim.attempts.length === 0) {
        const address = { kind: INGRESSES_BY_ROUTE.kind, namespace, name };
        settlePaths(claim, host, await this.dependencies.client.get(address, { signal: this.context.signal }));
      }
      for (const route of among(pathsHeldBy(claim))) await conflicts.deny(route, claim);
    }
    if (this.#stands(report))
      claimPaths(spec, host, conflicts.self, this.#attempt, [...new Set(routes.flatMap(({ spellings }) => spellings))]);
    dropEmptyClaims(spec);
    return report;
  }

  #denyForNow(what: string, rule: string, reason: string): Report {
    const report = new Report(this.#report.tenant);
    report.deny(
      undefined,
      `${what} cannot be reserved now, so the request is denied`,
      rule,
      `${reason}; try again, or see the Tenant's status`,
    );
    return report;
  }
}
