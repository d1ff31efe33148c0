import {
  FieldError,
  labelKeyProblem,
  type Labels,
  type LabelSelector,
  type LabelSelectorRequirement,
  labelValueProblem,
  meetsRequirement,
} from "@pratique/core";

export type SelectorTest = (labels: Readonly<Labels> | undefined) => boolean;

/** Throws a `FieldError`, with a path inside the selector, if Kubernetes would refuse it. */
export function compileSelector(selector: LabelSelector | undefined): SelectorTest {
  const requirements = requirementsOf(selector);
  return (labels) => requirements.every((requirement) => meetsRequirement(labels, requirement));
}

/** The selector as one checked list. An empty list selects everything. */
export function requirementsOf(selector: LabelSelector | undefined): LabelSelectorRequirement[] {
  const equalities = Object.entries(selector?.matchLabels ?? {}).map(([key, value]): LabelSelectorRequirement => {
    refuse("matchLabels", labelKeyProblem(key) ?? labelValueProblem(value));
    return { key, operator: "In", values: [value] };
  });
  const expressions = selector?.matchExpressions ?? [];
  expressions.forEach((requirement, i) => checkRequirement(requirement, `matchExpressions[${i}]`));
  return [...equalities, ...expressions];
}

/** In kubectl's notation: `tier in (web,db)`. */
export function describeRequirement({ key, operator, values = [] }: LabelSelectorRequirement): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  if (values.length === 1) return `${key}${operator === "In" ? "=" : "!="}${values.join()}`;
  return `${key} ${operator.toLowerCase()} (${values.join()})`;
}

function checkRequirement({ key, operator, values }: LabelSelectorRequirement, path: string): void {
  refuse(`${path}.key`, labelKeyProblem(key));
  if (!["In", "NotIn", "Exists", "DoesNotExist"].includes(operator)) {
    refuse(`${path}.operator`, `"${operator}" is not a valid label selector operator`);
  }
  const needsValues = operator === "In" || operator === "NotIn";
  if (needsValues !== Boolean(values?.length)) {
    refuse(`${path}.values`, `must be ${needsValues ? "given" : "empty"} when the operator is ${operator}`);
  }
  values?.forEach((value, i) => refuse(`${path}.values[${i}]`, labelValueProblem(value)));
}

function refuse(field: string, problem: string | undefined): void {
  if (problem !== undefined) throw new FieldError(field, problem);
}
