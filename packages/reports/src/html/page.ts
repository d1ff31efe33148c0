import { createHash } from "node:crypto";
import type { Case } from "../cases.js";
import { escapeMarkup } from "../markup.js";
import { type Facet, FACETS, type Row, RESULTS, rowsOf, type Total, totalsOf } from "./rows.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";

/** The table's rows after these are hidden until they are asked for, so that a page of 10,000 opens at once. */
const FIRST_ROWS = 100;
const TITLES: Record<Facet, string> = {
  result: "Result",
  severity: "Severity",
  policy: "Policy",
  namespace: "Namespace",
  kind: "Kind",
};

type Totals = Record<Facet, Map<string, Total>>;

/** One file that needs nothing else. It reads whole without its script, which only filters. */
export function renderPage(command: string, summary: string, cases: Case[]): string {
  const rows = rowsOf(cases);
  const totals = Object.fromEntries(FACETS.map((facet) => [facet, totalsOf(rows, facet)])) as Totals;
  const title = escapeMarkup(`Pratique ${command}`);
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${title}</h1><p>${escapeMarkup(summary)}</p></header>
<main>
${rows.length > 0 ? renderFindings(rows, totals) : '<p class="card empty">No findings.</p>'}
</main>
</body>
</html>
`;
}

function renderFindings(rows: Row[], totals: Totals): string {
  return `<section class="tiles" data-facet="result" aria-label="Totals by result">${renderTiles(totals.result)}</section>
<div class="charts">${(["policy", "namespace", "severity"] as const).map((facet) => renderChart(facet, totals[facet])).join("\n")}</div>
<section class="card" aria-label="Findings">
<form id="filters" role="search">
<input type="search" name="q" placeholder="Search objects, files and messages" aria-label="Search">
${FACETS.map((facet) => renderSelect(facet, totals[facet])).join("\n")}
<button type="reset">Clear</button>
</form>
<h2 id="count" aria-live="polite">${format(rows.length)} finding${rows.length === 1 ? "" : "s"}</h2>
<table>
<thead><tr><th>Result</th><th>Severity</th><th>Object</th><th>Policy</th><th>Message</th></tr></thead>
<tbody>
${rows.map((row, i) => renderRow(row, i, totals)).join("\n")}
</tbody>
</table>
<p id="none" class="empty" hidden>No finding matches these filters.</p>
<button id="more" type="button" hidden></button>
</section>
<script>${SCRIPT}</script>`;
}

const format = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

function renderTiles(totals: Map<string, Total>): string {
  const tiles = [...totals].map(
    ([result, { index, count }]) =>
      `<button type="button" class="card tile ${result}" data-index="${index}">${result}s <b>${format(count)}</b></button>`,
  );
  return tiles.join("");
}

function renderChart(facet: Facet, totals: Map<string, Total>): string {
  const most = [...totals.values()].reduce((largest, { count }) => Math.max(largest, count), 1);
  const bars = [...totals].map(([value, { index, count, byResult }]) => {
    const parts = RESULTS.filter((result) => byResult[result]).map(
      (result) =>
        `<i class="${result}" data-result="${result}" style="width:${((100 * (byResult[result] ?? 0)) / most).toFixed(2)}%"></i>`,
    );
    const name = escapeMarkup(value);
    return `<button type="button" data-index="${index}"><span title="${name}">${name}</span><span class="bar">${parts.join("")}</span><b>${format(count)}</b></button>`;
  });
  return `<section class="card"><h2>By ${facet}</h2><div class="chart" data-facet="${facet}">\n${bars.join("\n")}\n</div></section>`;
}

function renderSelect(facet: Facet, totals: Map<string, Total>): string {
  const values = [...totals];
  if (facet !== "result" && facet !== "severity") values.sort(([a], [b]) => (a < b ? -1 : 1));
  const options = values.map(([value, { index }]) => {
    const text = escapeMarkup(value);
    return `<option value="${text}" data-index="${index}">${text}</option>`;
  });
  return `<select name="${facet}" aria-label="${TITLES[facet]}"><option value="">Any ${facet}</option>${options.join("")}</select>`;
}

function renderRow(row: Row, i: number, totals: Totals): string {
  const indexes = FACETS.map((facet) => totals[facet].get(row[facet])?.index).join(" ");
  const small = (text?: string): string => (text ? ` <small>${escapeMarkup(text)}</small>` : "");
  return [
    `<tr data-facets="${indexes}"${i < FIRST_ROWS ? "" : ' class="off"'}>`,
    `<td><span class="badge ${row.result}">${row.result}</span></td>`,
    `<td class="severity" data-severity="${escapeMarkup(row.severity)}">${escapeMarkup(row.severity)}</td>`,
    `<td>${escapeMarkup(row.object)}${small(row.source)}</td>`,
    `<td>${escapeMarkup(row.policy)}</td>`,
    `<td><span class="message">${escapeMarkup(row.message)}</span>${small(row.field)}</td></tr>`,
  ].join(" ");
}
