import {
  apiVersionOf,
  type Finding,
  isNamespaceKind,
  type KubeObject,
  type PatchOperation,
  type SourceDocument,
} from "@pratique/core";
import type { Outcome, Step } from "@pratique/engine";
import { type Resource, resourceOf } from "./resource.js";
import { type Mask, maskOf } from "./secret-mask.js";

export interface Checked {
  document: SourceDocument;
  outcome: Outcome;
}

export interface ReportedFinding {
  policy: string;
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

export function maskFor({ request, object }: Outcome): Mask {
  return maskOf([request.object, request.oldObject, object]);
}

export function toCheckResult({ document, outcome }: Checked): CheckResult {
  return { source: document.source, ...resultOf(outcome) };
}

export function resultOf(outcome: Outcome): Omit<CheckResult, "source"> {
  const { request, allowed, findings, patch, object } = outcome;
  const own = resourceOf(object ?? request.oldObject ?? {});
  const isNamespace = isNamespaceKind(request.kind);
  const those = (wanted: Finding["action"]): ReportedFinding[] =>
    findings
      .filter(({ action }) => action === wanted)
      .map(({ policy, message, field, code }) => ({ policy, message, field, code }));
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
    patch,
    object,
    explanation: outcome.steps,
  };
}
