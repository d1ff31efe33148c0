import type { Remark } from "./cases.js";
import { caseOf } from "./check-report.js";
import { BLOCKED, ownLines, podLines } from "./finding-lines.js";
import type { Report } from "./output.js";
import { heading } from "./resource.js";
import { flagsOf, type ScanResult, statusOf } from "./scan-result.js";
import { type Colors, countOf, hanging } from "./terminal.js";

/** How many objects each policy, or each namespace, would see denied, changed, or flagged by a warning or an audit. */
type Tally = Map<string, { denied: number; changed: number; flagged: number }>;

const CLUSTER_SCOPED = "(cluster-scoped)";

export interface ScanReportOptions {
  /** How many objects were judged. */
  scanned: number;
  /** The results are those that differ from a baseline's. */
  comparing?: boolean;
  /** What could not be read. */
  gaps?: readonly string[];
}

export function scanReport(all: readonly ScanResult[], { scanned, comparing, gaps = [] }: ScanReportOptions): Report {
  // The others pass untouched, and are only counted under the exceptions that they need.
  const results = all.filter((result) => comparing === true || statusOf(result) !== "allowed");
  const count = (status: string): number => results.filter((result) => statusOf(result) === status).length;
  const totals = { scanned, denied: count("denied"), changed: count("changed"), flagged: count("flagged") };
  const { byPolicy, byNamespace } = tally(results);
  const byException = countExceptions(all);
  const counts = `${totals.denied} would be denied, ${totals.changed} changed, ${totals.flagged} flagged`;
  const differing = comparing ? `${results.length} with another verdict than the baseline's, of which ` : "";
  const summary = `${countOf(scanned, "object")} scanned: ${differing}${counts}`;
  return {
    command: "scan",
    summary: () =>
      gaps.length > 0 ? `${summary}. The scan is incomplete, as it could not read ${gaps.join("; ")}` : summary,
    json: () => ({
      results,
      summary: {
        ...totals,
        byPolicy: Object.fromEntries(byPolicy),
        byNamespace: Object.fromEntries(byNamespace),
        byException: byException.size > 0 ? Object.fromEntries(byException) : undefined,
      },
    }),
    cases: () =>
      all.map((result) => {
        const one = caseOf(result);
        return { ...one, remarks: [...one.remarks, ...changeRemarks(result)] };
      }),
    text: (colors) =>
      [
        ...results.map((result) => resultLines(result, colors)),
        table("Policy", byPolicy, colors),
        table("Namespace", byNamespace, colors),
        exceptionTable(byException, colors),
        [colors.bold(summary)],
      ]
        .filter((lines) => lines.length > 0)
        .map((lines) => `${lines.join("\n")}\n`)
        .join("\n"),
  };
}

function changeRemarks(result: ScanResult): Remark[] {
  const remarks: Remark[] = [];
  if (result.patch.length > 0)
    remarks.push({
      level: "note",
      about: "change",
      rule: result.changedBy.join(", ") || "mutation",
      message: describePatch(result),
    });
  if (result.baseline) {
    remarks.push({
      level: "note",
      about: "baseline",
      rule: "baseline",
      message: `${statusOf(result.baseline)} before, ${statusOf(result)} now`,
    });
  }
  return remarks;
}

const describePatch = ({ patch }: ScanResult): string => patch.map(({ op, path }) => `${op} ${path}`).join(", ");

function resultLines(result: ScanResult, colors: Colors): string[] {
  const status = statusOf(result);
  const paint = { denied: colors.red, changed: colors.blue, flagged: colors.yellow, allowed: colors.green }[status];
  const before = result.baseline ? `was ${statusOf(result.baseline)}` : "";
  const change = `  ${colors.blue("patch")} ${colors.bold(hanging(result.changedBy.join(", "), 8))}: ${hanging(describePatch(result), 8)}`;
  return [
    heading(
      paint(status === "denied" && result.allowed ? BLOCKED : status.padEnd(7)),
      result.resource,
      before,
      colors,
    ).trimEnd(),
    ...ownLines(result, colors),
    ...(result.patch.length > 0 ? [change] : []),
    ...podLines(result, colors),
  ];
}

function tally(results: ScanResult[]): { byPolicy: Tally; byNamespace: Tally } {
  const byPolicy: Tally = new Map();
  const byNamespace: Tally = new Map();
  const add = (rows: Tally, names: string[], column: "denied" | "changed" | "flagged"): void => {
    for (const name of new Set(names)) {
      const row = rows.get(name) ?? { denied: 0, changed: 0, flagged: 0 };
      row[column]++;
      rows.set(name, row);
    }
  };
  for (const result of results) {
    const status = statusOf(result);
    if (status !== "allowed") add(byNamespace, [result.resource.namespace ?? CLUSTER_SCOPED], status);
    add(
      byPolicy,
      [...result.denials, ...(result.pods?.denials ?? [])].map(({ policy }) => policy),
      "denied",
    );
    add(byPolicy, result.changedBy, "changed");
    add(
      byPolicy,
      flagsOf(result).map(({ policy }) => policy),
      "flagged",
    );
  }
  return { byPolicy, byNamespace };
}

function table(title: string, rows: Tally, colors: Colors): string[] {
  if (rows.size === 0) return [];
  const line = (name: string, ...cells: (string | number)[]): string =>
    `${cells.map((cell) => String(cell).padStart(7)).join("  ")}  ${hanging(name, 27)}`;
  const sorted = [...rows].sort(([, a], [, b]) => b.denied - a.denied || b.changed - a.changed);
  return [
    colors.dim(line(title, "Denied", "Changed", "Flagged")),
    ...sorted.map(([name, { denied, changed, flagged }]) => line(name, denied, changed, flagged)),
  ];
}

/** For how many objects each made a difference. */
function countExceptions(results: readonly ScanResult[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { exceptions = [] } of results)
    for (const name of new Set(exceptions.map(({ exception }) => exception)))
      counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

function exceptionTable(counts: Map<string, number>, colors: Colors): string[] {
  const rows = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => `${String(count).padStart(7)}  ${hanging(name, 9)}`);
  return rows.length > 0 ? [colors.dim("Objects  Exception"), ...rows] : [];
}
