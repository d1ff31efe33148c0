import type { Finding } from "@pratique/core";

/** Of each action. A finding takes many times the heap of the container or port that causes it. */
const MAX_FINDINGS = 10_000;

/** Collects the findings of one Tenant on one request, and words them alike. */
export class Report {
  readonly findings: Finding[] = [];
  #denials = 0;
  #audits = 0;

  constructor(readonly tenant: string) {}

  get isDenied(): boolean {
    return this.#denials > 0;
  }

  /** `what` is about the value, such as `the image "nginx" is denied`; `rule` is a path in the Tenant. */
  deny(field: string | undefined, what: string, rule: string, advice: string): void {
    const message = `${what} by Tenant ${this.tenant} (${rule}); ${advice}`;
    this.#add(field ? { action: "deny", field, message: `${field}: ${message}` } : { action: "deny", message });
  }

  audit(field: string, what: string, rule: string): void {
    this.#add({ action: "audit", field, message: `${field}: ${what}, noted by Tenant ${this.tenant} (${rule})` });
  }

  addAll(findings: readonly Finding[]): void {
    for (const finding of findings) this.#add(finding);
  }

  #add(finding: Finding): void {
    const { action } = finding;
    const earlier = action === "deny" ? this.#denials++ : this.#audits++;
    if (earlier < MAX_FINDINGS) this.findings.push(finding);
    if (earlier === MAX_FINDINGS)
      this.findings.push({ action, message: `no more than ${MAX_FINDINGS} such findings are listed` });
  }
}
