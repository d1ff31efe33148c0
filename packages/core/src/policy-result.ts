import type { Phase, PolicyFinding } from "./admission.js";
import type { KubeObject } from "./objects.js";
import type { PolicyMetadata } from "./plugin.js";

/** What one policy did with one request. A mutator that is reinvoked has two results. */
export interface PolicyResult extends PolicyMetadata {
  id: string;
  policy: string;
  phase: Phase | "reserve";
  /** `fail` is a denial or an audit finding. `error` is a failure to decide, whatever `onError` then made of it. */
  result: "pass" | "fail" | "warn" | "error" | "skip";
  /** Why it was skipped, or what went wrong. */
  reason?: string;
  /** The exception that skipped the policy, or changed its findings. */
  exception?: string;
  findings: readonly PolicyFinding[];
  /** What a mutator made of the object, if it changed it. */
  change?: { before: KubeObject; after: KubeObject };
  /** What the policy told its `trace`. */
  notes: string[];
}

/** Fills in how a policy's run ended. `skipped` is the policy's own reason not to apply. */
export function conclude(
  result: PolicyResult,
  findings: readonly PolicyFinding[],
  failure: string | undefined,
  skipped: string | undefined,
): void {
  result.findings = findings;
  if (result.exception !== undefined && findings.length === 0 && !result.change) return;
  if (failure !== undefined) Object.assign(result, { result: "error", reason: failure });
  else if (findings.length > 0) result.result = findings.every(({ action }) => action === "warn") ? "warn" : "fail";
  else if (skipped === undefined || result.change) result.result = "pass";
  else result.reason = skipped;
}
