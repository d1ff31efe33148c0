import { type MaybePromise, stringifyJson } from "@pratique/core";
import type { Case } from "./cases.js";
import { type Colors, outputColors, withoutCiCommands } from "./terminal.js";

export const FORMATS = ["text", "json", "junit", "sarif", "github"] as const;
export type Format = (typeof FORMATS)[number];

/** What a command found, in each of the shapes that the formats need. Only the one that is asked for is made. */
export interface Report {
  command: string;
  text(colors: Colors): MaybePromise<string>;
  json(): object;
  cases(): Case[];
}

export async function renderReport(report: Report, format: Format): Promise<string> {
  switch (format) {
    case "text":
      return withoutCiCommands(await report.text(outputColors()));
    case "json":
      return jsonText(report.json());
    case "junit":
      return (await import("./junit.js")).renderJunit(report.command, report.cases());
    case "sarif":
      return jsonText((await import("./sarif.js")).toSarif(report.cases()));
    case "github":
      return (await import("./github.js")).renderAnnotations(report.cases());
  }
}

/** JSON escapes the first 32 control characters alone, and a terminal obeys others too. */
export function jsonText(value: object): string {
  const text = withoutCiCommands(stringifyJson(value, process.stdout.isTTY ? 2 : undefined));
  return `${text.replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)}\n`;
}
