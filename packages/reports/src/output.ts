import { type MaybePromise, stringifyJson } from "@pratique/core";
import type { Case } from "./cases.js";
import { type Colors, NO_COLORS, withoutCiCommands } from "./terminal.js";

/** Those of every report. One of `check` or `scan` can also be `html`. */
export const FORMATS = ["text", "json", "junit", "sarif", "github"] as const;
export type Format = (typeof FORMATS)[number] | "html";

/** What a command found, in each of the shapes that the formats need. Only the one that is asked for is made. */
export interface Report {
  command: string;
  /** One line of totals. */
  summary?(): string;
  text(colors: Colors): MaybePromise<string>;
  json(): object;
  cases(): Case[];
}

export interface RenderOptions {
  /** For `text`. By default it has none. */
  colors?: Colors;
  /** For `json` and `sarif`. By default they are one line. */
  indent?: number;
}

export async function renderReport(report: Report, format: Format, options: RenderOptions = {}): Promise<string> {
  const { colors = NO_COLORS, indent = 0 } = options;
  switch (format) {
    case "text":
      return withoutCiCommands(await report.text(colors));
    case "json":
      return jsonText(report.json(), indent);
    case "junit":
      return (await import("./junit.js")).renderJunit(report.command, report.cases());
    case "sarif":
      return jsonText((await import("./sarif.js")).toSarif(report.cases()), indent);
    case "github":
      return (await import("./github.js")).renderAnnotations(report.cases());
    case "html":
      return (await import("./html/page.js")).renderPage(report.command, report.summary?.() ?? "", report.cases());
  }
}

/** JSON escapes the first 32 control characters alone, and a terminal obeys others too. */
export function jsonText(value: object, indent = process.stdout.isTTY ? 2 : 0): string {
  const text = withoutCiCommands(stringifyJson(value, indent || undefined));
  return `${text.replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)}\n`;
}
