import {
  type ExceptionUse,
  messageOf,
  type PatchOperation,
  type PolicyFinding,
  stringifyJson,
  type Verdict,
} from "@pratique/core";
import { auditAnnotations, denialMessage, warningTexts } from "./finding-text.js";

/** The members of a response that come from the findings. */
interface Outcome {
  allowed: boolean;
  status?: { code: number; reason?: string; message: string };
  warnings?: string[];
  auditAnnotations?: Record<string, string>;
}

/** Clients tell errors apart by these. No `details` go with them, or kubectl would hide the message of a 422. */
const REASONS: Partial<Record<number, string>> = {
  400: "BadRequest",
  403: "Forbidden",
  409: "Conflict",
  413: "RequestEntityTooLarge",
  422: "Invalid",
  429: "TooManyRequests",
  500: "InternalError",
  503: "ServiceUnavailable",
  504: "Timeout",
};

/**
 * A verdict's findings with the types that they claim to have. Policies can be plain JavaScript, and one wrong type
 * in a response is a failed call, which `failurePolicy: Ignore` admits. An unknown action denies.
 */
export function coerceFindings({ findings }: Verdict): PolicyFinding[] {
  return findings.map(
    ({ policy, action, message, field, code, exception }: { [K in keyof PolicyFinding]?: unknown }) => ({
      policy: messageOf(policy ?? "unnamed policy"),
      action: action === "warn" || action === "audit" ? action : "deny",
      message: messageOf(message ?? ""),
      field: field == null ? undefined : messageOf(field),
      code: toDenialCode(code),
      exception: exception == null ? undefined : messageOf(exception),
    }),
  );
}

/** The text of every AdmissionReview that is sent. `findings` have been coerced. */
export function buildResponse(
  uid: string,
  findings: readonly PolicyFinding[],
  patch?: readonly PatchOperation[],
  exceptions?: readonly ExceptionUse[],
): string {
  const outcome = findings.length > 0 || exceptions ? outcomeOf(findings, exceptions) : undefined;
  // Joined as text: stringifying the fixed parts and scanning the base64 for escapes shows in a request's cost.
  let members = outcome ? JSON.stringify(outcome).slice(1, -1) : '"allowed":true';
  if (outcome?.allowed !== false && patch && patch.length > 0) {
    members += `,"patchType":"JSONPatch","patch":"${Buffer.from(stringifyJson(patch)).toString("base64")}"`;
  }
  const quotedUid = /^[\w-]*$/.test(uid) ? `"${uid}"` : JSON.stringify(uid);
  return `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":${quotedUid},${members}}}`;
}

function outcomeOf(findings: readonly PolicyFinding[], exceptions: readonly ExceptionUse[] = []): Outcome {
  const outcome: Outcome = { allowed: true };
  const denials = findings.filter(({ action }) => action === "deny");
  const warnings = findings.filter(({ action }) => action === "warn");
  const audits = findings.filter(({ action }) => action === "audit");
  if (denials.length > 0) {
    const code = denials.find((denial) => denial.code !== undefined)?.code ?? 403;
    outcome.allowed = false;
    outcome.status = { code, reason: REASONS[code], message: denialMessage(denials) };
  }
  if (warnings.length > 0) outcome.warnings = warningTexts(warnings);
  if (audits.length + exceptions.length > 0) outcome.auditAnnotations = auditAnnotations(audits, exceptions);
  return outcome;
}

function toDenialCode(given: unknown): number | undefined {
  const code = typeof given === "string" ? Number(given) : given;
  return typeof code === "number" && Number.isInteger(code) && code >= 400 && code <= 599 ? code : undefined;
}
