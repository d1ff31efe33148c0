import type { Problem } from "@pratique/core";
import { heading, type Resource } from "./resource.js";
import { type Colors, countOf, hanging } from "./terminal.js";

export interface LintResult {
  source: string;
  resource: Resource;
  valid: boolean;
  problems: Problem[];
}

export function renderLint(results: LintResult[], colors: Colors): string {
  const lines = results.flatMap(({ source, resource, valid, problems }) => [
    heading(valid ? colors.green("valid  ") : colors.red("invalid"), resource, source, colors),
    ...problems.map(({ severity, path, message }) => {
      const label = severity === "error" ? colors.red("error  ") : colors.yellow("warning");
      return `  ${label} ${hanging(path ? `${path}: ${message}` : message, 10)}`;
    }),
  ]);
  const invalid = results.filter(({ valid }) => !valid).length;
  const summary = `${countOf(results.length, "document")}: ${results.length - invalid} valid, ${invalid} invalid`;
  return `${lines.join("\n")}\n\n${colors.bold(summary)}\n`;
}
