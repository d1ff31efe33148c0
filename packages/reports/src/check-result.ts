import {
  apiVersionOf,
  type ExceptionUse,
  type Finding,
  isNamespaceKind,
  type KubeObject,
  type PatchOperation,
  type Severity,
  type SourceDocument,
} from "@pratique/core";
import type { Outcome, Step } from "@pratique/engine";
import { effectsOf, type ReportedEffect } from "./effects.js";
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
  severity?: Severity;
  /** The exception that kept it from being a denial. */
  exception?: string;
}

export interface Findings {
  allowed: boolean;
  denials: ReportedFinding[];
  warnings: ReportedFinding[];
  audits: ReportedFinding[];
}

/** One entry of `check --output json`. */
export interface CheckResult extends Findings {
  source: string;
  resource: Resource;
  /** For a workload: what its Pods would draw, with the fields given in its template. */
  pods?: Findings;
  /** Those that made a difference to the object or its Pods, if any did. */
  exceptions?: ExceptionUse[];
  patch: PatchOperation[];
  object: KubeObject | null;
  /** What policies would generate, change or delete because of it, if anything. */
  effects?: ReportedEffect[];
  /** With `--explain`. */
  explanation?: Step[];
  podsExplanation?: Step[];
}

/** The message, with the field in front unless it names that already, and its exception behind. */
export function describeFinding({ message, field, exception }: Omit<ReportedFinding, "policy">): string {
  const text = field && !message.includes(field) ? `${field}: ${message}` : message;
  return exception === undefined ? text : `${text} (exception ${exception})`;
}

/** The exceptions that left no finding to name them. */
export function skipsOf({ exceptions = [] }: Pick<CheckResult, "exceptions">): ExceptionUse[] {
  return exceptions.filter(({ action }) => action === "Skip");
}

export const describeSkip = ({ exception }: ExceptionUse): string => `skipped under the exception ${exception}`;

export function toCheckResult({ document, outcome, redaction }: Checked): CheckResult {
  const explain = (steps?: Step[]): Step[] | undefined =>
    steps?.map(({ reason, change, notes, ...step }) => ({
      ...step,
      reason: reason && redaction.text(reason),
      notes: redaction.notes(notes),
      change: change && {
        before: redaction.object(change.before),
        after: redaction.object(change.after, change.before),
      },
    }));
  return {
    source: document.source,
    ...summaryOf(outcome, redaction),
    object: outcome.object && redaction.object(outcome.object),
    effects: outcome.effects && effectsOf(outcome, redaction),
    explanation: explain(outcome.steps),
    podsExplanation: explain(outcome.pods?.steps),
  };
}

/** A result without its objects. */
export type Summary = Omit<CheckResult, "source" | "object" | "effects" | "explanation" | "podsExplanation">;

export function summaryOf(outcome: Outcome, redaction: Redaction): Summary {
  const { request, patch, object, pods } = outcome;
  const own = resourceOf(object ?? request.oldObject ?? {});
  const isNamespace = isNamespaceKind(request.kind);
  const uses = [...(outcome.exceptions ?? []), ...(pods?.exceptions ?? [])];
  const exceptions = [...new Map(uses.map((use) => [`${use.exception} ${use.id}`, use])).values()];
  return {
    resource: {
      apiVersion: apiVersionOf(request.kind),
      kind: request.kind.kind,
      namespace: own.namespace ?? (isNamespace ? undefined : request.namespace),
      name: own.name ?? request.name,
    },
    ...findingsOf(outcome, redaction),
    pods: pods && findingsOf(pods, redaction),
    exceptions: exceptions.length > 0 ? exceptions : undefined,
    patch: redaction.patch(patch),
  };
}

function findingsOf({ allowed, findings }: Outcome, redaction: Redaction): Findings {
  const those = (wanted: Finding["action"]): ReportedFinding[] =>
    findings
      .filter(({ action }) => action === wanted)
      .map(({ policy, id, message, field, code, severity, exception }) => ({
        policy,
        id,
        message: redaction.text(message),
        field: field && redaction.text(field),
        code,
        severity,
        exception,
      }));
  return { allowed, denials: those("deny"), warnings: those("warn"), audits: those("audit") };
}
