import { Report } from "../report.js";
import type { QuotaClaim, QuotaLedger } from "../schema/ledger.js";
import { MAX_OPEN_ATTEMPTS, openAttemptsIn } from "./attempt.js";
import { LedgerTotal, type QuotaRequest, whyUnready } from "./quota-ledger.js";

export interface Application {
  request: QuotaRequest;
  claim: QuotaClaim;
  /** It gets its place even with no room. */
  isForced?: boolean;
}

export interface Decision {
  /** `reserved`: only reservations are in the way, and they may yet end. `unready`: the ledger cannot tell. */
  outcome: "granted" | "full" | "reserved" | "unready";
  /** What does not fit, or why the ledger cannot tell. */
  report: Report;
  /** Whether some of the reservations are from the request's own namespace. */
  sharesNamespace?: boolean;
}

/** Judges each application in turn, beside what the ledger holds and those before it that were granted. */
export function decide(quotaLedger: QuotaLedger | undefined, applications: readonly Application[]): Decision[] {
  const total = new LedgerTotal(quotaLedger);
  const claims = quotaLedger?.claims ?? [];
  let open = openAttemptsIn(claims);
  return applications.map(({ request, claim, isForced }): Decision => {
    const { quota, increase, tenant, namespace } = request;
    const crowded = open < MAX_OPEN_ATTEMPTS ? undefined : `${MAX_OPEN_ATTEMPTS} reservations are open`;
    const reason = whyUnready(quotaLedger, request) ?? crowded;
    if (reason !== undefined)
      return { outcome: "unready", report: denyForNow(tenant.name, quota.title, quota.path, reason) };
    const report = new Report(tenant.name);
    if (quota.admit(increase, total.takenBeside(request), report) || isForced) {
      total.add(claim);
      open++;
      return { outcome: "granted", report };
    }
    if (!quota.admit(increase, total.used, new Report(tenant.name))) return { outcome: "full", report };
    return { outcome: "reserved", report, sharesNamespace: claims.some((other) => other.namespace === namespace) };
  });
}

export function denyForNow(tenant: string, what: string, rule: string, reason: string): Report {
  const report = new Report(tenant);
  const advice = `${reason}; try again, or see the Tenant's status`;
  report.deny(undefined, `${what} cannot be reserved now, so the request is denied`, rule, advice);
  return report;
}
