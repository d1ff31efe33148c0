import { formatFaults, type Program, RESERVED_WORDS } from "@pratique/cel";
import { type GroupVersionKind, type MatchResources, toGroupVersionKind } from "@pratique/core";
import { metadataChecks, violations } from "@pratique/schema/fields";
import type { PolicyCompiler } from "../expressions/compiler.js";
import type { CelPolicy } from "../model.js";
import { checkMatchResources } from "./match-resources.js";
import type { ReadContext } from "./read-context.js";

const { duplicate, invalid, required, tooMany } = violations;

const MAX_CONDITIONS = 64;

export interface NamedExpression {
  name?: string;
  expression?: string;
}

/** The fields that every kind of policy has. */
export interface PolicySpec {
  failurePolicy?: string;
  paramKind?: { apiVersion?: string; kind?: string };
  matchConstraints?: MatchResources;
  matchConditions?: NamedExpression[];
  variables?: NamedExpression[];
}

export function readPolicy(
  name: string,
  spec: PolicySpec,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): CelPolicy {
  readContext.checkChoice("spec.failurePolicy", spec.failurePolicy, ["Fail", "Ignore"]);
  const paramKind = spec.paramKind && readParamKind(spec.paramKind, readContext);

  const constraints = spec.matchConstraints;
  if (constraints) checkMatchResources(constraints, "spec.matchConstraints", readContext);
  if (!constraints?.resourceRules?.length) {
    readContext.report(required(constraints ? "spec.matchConstraints.resourceRules" : "spec.matchConstraints"));
  }

  const readAll = (): Program[] =>
    readConditions(spec.matchConditions ?? [], "spec.matchConditions", compiler, readContext);
  const early = compiler.options.conditionsReadVariables ? undefined : readAll();
  spec.variables?.forEach((variable, i) => readVariable(variable, `spec.variables[${i}]`, compiler, readContext));
  const conditions = early ?? readAll();
  const { variables, reads } = compiler;
  const ignoresFailures = spec.failurePolicy === "Ignore";
  return {
    name,
    constraints: constraints ?? {},
    conditions,
    paramKind,
    ignoresFailures,
    variables,
    variableNames: [...variables.keys()],
    reads,
  };
}

function readParamKind(given: NonNullable<PolicySpec["paramKind"]>, readContext: ReadContext): GroupVersionKind {
  const { apiVersion = "", kind = "" } = given;
  const paramKind = toGroupVersionKind(apiVersion, kind);
  const { group, version } = paramKind;
  const path = "spec.paramKind.apiVersion";
  if (apiVersion === "") {
    readContext.report(required(path));
  } else if (version.includes("/")) {
    readContext.report(invalid(path, apiVersion, `unexpected GroupVersion string: ${apiVersion}`));
  } else {
    if (group) readContext.reportFaults(path, group, formatFaults("dns1123Subdomain", group));
    if (version) readContext.reportFaults(path, version, formatFaults("dns1035Label", version));
    else readContext.report(invalid(path, apiVersion, "version must be specified"));
  }
  const kindPath = "spec.paramKind.kind";
  readContext.report(...(kind ? metadataChecks.checkKindName(kind, kindPath) : [required(kindPath)]));
  return paramKind;
}

export function readConditions(
  conditions: NamedExpression[],
  at: string,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): Program[] {
  const { length } = conditions;
  readContext.report(length > MAX_CONDITIONS && tooMany(at, length, MAX_CONDITIONS));
  const names = new Set<string>();
  return conditions.flatMap(({ name = "", expression }, i) => {
    const path = `${at}[${i}]`;
    const program = compiler.compile("condition", expression, `${path}.expression`);
    if (compiler.options.anyConditionNames) return program ?? [];
    if (name) readContext.reportFaults(`${path}.name`, name, formatFaults("qualifiedName", name));
    readContext.report(name === "" ? required(`${path}.name`) : names.has(name) && duplicate(`${path}.name`, name));
    names.add(name);
    return program ?? [];
  });
}

function readVariable(
  variable: NamedExpression,
  path: string,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): void {
  const { name = "", expression } = variable;
  if (name.trim() === "") readContext.report(required(`${path}.name`, "name is not specified"));
  else if (!isIdentifier(name)) readContext.report(invalid(`${path}.name`, name, "must be a valid CEL identifier"));
  compiler.define(name, expression, `${path}.expression`);
}

const isIdentifier = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name) && !RESERVED_WORDS.has(name);
