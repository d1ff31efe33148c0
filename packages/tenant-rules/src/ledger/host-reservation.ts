import type { AdmissionRequest, Context, KubeClient, Reservation } from "@pratique/core";
import { RouteConflicts } from "../admission/collisions.js";
import type { TenantNamespace } from "../admission/tenant-namespace.js";
import { Report } from "../report.js";
import type { Route } from "../routes.js";
import type { LedgerSpec } from "../schema/ledger.js";
import { type Attempt, attemptOf, MAX_OPEN_ATTEMPTS, openAttemptsIn } from "./attempt.js";
import { denyForNow } from "./decision.js";
import {
  claimPaths,
  dropEmptyClaims,
  hostLedgerName,
  kindOfHolder,
  pathsHeldBy,
  releasePaths,
  settlePaths,
} from "./host-ledger.js";
import type { Ledgers } from "./ledgers.js";
import type { OtherWebhooks } from "./other-webhooks.js";

export interface HostDependencies {
  ledgers: Ledgers;
  client: Pick<KubeClient, "get">;
  webhooks(): Pick<OtherWebhooks, "digest" | "timeoutMsFor">;
}

/** The paths that one request takes, on one host after another. */
export class HostReservation implements Reservation {
  readonly #report: Report;
  readonly #attempt: Attempt;
  readonly #written: string[] = [];

  constructor(
    private readonly request: AdmissionRequest,
    private readonly tenantNamespace: TenantNamespace,
    private readonly dependencies: HostDependencies,
    private readonly context: Pick<Context, "signal" | "isAdvisory">,
  ) {
    this.#report = new Report(tenantNamespace.tenant.name);
    const others = dependencies.webhooks();
    const { digest: webhooks } = others;
    // These kinds count our own webhook among the others, so the time covers this call too. With 0 it was not seen.
    const holdMs = others.timeoutMsFor(request, tenantNamespace.namespace.metadata?.labels);
    this.#attempt = { ...attemptOf(request), ...(webhooks !== undefined && holdMs > 0 && { holdMs, webhooks }) };
  }

  get findings(): Report["findings"] {
    return this.#report.findings;
  }

  /** Stops at the first denial. All requests go in one order, so that two cannot each take a half and both fail. */
  async take(routes: readonly Route[]): Promise<this> {
    const byHost = new Map<string, Route[]>();
    for (const route of routes) {
      const onHost = byHost.get(route.host) ?? [];
      byHost.set(route.host, onHost);
      onHost.push(route);
    }
    try {
      for (const host of [...byHost.keys()].sort()) {
        if (!this.#stands(this.#report)) break;
        this.#report.addAll((await this.#takePaths(host, byHost.get(host) ?? [])).findings);
      }
      return this;
    } catch (error) {
      // What cannot be given back now expires.
      await this.release().catch(() => undefined);
      throw error;
    }
  }

  async release(): Promise<void> {
    const { ledgers } = this.dependencies;
    const edit = (spec: LedgerSpec): void => releasePaths(spec, this.#attempt);
    await Promise.all(this.#written.splice(0).map((name) => ledgers.undo(name, edit)));
  }

  /** Under an exception the object is admitted with no room too, and must still count. */
  #stands(report: Report): boolean {
    return !report.isDenied || this.context.isAdvisory === true;
  }

  async #takePaths(host: string, routes: readonly Route[]): Promise<Report> {
    const name = hostLedgerName(host);
    const report = await this.dependencies.ledgers.change(
      name,
      (spec) => this.#editPaths(spec, host, routes),
      this.context.signal,
    );
    if (this.#stands(report)) this.#written.push(name);
    return report;
  }

  async #editPaths(spec: LedgerSpec, host: string, routes: readonly Route[]): Promise<Report> {
    const report = new Report(this.#report.tenant);
    const conflicts = new RouteConflicts(this.request, this.tenantNamespace, report);
    const claims = spec.host?.claims ?? [];
    if (openAttemptsIn(claims) >= MAX_OPEN_ATTEMPTS) {
      return denyForNow(
        this.#report.tenant,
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
      // The object may have gone since, and the leader need not have noticed for its paths to be free.
      if (claim.attempts.length === 0) {
        const kind = await kindOfHolder(claim, this.tenantNamespace.cluster);
        const { signal } = this.context;
        settlePaths(claim, host, kind && (await this.dependencies.client.get({ kind, namespace, name }, { signal })));
      }
      for (const route of among(pathsHeldBy(claim))) await conflicts.deny(route, claim);
    }
    if (this.#stands(report))
      claimPaths(spec, host, conflicts.self, this.#attempt, [...new Set(routes.flatMap(({ spellings }) => spellings))]);
    dropEmptyClaims(spec);
    return report;
  }
}
