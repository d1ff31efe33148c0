import { apiVersionOf, type Finding, type KubeObject, type PatchOperation, type SourceDocument } from "@pratique/core";
import type { Outcome } from "@pratique/engine";
import { type Resource, resourceOf } from "./resource.js";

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
}

export function toCheckResult({ document, outcome }: Checked): CheckResult {
  const { request, allowed, findings, patch, object } = outcome;
  const own = resourceOf(object ?? request.oldObject ?? {});
  const isNamespace = request.kind.group === "" && request.kind.kind === "Namespace";
  const those = (wanted: Finding["action"]): ReportedFinding[] =>
    findings
      .filter(({ action }) => action === wanted)
      .map(({ policy, message, field, code }) => ({ policy, message, field, code }));
  return {
    source: document.source,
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
  };
}
