import type { Finding, PolicyFinding } from "./admission.js";
import { messageOf } from "./errors.js";
import { isRecord } from "./json.js";
import type { Policy } from "./plugin.js";
import type { Runnable } from "./runnable.js";

const ACTIONS: readonly unknown[] = ["deny", "warn", "audit"] satisfies Finding["action"][];

/** Throws for any other answer than a list of findings, so that a mistyped denial cannot count as consent. */
export function checkFindings(answer: unknown): readonly Finding[] {
  if (!Array.isArray(answer)) throw new TypeError("it must return a list of findings, which may be empty");
  for (const finding of answer as unknown[]) {
    if (!isRecord(finding) || !ACTIONS.includes(finding.action) || typeof finding.message !== "string") {
      throw new TypeError('a finding needs a message, and an action that is "deny", "warn" or "audit"');
    }
  }
  return answer as Finding[];
}

export function failureMessage(error: unknown): string {
  return `Action failed: ${messageOf(error)}`;
}

export function underOnError(findings: readonly Finding[], { policy, id }: Runnable<Policy>): PolicyFinding[] {
  const kept: PolicyFinding[] = [];
  for (const finding of findings) {
    const onError = finding.failure === "ignorable" ? policy.onError : undefined;
    if (onError === "ignore") continue;
    const attributed = attribute(onError === "audit" ? { ...finding, action: "audit" } : finding, policy.name, id);
    if (policy.severity) attributed.severity = policy.severity;
    kept.push(attributed);
  }
  return kept;
}

/** Of equal findings the last is kept, in the place of the first. */
export function withoutRepeats(findings: readonly PolicyFinding[]): PolicyFinding[] {
  return [...new Map(findings.map((finding) => [findingKey(finding), finding])).values()];
}

export function findingKey({ action, message, field }: Finding): string {
  return JSON.stringify([action, message, field]);
}

function attribute({ action, message, field, code }: Finding, policy: string, id: string): PolicyFinding {
  // Not a spread: V8 gives one that gains a key a new shape each time, and keeps those in its old generation.
  const attributed: PolicyFinding = { policy, id, action, message };
  if (field !== undefined) attributed.field = field;
  if (code !== undefined) attributed.code = code;
  return attributed;
}
