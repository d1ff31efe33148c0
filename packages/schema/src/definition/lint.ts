import type { KubeObject, Problem } from "@pratique/core";
import type { CostReport } from "../costs/report.js";
import { detailOf } from "../shapes/field-problems.js";
import { allNodes } from "../structural/schema.js";
import { invalid, type Violation, withoutRepeats } from "../violations.js";
import { checkConversion } from "./conversion-checks.js";
import { checkNames } from "./name-checks.js";
import { type Definition, excessOf, readDefinition } from "./read.js";
import { checkSchema } from "./schema-checks.js";
import { checkVersions } from "./version-checks.js";

export interface DefinitionOptions {
  /** The API server that compiles the rules, such as `1.34`. */
  kubernetesVersion?: string;
}

export interface DefinitionReport {
  /** The API server accepts the CRD if none is an error. */
  problems: Problem[];
  /** One for each distinct schema that is sound enough for its rules to be compiled. */
  costs: CostReport[];
}

/** Judges a CustomResourceDefinition as the API server does when it is created. Never throws for a malformed one. */
export function lintCustomResourceDefinition(crd: KubeObject, options?: DefinitionOptions): DefinitionReport {
  const { problems, costs } = examineDefinition(crd, options);
  return { problems, costs };
}

export function examineDefinition(
  crd: KubeObject,
  options: DefinitionOptions = {},
): DefinitionReport & { definition?: Definition } {
  const excess = excessOf(crd);
  if (excess) return { problems: [{ severity: "error", path: "spec", message: excess }], costs: [] };
  const { definition, problems: fieldProblems } = readDefinition(crd, options.kubernetesVersion);
  const undecoded = fieldProblems.map((problem): Problem => {
    const { reason, path } = problem;
    if (reason === "mistyped") return { severity: "error", path, message: detailOf(problem) };
    const message = `unknown field, which the API server drops and kubectl refuses${detailOf(problem)}`;
    return { severity: "warning", path, message };
  });
  if (!definition) return { problems: undecoded, costs: [] };

  const { versions, spec } = definition;
  const schemas = [...new Set(versions.flatMap(({ root }) => root ?? []))].map((root) => {
    const users = versions.filter((version) => version.root === root);
    const hasStatus = users.some(({ subresources }) => subresources?.status);
    return { versions: users.map(({ name }) => name), ...checkSchema(root, hasStatus) };
  });
  const violations = withoutRepeats([
    ...checkNames(definition),
    ...checkVersions(versions),
    ...checkConversion(spec),
    ...checkPruning(definition),
    ...schemas.flatMap((schema) => schema.violations),
  ]);
  const rate =
    (severity: Problem["severity"]) =>
    ({ path, message }: Violation): Problem => ({ severity, path, message });
  return {
    definition,
    problems: [
      ...violations.map(rate("error")),
      ...undecoded,
      ...schemas.flatMap(({ warnings }) => warnings.map(rate("warning"))),
    ],
    costs: schemas.flatMap(({ versions, costs }) => (costs ? { versions, ...costs } : [])),
  };
}

function* checkPruning({ spec, versions }: Definition): Generator<Violation> {
  if (!spec.preserveUnknownFields) return;
  const path = "spec.preserveUnknownFields";
  const instead = "set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead";
  yield invalid(path, true, `cannot set to true, ${instead}`);
  if (versions.some(({ root }) => root && allNodes(root).some(({ keywords }) => keywords.default !== undefined))) {
    yield invalid(path, true, "must be false in order to use defaults in the schema");
  }
}
