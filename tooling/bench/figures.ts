import { median, quantile } from "./statistics.js";
import type { Table } from "./suite.js";

export type Format = (value: number) => string;

const whole: Format = (value) => Math.round(value).toLocaleString("en");

export const times: Format = (ratio) => `${ratio.toFixed(ratio < 20 ? 2 : 1)}×`;
export const fraction: Format = (ratio) => `1/${(1 / ratio).toFixed(1)}`;
export const microseconds: Format = (value) => `${whole(value)} µs`;
export const milliseconds: Format = (value) => `${whole(value)} ms`;
export const megabytes: Format = (bytes) => `${whole(bytes / 1e6)} MB`;

/** The median, then the quartiles without their unit. */
export function spread(values: readonly number[], format: Format): string {
  const quartiles = [0.25, 0.75].map((q) => format(quantile(values, q)).replace(/×| .*/, ""));
  return `${format(median(values))} (${quartiles.join(" to ")})`;
}

export function ratioTable(title: string, ratios: Record<string, number[]>): Table {
  const rows = Object.entries(ratios).map(([name, values]) => [name, spread(values, times)]);
  return { title, columns: ["Work", "Ratio of CPU"], rows };
}
