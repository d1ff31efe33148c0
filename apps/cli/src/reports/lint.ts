import type { Problem } from "@pratique/core";
import type { CostedLint } from "@pratique/server";
import { renderCosts } from "./costs.js";
import { heading, type Resource } from "./resource.js";
import { type Colors, countOf, hanging } from "./terminal.js";

export interface LintResult {
  source: string;
  resource: Resource;
  valid: boolean;
  problems: Problem[];
  costs?: CostedLint["costs"];
}

export function renderLint(results: LintResult[], colors: Colors): string {
  const lines = results.flatMap(({ source, resource, valid, problems, costs = [] }) => [
    heading(valid ? colors.green("valid  ") : colors.red("invalid"), resource, source, colors),
    ...problems.map(({ severity, path, message }) => {
      const label = severity === "error" ? colors.red("error  ") : colors.yellow("warning");
      return `  ${label} ${hanging(path ? `${path}: ${message}` : message, 10)}`;
    }),
    ...costs.flatMap((report) => renderCosts(report, colors)),
  ]);
  const invalid = results.filter(({ valid }) => !valid).length;
  const summary = `${countOf(results.length, "document")}: ${results.length - invalid} valid, ${invalid} invalid`;
  return `${lines.join("\n")}\n\n${colors.bold(summary)}\n`;
}
