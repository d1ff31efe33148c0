import type { Finding, PolicyFinding, Problem } from "@pratique/core";

const API_SERVER = "api-server";

/** Refuses the request. */
export type Deny = (message: string, field?: string) => void;

/** Collects what the API server has to say, each finding under the name of the step that made it. */
export class Findings {
  readonly all: PolicyFinding[] = [];
  isDenied = false;

  add(step: string, findings: readonly Finding[]): void {
    for (const { failure, ...finding } of findings) {
      this.all.push({ policy: API_SERVER, id: `${API_SERVER}/${step}`, ...finding });
      this.isDenied ||= finding.action === "deny";
    }
  }

  addProblems(step: string, problems: readonly Problem[]): void {
    const findings = problems.map(({ severity, path, message }): Finding => {
      const finding = severity === "error" ? { action: "deny" as const, code: 422 } : { action: "warn" as const };
      return path ? { ...finding, message, field: path } : { ...finding, message };
    });
    this.add(step, findings);
  }

  denyAs(plugin: string): Deny {
    return (message, field) => this.add(plugin, [{ action: "deny", message, ...(field && { field }) }]);
  }
}
