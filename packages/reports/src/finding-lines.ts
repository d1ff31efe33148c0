import { describeFinding, describeSkip, type Findings, skipsOf, type Summary } from "./check-result.js";
import { type Colors, hanging } from "./terminal.js";

/** The status of a workload that is admitted, and whose Pods are not. */
export const BLOCKED = "blocked";

/** The object's own findings, and the policies that it was excepted from. */
export function ownLines(result: Findings & Pick<Summary, "exceptions">, colors: Colors): string[] {
  const skips = skipsOf(result).map((use) => `  skip  ${hanging(use.policy, 8)}: ${hanging(describeSkip(use), 8)}`);
  return [...findingLines(result, colors), ...skips.map((line) => colors.dim(line))];
}

export function podLines({ pods }: Pick<Summary, "pods">, colors: Colors, steps: string[] = []): string[] {
  const lines = [...(pods ? findingLines(pods, colors) : []), ...steps];
  if (lines.length === 0) return [];
  const title = pods?.allowed === false ? "  its Pods would be denied:" : "  its Pods:";
  return [title, ...lines.map((line) => line.replace(/^/gm, "  "))];
}

function findingLines(findings: Findings, colors: Colors): string[] {
  const sorts = [
    [colors.red("deny "), findings.denials],
    [colors.yellow("warn "), findings.warnings],
    [colors.cyan("audit"), findings.audits],
  ] as const;
  return sorts.flatMap(([label, those]) =>
    those.map((one) => `  ${label} ${colors.bold(hanging(one.policy, 8))}: ${hanging(describeFinding(one), 8)}`),
  );
}
