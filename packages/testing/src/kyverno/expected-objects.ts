import { isRecord, jsonEqual, kindOf, type KubeObject, requestFor, type SourceDocument } from "@pratique/core";
import { maskingSecrets } from "@pratique/reports";
import { renderDiff } from "@pratique/reports/manifests";
import type { Failure } from "../expectation.js";

const GENERATION_LABEL = /^(generate\.kyverno\.io\/|app\.kubernetes\.io\/managed-by$)/;

export function titleOf({ kind = "", metadata: { namespace, name = "" } = {} }: KubeObject): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}

/** Without nulls, and the maps and lists that are then empty. */
function tidy(value: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.map(tidy).filter((item) => item != null);
    return items.length > 0 ? items : undefined;
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value)
    .map(([key, child]) => [key, tidy(child)] as const)
    .filter(([, child]) => child != null);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function comparable(object: KubeObject, isGenerated: boolean): KubeObject {
  const labels = Object.entries(object.metadata?.labels ?? {}).filter(
    ([key]) => !isGenerated || !GENERATION_LABEL.test(key),
  );
  return tidy({ ...object, metadata: { ...object.metadata, labels: Object.fromEntries(labels) } }) as KubeObject;
}

export interface Comparison {
  /** The files' objects. */
  expected: readonly KubeObject[];
  field: "patchedResources" | "generatedResource";
  isRequired: boolean;
  /** Their values are masked. */
  secrets: readonly KubeObject[];
}

/** How an object differs from the one of its kind and name among those that are expected. */
export async function compare(
  actual: KubeObject,
  { expected, field, isRequired, secrets }: Comparison,
): Promise<Failure[]> {
  const title = titleOf(actual);
  const namesakes = expected
    .filter((one) => titleOf(one) === title)
    .map((one) => comparable(one, field === "generatedResource"));
  const [wanted] = namesakes;
  if (!wanted) return isRequired ? [{ message: `${title}: it is not in ${field}` }] : [];
  // Kyverno's CLI drops the annotations of what it generates, so the files that people have hold none.
  const isBare = field === "generatedResource" && !wanted.metadata?.annotations;
  const shown = isBare ? { ...actual, metadata: { ...actual.metadata, annotations: {} } } : actual;
  const got = comparable(shown, field === "generatedResource");
  if (namesakes.some((one) => jsonEqual(one, got))) return [];
  const document = { source: "", object: wanted } as SourceDocument;
  const resource = { ...kindOf(got), resource: "", namespaced: true, subresources: [] };
  const request = requestFor({ uid: "", resource, object: {}, oldObject: null });
  const outcome = { request, allowed: true, findings: [], patch: [], object: got };
  const { redaction } = await maskingSecrets([document], secrets)(document, () => Promise.resolve(outcome));
  const message = `${title}: it differs (+) from ${field} (-)`;
  return [{ message, diff: (colors) => renderDiff(wanted, got, colors, redaction) }];
}
