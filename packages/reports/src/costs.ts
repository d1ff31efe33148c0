import type { CostReport } from "@pratique/schema";
import { type Colors, printable } from "./terminal.js";

const BAR_WIDTH = 10;
const EIGHTHS = " ▏▎▍▌▋▊▉";
/** The rest of an expression is in the JSON output. */
const EXPRESSION_WIDTH = 60;
const HEADINGS = ["cost", "each", "times", "budget"];

/** One schema's expressions, the most expensive first, each with its share of one expression's budget. */
export function renderCosts(report: CostReport, colors: Colors): string[] {
  const { versions, total, budget, expressions, bounds } = report;
  const title = `  ${colors.bold(printable(versions.join(", ")))}`;
  if (expressions.length === 0) return ["", `${title} has no rules`];

  const figures = expressions.map(({ cost, estimate, cardinality, share }) => [
    ...[cost, estimate, cardinality].map(amount),
    percentage(share),
  ]);
  const widths = HEADINGS.map((heading, i) =>
    figures.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), heading.length),
  );
  const aligned = (cells: string[] = []): string => cells.map((cell, i) => cell.padStart(widths[i] ?? 0)).join("  ");
  const rows = expressions.map(({ field, kind, expression, share, hopeless }, i) => {
    const what = `${printable(oneLine(field)) || "(root)"}${kind === "rule" ? "" : " (message)"}`;
    const note = hopeless ? `  ${colors.red("no bound can help")}` : "";
    return `  ${aligned(figures[i])} ${bar(share, colors)} ${what}  ${colors.dim(excerpt(expression))}${note}`;
  });

  const share = Number(total) / Number(budget);
  return [
    "",
    `${title} costs ${amount(total)} of ${amount(budget)}: ${percentage(share)} ${bar(share, colors)}`,
    colors.dim(`  ${aligned(HEADINGS)} ${" ".repeat(BAR_WIDTH + 2)} field and expression`),
    ...rows,
    ...(report.hopeless ? ["", `  ${colors.red("No bound can bring the total within its budget.")}`] : []),
    ...(bounds.length > 0
      ? ["", "  To fit, make all of these changes. Each value is the largest that fits with the others."]
      : []),
    ...bounds.map(({ advice }) => `    ${printable(oneLine(advice))}`),
  ];
}

/** Figures too long to read are those that come from an unknown size. */
function amount(value: bigint): string {
  return value >= 10n ** 15n ? Number(value).toExponential(1) : String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

function percentage(share: number): string {
  if (share > 100) return ">100×";
  if (share >= 10) return `${share.toFixed(0)}×`;
  // Rounded up, so that only what fits shows as 100.0% or less.
  return share > 0 && share < 0.001 ? "<0.1%" : `${(Math.ceil(share * 1000 - 1e-9) / 10).toFixed(1)}%`;
}

function bar(share: number, colors: Colors): string {
  const eighths = Math.round(Math.min(share, 1) * BAR_WIDTH * 8);
  const filled = ("█".repeat(eighths >> 3) + EIGHTHS.charAt(eighths % 8)).padEnd(BAR_WIDTH).slice(0, BAR_WIDTH);
  const paint = share > 1 ? colors.red : share > 0.5 ? colors.yellow : colors.green;
  return `${colors.dim("|")}${paint(filled)}${share > 1 ? colors.red(">") : colors.dim("|")}`;
}

const oneLine = (text: string): string => text.trim().replace(/\s+/g, " ");

function excerpt(expression: string): string {
  const characters = Array.from(oneLine(expression));
  const isLong = characters.length > EXPRESSION_WIDTH;
  return printable(isLong ? `${characters.slice(0, EXPRESSION_WIDTH - 1).join("")}…` : characters.join(""));
}
