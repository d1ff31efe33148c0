import type { Format } from "./figures.js";

export interface BarGroup {
  title: string;
  format: Format;
  bars: { label: string; value: number; role: "floor" | "ours" | "peer" }[];
}

const WIDTH = 720;
const MARGIN = 20;
const LINE = 24;
const BARS_START = 200;
const LONGEST_BAR = 410;

// It brings its own background, since a page's theme need not be the one that the system prefers.
const STYLE = `
  text { font: 13px sans-serif; fill: #1f2328 }
  .title { font-weight: bold }
  .page { fill: #ffffff; stroke: #d0d7de }
  .floor { fill: #8c959f } .ours { fill: #2f81f7 } .peer { fill: #d9822b }
  @media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .page { fill: #0d1117; stroke: #30363d } }
`;

function escape(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Horizontal bars from zero. Each group has a scale of its own. */
export function drawChart(groups: readonly BarGroup[]): string {
  const shapes: string[] = [];
  let y = MARGIN / 2;
  for (const { title, format, bars } of groups) {
    y += LINE;
    shapes.push(`<text class="title" x="${MARGIN}" y="${y}">${escape(title)}</text>`);
    const greatest = Math.max(...bars.map(({ value }) => value));
    for (const { label, value, role } of bars) {
      y += LINE;
      const length = value > 0 ? Math.ceil((LONGEST_BAR * value) / greatest) : 0;
      shapes.push(
        `<text x="${BARS_START - 10}" y="${y}" text-anchor="end">${escape(label)}</text>`,
        `<rect class="${role}" x="${BARS_START}" y="${y - 13}" width="${length}" height="17"/>`,
        `<text x="${BARS_START + length + 8}" y="${y}">${escape(format(value))}</text>`,
      );
    }
    y += LINE / 2;
  }
  const height = y + MARGIN / 2;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    "<title>What admission costs. Shorter is better.</title>",
    `<style>${STYLE}</style>`,
    `<rect class="page" x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="6"/>`,
    ...shapes,
    "</svg>\n",
  ].join("\n");
}
