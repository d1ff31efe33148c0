import {
  escapeProperty,
  type Evaluation,
  explainResult,
  Optional,
  schemaValue,
  type Variables,
  WorkMeter,
} from "@pratique/cel";
import { isRecord, type Json, type k8s, type Trace } from "@pratique/core";
import { cachedBy } from "../cached-by.js";
import type { Correlation } from "../resource/correlation.js";
import { partsOf, rulesOf, type Schema } from "../structural/schema.js";
import { childPath, duplicate, forbidden, invalid, required, type Violation } from "../violations.js";
import { type CompiledRule, compileRules } from "./compile.js";
import { celTypeOf, valueSchemaOf } from "./typing.js";

const OBJECT_BUDGET = 10_000_000;
const MAX_MESSAGE_BYTES = 5 * 1024;
const NO_FURTHER = "no further validation rules will be run";
const OUT_OF_BUDGET = `failed due to running out of cost budget, ${NO_FURTHER}`;

/** What the rules of one object may still cost. */
export class RuleBudget {
  readonly meter = new WorkMeter();
  #left = OBJECT_BUDGET;

  get isSpent(): boolean {
    return this.#left < 0;
  }

  /** False if there was not that much left. */
  charge(cost: number): boolean {
    this.#left -= cost;
    return !this.isSpent;
  }

  exhaust(): void {
    this.#left = -1;
  }
}

export interface RuleResults {
  violations: Violation[];
  /** Failures of rules on values that an update leaves as they were. */
  forgiven: Violation[];
}

/** Where a node's rules run. */
interface Site {
  value: unknown;
  schema: Schema;
  path: string;
  correlation: Correlation | undefined;
  /** This value's own pair or, if it has none, the nearest one above it. If that is unchanged, failures are forgiven. */
  nearest: Correlation | undefined;
}

export const hasRules = cachedBy(
  (schema: Schema): boolean => rulesOf(schema).length > 0 || partsOf(schema).some(hasRules),
);

/** Runs the CEL rules of a schema, and of all below it, on a value that has the schema's types. */
export function runRules(
  value: unknown,
  schema: Schema,
  path: string,
  correlation?: Correlation,
  budget = new RuleBudget(),
  trace?: Trace,
): RuleResults {
  const results: RuleResults = { violations: [], forgiven: [] };

  function visit(site: Site): void {
    const { value, schema, path } = site;
    if (value === null || budget.isSpent) return;
    if (rulesOf(schema).length > 0) runAt(site, budget, results, trace);
    const descend = (key: string | number, value: unknown, schema: Schema, path: string): void => {
      const correlation = site.correlation?.at(key);
      const isTypeField = site.path === "" && (key === "apiVersion" || key === "kind");
      visit({ value, schema, path, correlation, nearest: isTypeField ? undefined : (correlation ?? site.nearest) });
    };
    const { items, values, properties } = schema;
    if (Array.isArray(value)) {
      if (items && hasRules(items)) value.forEach((item, i) => descend(i, item, items, `${path}[${i}]`));
    } else if (isRecord(value)) {
      for (const [key, child] of Object.entries(value)) {
        const field = properties.get(key);
        if (values && hasRules(values)) descend(key, child, values, `${path}[${key}]`);
        else if (field && hasRules(field) && isReached(schema, key, field))
          descend(key, child, field, childPath(path, key));
      }
    }
  }

  if (hasRules(schema)) visit({ value, schema, path, correlation, nearest: correlation });
  return results;
}

/** The API server runs no rule below a field that CEL has no type for. */
function isReached(parent: Schema, key: string, field: Schema): boolean {
  return celTypeOf(field) !== undefined && (celTypeOf(parent) !== undefined || escapeProperty(key) === undefined);
}

function runAt(
  { value, schema, path, correlation, nearest }: Site,
  budget: RuleBudget,
  results: RuleResults,
  trace?: Trace,
): void {
  const type = schema.keywords.type ?? "";
  const refuse = (detail: string): void => void results.violations.push(invalid(path, type, detail));
  const rules = compileRules(schema);
  if (!rules) {
    refuse("rule compiler initialization error: failed to convert to declType for CEL validation rules");
    return;
  }

  const read = (json: unknown): Variables[string] => schemaValue(json as Json, valueSchemaOf(schema));
  const self = read(value);
  const old = correlation?.old ?? undefined;
  const oldSelf = old !== undefined && rules.some(({ usesOldSelf }) => usesOldSelf) ? read(old) : undefined;
  const variables = oldSelf === undefined ? { self } : { self, oldSelf };

  for (const rule of rules) {
    const { program, fault, source, usesOldSelf } = rule;
    if (fault !== undefined && source.rule.trim() !== "") refuse(`rule compile error: ${fault}`);
    if (!program || (usesOldSelf && oldSelf === undefined && !source.optionalOldSelf)) continue;
    const inputs = source.optionalOldSelf ? { self, oldSelf: new Optional(oldSelf as Optional["value"]) } : variables;
    const evaluation = program.evaluate(inputs, { meter: budget.meter });
    if (trace && evaluation.value !== true) {
      trace.note(
        [`failed at ${path || "the root"}: ${source.rule.trim()}`, ...explainResult(program, inputs)].join("\n  "),
      );
    }
    if (!budget.charge(evaluation.cost)) {
      refuse(`validation ${OUT_OF_BUDGET}`);
      return;
    }
    if (evaluation.error !== undefined) {
      refuse(describeError(evaluation, source));
      if (evaluation.cancelled) budget.exhaust();
    } else if (evaluation.value !== true) {
      const at = rule.fieldPath ? childPath(path, rule.fieldPath) : path;
      const isForgiven = !usesOldSelf && nearest?.isUnchanged;
      (isForgiven ? results.forgiven : results.violations).push(describeFailure(rule, at, type, variables, budget));
    }
    if (budget.isSpent) return;
  }
}

function describeError({ error = "", cancelled }: Evaluation, { rule, message = rule }: k8s.ValidationRule): string {
  const which = `rule: ${message.trim()}`;
  if (cancelled) return `'${error}': ${NO_FURTHER} due to call cost exceeds limit for ${which}`;
  if (!error.startsWith("no such overload")) return `${error} evaluating ${which}`;
  return `'${error}': call arguments did not match a supported operator, function or macro signature for ${which}`;
}

function describeFailure(
  rule: CompiledRule,
  path: string,
  type: string,
  variables: Variables,
  budget: RuleBudget,
): Violation {
  const { source, messageProgram } = rule;
  let message = source.message?.trim() ?? `failed rule: ${source.rule.trim()}`;
  if (messageProgram) {
    const { value, cancelled, cost } = messageProgram.evaluate(variables, { meter: budget.meter });
    if (!budget.charge(cost)) return invalid(path, type, `messageExpression evaluation ${OUT_OF_BUDGET}`);
    if (cancelled) {
      budget.exhaust();
      const which = JSON.stringify(messageProgram.source);
      return invalid(path, type, `${NO_FURTHER} due to call cost exceeds limit for messageExpression: ${which}`);
    }
    const computed = typeof value === "string" ? value.trim() : "";
    if (computed !== "" && !computed.includes("\n") && Buffer.byteLength(computed) <= MAX_MESSAGE_BYTES)
      message = computed;
  }
  switch (source.reason) {
    case "FieldValueForbidden":
      return forbidden(path, message);
    case "FieldValueRequired":
      return required(path, message);
    case "FieldValueDuplicate":
      return duplicate(path, type);
    default:
      return invalid(path, type, message);
  }
}
