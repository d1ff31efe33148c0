import { isAllowed, type KubeObject, type SourceDocument, stringifyJson } from "@pratique/core";
import { createChecker } from "@pratique/offline";
import { type Answer, CLASSES } from "./server-answers.js";

export type Agreement = "same" | "wrong denial" | "missed refusal" | "other field" | "missed warning" | "extra warning";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

const documentOf = (object: KubeObject): SourceDocument => ({
  source: "mutant",
  object: object as SourceDocument["object"],
});

/** With all of it marked as applied, what the update leaves out is removed, as it is when an object is sent whole. */
function asApplied(old: KubeObject): KubeObject {
  const annotations = { ...old.metadata?.annotations, [LAST_APPLIED]: stringifyJson(old) };
  return { ...old, metadata: { ...old.metadata, annotations } };
}

/** Judges a manifest with the code behind `pratique check`, and compares that with the server's answer. */
export async function compare(answer: Answer): Promise<{ agreement: Agreement; findings: string[] }> {
  const checker = await createChecker({
    policies: [],
    documents: [...CLASSES, ...(answer.old ? [asApplied(answer.old)] : [])].map(documentOf),
    workloads: "off",
  });
  const outcome = await checker.check(documentOf(answer.object));
  await checker.stop();
  const findings = outcome.findings.map(({ field = "", message }) => `${field}: ${message}`);

  function agreement(): Agreement {
    if (isAllowed(outcome) !== answer.allowed) return answer.allowed ? "wrong denial" : "missed refusal";
    if (answer.allowed) {
      if (findings.length > 0 === answer.warnings.length > 0) return "same";
      return findings.length > 0 ? "extra warning" : "missed warning";
    }
    const isFound = outcome.findings.some(
      ({ action, field = "" }) => action === "deny" && answer.fields.includes(field),
    );
    return isFound || answer.fields.length === 0 ? "same" : "other field";
  }
  return { agreement: agreement(), findings };
}
