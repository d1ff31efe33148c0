import type { Finding } from "@pratique/core";
import { findsRegex } from "../patterns.js";
import type { Action } from "../schema/tenant.js";
import type { ExpressionMatch } from "../schema/values.js";

/** One thing that a rule lists, such as a matcher or a range. */
export interface Item<V> {
  matches(value: V): boolean;
  /** For messages. */
  text: string;
}

/** What one rule lists for one check. It has at least one item. */
export interface Clause<V, I extends Item<V> = Item<V>> {
  /** The rule's path in the Tenant. */
  rule: string;
  action: Action;
  items: readonly I[];
}

/** Of each action. A finding takes many times the heap of the container or port that causes it. */
const MAX_FINDINGS = 10_000;

/** Collects the findings of one Tenant on one request, and words them alike. */
export class Report {
  readonly findings: Finding[] = [];
  #denials = 0;
  #audits = 0;

  constructor(readonly tenant: string) {}

  get isDenied(): boolean {
    return this.findings.some(({ action }) => action === "deny");
  }

  /** `what` is about the value, such as `the image "nginx" is denied`; `rule` is a path in the Tenant. */
  deny(field: string | undefined, what: string, rule: string, advice: string): void {
    const message = `${what} by Tenant ${this.tenant} (${rule}); ${advice}`;
    this.#add(field ? { action: "deny", field, message: `${field}: ${message}` } : { action: "deny", message });
  }

  audit(field: string, what: string, rule: string): void {
    this.#add({ action: "audit", field, message: `${field}: ${what}, noted by Tenant ${this.tenant} (${rule})` });
  }

  #add(finding: Finding & { action: "deny" | "audit" }): void {
    const { action } = finding;
    const earlier = action === "deny" ? this.#denials++ : this.#audits++;
    if (earlier < MAX_FINDINGS) this.findings.push(finding);
    if (earlier === MAX_FINDINGS)
      this.findings.push({ action, message: `no more than ${MAX_FINDINGS} such findings are listed` });
  }
}

/** What a value is and where it was found. Asked for only when there is something to say. */
export type Describe = () => { field: string; noun: string; value: string | number };

/** Judges one value: the last allow or deny clause that matches decides. Returns that clause if it allows. */
export function judge<V, C extends Clause<V>>(
  clauses: readonly C[],
  value: V,
  report: Report,
  describe: Describe,
): C | undefined {
  let decisive: C | undefined;
  let isClosed = false;
  for (const clause of clauses) {
    isClosed ||= clause.action === "allow";
    for (const item of clause.items) {
      if (!item.matches(value)) continue;
      if (clause.action !== "audit") {
        decisive = clause;
        break;
      }
      const found = describe();
      report.audit(found.field, `the ${found.noun} "${found.value}" matches ${item.text}`, clause.rule);
    }
  }
  if (decisive ? decisive.action === "allow" : !isClosed) return decisive;

  const found = describe();
  const what = `the ${found.noun} "${found.value}" is ${decisive ? "denied" : "not allowed"}`;
  const rules = decisive ? [decisive] : clauses.filter(({ action }) => action === "allow");
  report.deny(found.field, what, rulesOf(rules), whatIsAllowed(clauses));
  return undefined;
}

export function enforcing<C extends { action: Action }>(clauses: readonly C[]): C[] {
  return clauses.filter(({ action }) => action !== "audit");
}

export function rulesOf(clauses: readonly { rule: string }[]): string {
  return [...new Set(clauses.map(({ rule }) => rule))].join(", ");
}

export function whatIsAllowed(clauses: readonly Clause<never>[]): string {
  const listed = (wanted: Action): string =>
    clauses.flatMap(({ action, items }) => (action === wanted ? items.map(({ text }) => text) : [])).join(", ");
  const [allowed, denied] = [listed("allow"), listed("deny")];
  if (allowed === "") return `allowed: anything but ${denied}`;
  return denied === "" ? `allowed: ${allowed}` : `allowed: ${allowed}; denied: ${denied}`;
}

export function matcherItem({ exact = [], exp, negate = false }: ExpressionMatch): Item<string> {
  const listed = new Set(exact);
  const source = exp?.trim();
  const finds = source === undefined ? undefined : findsRegex(source);
  const text = [...exact.map((one) => `"${one}"`), ...(source === undefined ? [] : [`/${source}/`])].join(", ");
  return {
    matches: (value) => (listed.has(value) || (finds?.(value) ?? false)) !== negate,
    text: negate ? `whatever is not (${text})` : text,
  };
}

export function literalItem(literal: string): Item<string> {
  return { matches: (value) => value === literal, text: literal };
}

/** A whole list as one item, so that it gives one audit finding at most. */
export function anyOf<V>(items: readonly Item<V>[]): Item<V>[] {
  if (items.length === 0) return [];
  const text = items.map((item) => item.text).join(", ");
  return [{ matches: (value) => items.some((item) => item.matches(value)), text }];
}

/** Makes the clause of one rule, or none if the rule lists nothing for the check. */
export type ClauseMaker = <V>(items: readonly Item<V>[] | undefined) => Clause<V>[];

export function clauseMaker(rule: string, action: Action): ClauseMaker {
  return (items) => (items?.length ? [{ rule, action, items }] : []);
}
