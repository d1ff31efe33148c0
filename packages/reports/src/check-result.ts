import {
  apiVersionOf,
  type Finding,
  isNamespaceKind,
  type KubeObject,
  type PatchOperation,
  type SourceDocument,
} from "@pratique/core";
import type { Outcome, Step } from "@pratique/engine";
import type { Redaction } from "./redaction.js";
import { type Resource, resourceOf } from "./resource.js";

export interface Checked {
  document: SourceDocument;
  outcome: Outcome;
  redaction: Redaction;
}

export interface ReportedFinding {
  policy: string;
  id?: string;
  message: string;
  field?: string;
  code?: number;
}

/** One entry of `check --output json`. */
export interface CheckResult {
  source: string;
  resource: Resource;
  allowed: boolean;
  denials: ReportedFinding[];
  warnings: ReportedFinding[];
  audits: ReportedFinding[];
  patch: PatchOperation[];
  object: KubeObject | null;
  /** With `--explain`. */
  explanation?: Step[];
}

/** The message, with the field in front unless it names that already. */
export function describeFinding({ message, field }: Omit<ReportedFinding, "policy">): string {
  return field && !message.includes(field) ? `${field}: ${message}` : message;
}

export function toCheckResult({ document, outcome, redaction }: Checked): CheckResult {
  const explanation = outcome.steps?.map(({ reason, change, notes, ...step }) => ({
    ...step,
    reason: reason && redaction.text(reason),
    notes: redaction.notes(notes),
    change: change && { before: redaction.object(change.before), after: redaction.object(change.after, change.before) },
  }));
  const object = outcome.object && redaction.object(outcome.object);
  return { source: document.source, ...summaryOf(outcome, redaction), object, explanation };
}

/** A result without its objects. */
export type Summary = Omit<CheckResult, "source" | "object" | "explanation">;

export function summaryOf(outcome: Outcome, redaction: Redaction): Summary {
  const { request, allowed, findings, patch, object } = outcome;
  const own = resourceOf(object ?? request.oldObject ?? {});
  const isNamespace = isNamespaceKind(request.kind);
  const those = (wanted: Finding["action"]): ReportedFinding[] =>
    findings
      .filter(({ action }) => action === wanted)
      .map(({ policy, id, message, field, code }) => ({
        policy,
        id,
        message: redaction.text(message),
        field: field && redaction.text(field),
        code,
      }));
  return {
    resource: {
      apiVersion: apiVersionOf(request.kind),
      kind: request.kind.kind,
      namespace: own.namespace ?? (isNamespace ? undefined : request.namespace),
      name: own.name ?? request.name,
    },
    allowed,
    denials: those("deny"),
    warnings: those("warn"),
    audits: those("audit"),
    patch: redaction.patch(patch),
  };
}
