import { type Colors, countOf, hanging, type Report } from "@pratique/reports";
import { describeFailure } from "./expectation.js";
import type { TestResult } from "./runner.js";

/** `unreached` are the policies that no test concerned. */
export function testReport(results: TestResult[], unreached: string[] = []): Report {
  return {
    command: "test",
    text: (colors) => renderTests(results, unreached, colors),
    json: () => ({
      results: results.map(({ name, source, failures }) => ({
        name,
        source,
        passed: failures.length === 0,
        failures: failures.map(describeFailure),
      })),
      unreached,
    }),
    cases: () =>
      results.map(({ name, source, failures }) => ({
        name,
        source,
        remarks: failures.map((failure) => ({ level: "error", rule: "test", message: describeFailure(failure) })),
      })),
  };
}

function renderTests(results: TestResult[], unreached: string[], colors: Colors): string {
  const lines = results.flatMap(({ name, source, failures }) => [
    `${failures.length > 0 ? colors.red("FAIL") : colors.green("pass")} ${hanging(name, 5)}  ${colors.dim(hanging(source, 5))}`,
    ...failures.flatMap(({ message, diff }) => [
      `     ${hanging(message, 5)}`,
      ...(diff?.(colors) ?? []).map((line) => `   ${line}`),
    ]),
  ]);
  if (unreached.length > 0) {
    lines.push(
      "",
      colors.yellow("No test reached these policies:"),
      ...unreached.map((policy) => `  ${hanging(policy, 2)}`),
    );
  }
  const failed = results.filter(({ failures }) => failures.length > 0).length;
  const summary = `${countOf(results.length, "test")}: ${results.length - failed} passed, ${failed} failed`;
  return `${lines.join("\n")}\n\n${colors.bold(summary)}\n`;
}
