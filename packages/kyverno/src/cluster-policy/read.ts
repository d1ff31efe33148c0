import type { KubeObject } from "@pratique/core";
import type { Violation } from "@pratique/schema/fields";
import type { Compiled } from "../kind.js";
import type { Reading } from "../read.js";
import { translate } from "./translate.js";

/** Where a field of a converted rule stands in the rule. */
function pathIn(index: number, path: string): string {
  const [, field, rest = ""] = /^spec\.(validations|variables|auditAnnotations)(.*)/.exec(path) ?? [];
  if (field) return `spec.rules[${index}].validate.cel.${field === "validations" ? "expressions" : field}${rest}`;
  return /^spec\.match/.test(path) ? `spec.rules[${index}]` : path;
}

/** A ClusterPolicy or a Policy runs as the ValidatingPolicies that it converts to, under its own name. */
export async function readClusterPolicy(
  object: KubeObject,
  definitions: readonly KubeObject[],
  read: (object: KubeObject) => Promise<Reading>,
): Promise<Reading & { converted: KubeObject[] }> {
  const { rules, errors, warnings } = translate(object, definitions);
  const { kind = "", metadata: { name = "" } = {} } = object;
  const id = [kind, rules[0]?.object.metadata?.namespace, name].filter(Boolean).join("/");
  const all: Compiled[] = [];
  for (const { index, parts, object: converted } of errors.length > 0 ? [] : rules) {
    const reading = await read(converted);
    errors.push(...reading.errors.map((error) => ({ ...error, path: pathIn(index, error.path) })));
    warnings.push(...reading.warnings.map((warning) => ({ ...warning, path: pathIn(index, warning.path) })));
    for (const policy of reading.compiled?.policies ?? [])
      Object.assign(policy, { kind, name, id: [id, ...parts].join("/") });
    if (reading.compiled) all.push(reading.compiled);
  }

  const found = { errors: distinct(errors), warnings: distinct(warnings), converted: rules.map((rule) => rule.object) };
  if (errors.length > 0) return found;
  const compiled: Compiled = {
    policies: all.flatMap(({ policies = [] }) => policies),
    toPlugins: (context) => all.flatMap((one) => one.toPlugins(context)),
  };
  return { ...found, id, compiled };
}

/** The policies of one rule share its faults. */
const distinct = (found: Violation[]): Violation[] => [
  ...new Map(found.map((one) => [one.path + one.message, one])).values(),
];
