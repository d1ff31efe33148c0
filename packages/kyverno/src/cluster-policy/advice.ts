import { getOwn, type KubeObject, listOf, recordOf } from "@pratique/core";
import { type Violation, violations } from "@pratique/schema/fields";

const LIBRARY = "Kyverno's policy library has most of its policies in that form";
const instead = (kind: string): string => `rewrite it as ${kind} (policies.kyverno.io); ${LIBRARY}`;

const KINDS: Record<string, string> = {
  CleanupPolicy: instead("a NamespacedDeletingPolicy"),
  ClusterCleanupPolicy: instead("a DeletingPolicy"),
  PolicyException: "rewrite it as a PolicyException of policies.kyverno.io or of pratique.dev",
  GlobalContextEntry: "read the objects with resource.Get or resource.List in the policy",
};

const RULE_FIELDS: Record<string, string> = {
  mutate: instead("a MutatingPolicy"),
  generate: instead("a GeneratingPolicy"),
  verifyImages: instead("an ImageValidatingPolicy"),
  imageExtractors: instead("an ImageValidatingPolicy"),
  context: "it needs JMESPath; use validate.cel.variables, with resource.Get for lookups",
  preconditions: "they need JMESPath; use celPreconditions",
  reportProperties: "use validate.cel.auditAnnotations",
};

const VALIDATE_FIELDS: Record<string, string> = {
  ...Object.fromEntries(
    ["pattern", "anyPattern", "deny", "foreach", "assert", "manifests"].map((field) => [
      field,
      instead("a ValidatingPolicy"),
    ]),
  ),
  podSecurity: "use the Pod Security presets",
};

/** For a kind of Kyverno's that is not run. */
export function kindRefusal(kind: string): Violation {
  const advice = getOwn(KINDS, kind);
  return violations.forbidden("kind", `${kind} is not supported${advice ? `: ${advice}` : ""}`);
}

/** A stored rule has some of these as `{}`. */
const isSet = (value: unknown): boolean =>
  value != null && (typeof value !== "object" || Object.keys(value).length > 0);

/** The fields of a ClusterPolicy that need Kyverno's older engine, each with what to use instead. */
export function ruleRefusals({ spec }: KubeObject): Violation[] {
  const among = (holder: unknown, path: string, advice: Record<string, string>): Violation[] =>
    Object.entries(advice)
      .filter(([field]) => isSet(recordOf(holder)[field]))
      .map(([field, text]) =>
        violations.forbidden(`${path}.${field}`, `${field} is not supported, only validate.cel is: ${text}`),
      );
  return listOf(recordOf(spec).rules).flatMap((rule, i) => [
    ...among(rule, `spec.rules[${i}]`, RULE_FIELDS),
    ...among(recordOf(rule).validate, `spec.rules[${i}].validate`, VALIDATE_FIELDS),
  ]);
}

/** The same policy without those fields, for one that has them only empty. */
export function withoutEmptyFields(object: KubeObject): KubeObject {
  const without = (holder: unknown, fields: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(recordOf(holder)).filter(([field]) => !Object.hasOwn(fields, field)));
  const spec = recordOf(object.spec);
  if (!Array.isArray(spec.rules)) return object;
  const rules = spec.rules.map((rule) => ({
    ...without(rule, RULE_FIELDS),
    validate: without(recordOf(rule).validate, VALIDATE_FIELDS),
  }));
  return { ...object, spec: { ...spec, rules } };
}
