import type { ListedPolicy } from "@pratique/engine";
import type { Report } from "./output.js";
import { type Colors, printable } from "./terminal.js";

const HEADINGS = ["ID", "PHASE", "MODE", "SEVERITY", "MATCHES"];

export function policyListReport(policies: ListedPolicy[]): Report {
  return {
    command: "policies",
    text: (colors) => renderTable(policies, colors),
    json: () => ({ policies }),
    cases: () => [],
  };
}

/** One line for each policy, so that `grep` finds all that is said of it. */
function renderTable(policies: ListedPolicy[], colors: Colors): string {
  const rows = policies.map(({ id, phase, mode, severity = "-", matches, exceptions }) => {
    const excepted = exceptions.length > 0 ? ` (exceptions: ${exceptions.join(", ")})` : "";
    return [id, phase, mode, severity, matches + excepted].map((cell) => printable(cell).replaceAll("\n", "\\n"));
  });
  const widths = HEADINGS.map((heading, i) =>
    rows.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), heading.length),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, i) => cell.padEnd(widths[i] ?? 0))
      .join("  ")
      .trimEnd();
  const summary = `${policies.length} ${policies.length === 1 ? "policy" : "policies"}`;
  return `${[colors.bold(line(HEADINGS)), ...rows.map(line), "", colors.bold(summary)].join("\n")}\n`;
}
