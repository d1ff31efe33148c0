import type { Case, Remark } from "../cases.js";

/** Worst first. */
export const RESULTS = ["denial", "warning", "audit", "change", "exception", "difference"] as const;
const SEVERITIES = ["critical", "high", "medium", "low", "info", "unrated"];

/** What the page can filter by. */
export const FACETS = ["result", "severity", "policy", "namespace", "kind"] as const;
export type Facet = (typeof FACETS)[number];

export interface Row extends Record<Facet, string> {
  result: (typeof RESULTS)[number];
  object: string;
  source: string | undefined;
  message: string;
  field: string | undefined;
}

export interface Total {
  /** Its place among the facet's values. */
  index: number;
  count: number;
  byResult: Partial<Record<Row["result"], number>>;
}

/** One for each remark, the worst first. */
export function rowsOf(cases: Case[]): Row[] {
  const rows = cases.flatMap(({ name, resource = {}, source, remarks }) =>
    remarks.map((remark): Row => ({
      result: resultOf(remark),
      severity: remark.severity ?? "unrated",
      policy: remark.rule || "(unnamed)",
      namespace: resource.namespace || "(cluster-scoped)",
      kind: resource.kind || "(unknown)",
      object: remark.parts?.isForPods ? `Pods of ${name}` : name,
      source,
      message: remark.parts?.text ?? remark.message,
      field: remark.parts?.field,
    })),
  );
  return rows.sort(
    (a, b) => rankOf("result", a) - rankOf("result", b) || rankOf("severity", a) - rankOf("severity", b),
  );
}

/** Results and severities in their own order, and other values by how many rows have them. */
export function totalsOf(rows: readonly Row[], facet: Facet): Map<string, Total> {
  const totals = new Map<string, Total & { rank: number }>();
  for (const row of rows) {
    const total = totals.get(row[facet]) ?? { index: 0, count: 0, byResult: {}, rank: rankOf(facet, row) };
    total.count++;
    total.byResult[row.result] = (total.byResult[row.result] ?? 0) + 1;
    totals.set(row[facet], total);
  }
  const sorted = [...totals].sort(([, a], [, b]) => a.rank - b.rank || b.count - a.count);
  return new Map(sorted.map(([value, total], index) => [value, { ...total, index }]));
}

function rankOf(facet: Facet, row: Row): number {
  if (facet === "result") return RESULTS.indexOf(row.result);
  return facet === "severity" ? SEVERITIES.indexOf(row.severity) : 0;
}

function resultOf({ level, about }: Remark): Row["result"] {
  if (about) return about === "baseline" ? "difference" : about;
  return ({ error: "denial", warning: "warning", note: "audit" } as const)[level];
}
