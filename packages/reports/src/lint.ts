import type { Problem } from "@pratique/core";
import type { CostReport } from "@pratique/schema";
import { renderCosts } from "./costs.js";
import type { Report } from "./output.js";
import { heading, type Resource, titleOf } from "./resource.js";
import { type Colors, countOf, hanging } from "./terminal.js";

export interface LintResult {
  source: string;
  resource: Resource;
  valid: boolean;
  problems: Problem[];
  costs?: CostReport[];
}

export function lintReport(results: LintResult[]): Report {
  return {
    command: "lint",
    text: (colors) => renderLint(results, colors),
    json: () => ({ results }),
    cases: () =>
      results.map(({ source, resource, problems }) => ({
        name: titleOf(resource),
        resource,
        source,
        remarks: problems.map((problem) => ({
          level: problem.severity,
          rule: "lint",
          message: describeProblem(problem),
        })),
      })),
  };
}

function describeProblem({ path, message }: Problem): string {
  return path ? `${path}: ${message}` : message;
}

function renderLint(results: LintResult[], colors: Colors): string {
  const lines = results.flatMap(({ source, resource, valid, problems, costs = [] }) => [
    heading(valid ? colors.green("valid  ") : colors.red("invalid"), resource, source, colors),
    ...problems.map((problem) => {
      const label = problem.severity === "error" ? colors.red("error  ") : colors.yellow("warning");
      return `  ${label} ${hanging(describeProblem(problem), 10)}`;
    }),
    ...costs.flatMap((report) => renderCosts(report, colors)),
  ]);
  const invalid = results.filter(({ valid }) => !valid).length;
  const summary = `${countOf(results.length, "document")}: ${results.length - invalid} valid, ${invalid} invalid`;
  return `${lines.join("\n")}\n\n${colors.bold(summary)}\n`;
}
