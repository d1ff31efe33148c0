import { InputError } from "@pratique/core";
import type { Table } from "./suite.js";

/** Padded, so that it reads as well in a terminal as pasted into the docs. All columns but the first are figures. */
export function toMarkdown({ title, columns, rows }: Table): string {
  const widths = columns.map((heading, i) => Math.max(3, heading.length, ...rows.map((row) => row[i]?.length ?? 0)));
  const pad = (cell = "", i: number, width: number): string => (i === 0 ? cell.padEnd(width) : cell.padStart(width));
  const line = (cells: string[]): string => `| ${widths.map((width, i) => pad(cells[i], i, width)).join(" | ")} |`;
  const rule = widths.map((width, i) => (i === 0 ? "" : ":").padStart(width, "-"));
  return [`### ${title}`, "", line(columns), line(rule), ...rows.map(line)].join("\n");
}

/** For the terminal: the table with its targets as a last column. */
export function withTargets({ targets, ...table }: Table): Table {
  if (!targets) return table;
  const rows = table.rows.map((row, i) => [...row, targets[i] ?? ""]);
  return { ...table, columns: [...table.columns, "Target"], rows };
}

/** Puts `text` between the page's `<!-- bench: NAME -->` and the next `<!-- /bench -->`. */
export function replaceSection(page: string, name: string, text: string): string {
  const [opening, closing] = [`<!-- bench: ${name} -->`, "<!-- /bench -->"];
  const start = page.indexOf(opening) + opening.length;
  const end = page.indexOf(closing, start);
  if (!page.includes(opening) || end === -1 || page.slice(start, end).includes("<!-- bench:")) {
    throw new InputError(`the page must have ${opening}, and then ${closing}`);
  }
  return `${page.slice(0, start)}\n\n${text}\n\n${page.slice(end)}`;
}
