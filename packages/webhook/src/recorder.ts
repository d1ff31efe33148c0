import type { AdmissionRequest, ExceptionUse, Finding, Logger, Phase, PolicyFinding } from "@pratique/core";
import { clip, summaryOf } from "./finding-text.js";
import type { AdmissionMetrics } from "./metrics.js";
import type { Refusal } from "./refusal.js";

/** Logs and counts how calls end. Messages can quote an object's values, so no level logs those about a Secret. */
export class Recorder {
  constructor(
    private readonly log: Logger,
    private readonly metrics?: AdmissionMetrics,
  ) {}

  verdict(
    phase: Phase,
    request: AdmissionRequest,
    findings: readonly PolicyFinding[],
    elapsedMs: number,
    exceptions?: readonly ExceptionUse[],
  ): void {
    let decision: "allowed" | "denied" = "allowed";
    let level: "debug" | "info" = "debug";
    for (const finding of findings) {
      this.metrics?.countFinding(finding);
      if (finding.action === "deny") decision = "denied";
      if (finding.action !== "warn") level = "info";
    }
    this.metrics?.countRequest(phase, decision, elapsedMs);
    if (this.log.isLevelEnabled?.(level) === false) return;
    const fields = Object.assign(identify(phase, request), {
      deniedBy: policiesThat("deny", findings),
      auditedBy: policiesThat("audit", findings),
      warnedBy: policiesThat("warn", findings),
      exceptedBy: exceptions && [...new Set(exceptions.map(({ exception }) => exception))],
      reason: reasonOf(request, findings),
    });
    this.log[level](fields, decision);
  }

  refusal(phase: Phase, request: AdmissionRequest | undefined, refusal: Refusal, elapsedMs: number): void {
    const { reason, uid, cause } = refusal;
    this.metrics?.countRequest(phase, "refused", elapsedMs);
    this.metrics?.countRefusal(reason);
    const fields = { ...(request ? identify(phase, request) : { phase, uid: shorten(uid) }), reason };
    if (reason === "error") this.log.error({ ...fields, stack: stackWithoutMessage(cause) }, "refused");
    else this.log.warn(fields, "refused");
  }

  /** Anyone who can reach the port can cause this, so it stays out of the default log. */
  turnedAway(phase: Phase, reason: "unauthorized" | "unverified"): void {
    this.metrics?.countRefusal(reason);
    this.log.debug({ phase, reason }, "refused");
  }
}

function identify(phase: Phase, request: AdmissionRequest): object {
  return {
    phase,
    uid: shorten(request.uid),
    operation: request.operation,
    resource: shorten(request.resource.resource),
    subResource: shorten(request.subResource),
    namespace: shorten(request.namespace),
    // Not `name`, which pino keeps for the logger's own.
    objectName: shorten(request.name ?? request.oldObject?.metadata?.name),
    user: shorten(request.userInfo.username),
    dryRun: request.dryRun === true || undefined,
  };
}

/** While mutating, the API server has not yet checked a name's length. */
function shorten(text: string | null | undefined): string | undefined {
  return text ? clip(text, 256) : undefined;
}

function policiesThat(action: Finding["action"], findings: readonly PolicyFinding[]): string[] | undefined {
  const policies = findings.filter((finding) => finding.action === action).map(({ policy }) => policy);
  return policies.length > 0 ? [...new Set(policies)] : undefined;
}

/** What the findings of the strongest action say. */
function reasonOf({ resource }: AdmissionRequest, findings: readonly PolicyFinding[]): string | undefined {
  const strongest = (["deny", "audit", "warn"] as const).find((one) => findings.some(({ action }) => action === one));
  if (!strongest) return undefined;
  if (resource.resource === "secrets") return "withheld, as it may quote the Secret";
  return summaryOf(findings.filter(({ action }) => action === strongest));
}

function stackWithoutMessage(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const [heading, stack = ""] = [String(error), error.stack];
  return stack.startsWith(heading) ? error.name + stack.slice(heading.length) : error.name;
}
