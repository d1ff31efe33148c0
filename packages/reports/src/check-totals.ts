import type { Summary } from "./check-result.js";
import { countOf } from "./terminal.js";

/** `3 objects: 2 allowed (1 mutated), 1 denied`. */
export function totalsOf(results: readonly Summary[]): string {
  const allowed = results.filter((result) => result.allowed);
  const mutated = allowed.filter(({ patch }) => patch.length > 0).length;
  const withoutPods = allowed.filter(({ pods }) => pods?.allowed === false).length;
  const total = (key: "warnings" | "audits"): number =>
    results.reduce((sum, result) => sum + result[key].length + (result.pods?.[key].length ?? 0), 0);
  const parts = [
    `${allowed.length} allowed${mutated > 0 ? ` (${mutated} mutated)` : ""}`,
    `${results.length - allowed.length} denied`,
    ...(withoutPods > 0 ? [`${countOf(withoutPods, "workload")} whose Pods would be denied`] : []),
    ...(total("warnings") > 0 ? [countOf(total("warnings"), "warning")] : []),
    ...(total("audits") > 0 ? [countOf(total("audits"), "audit finding")] : []),
  ];
  return `${countOf(results.length, "object")}: ${parts.join(", ")}`;
}
