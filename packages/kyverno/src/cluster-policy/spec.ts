import type { NamedExpression, ValidatingSpec, ValidationSpec } from "@pratique/cel-policy";
import type { LabelSelector } from "@pratique/core";
import { type ObjectShape, type Shape, shapeAt } from "@pratique/schema/fields";
import { documentShape, FLAG, INTEGER, list, nativeField, struct, TEXT } from "../shapes.js";

/* The part of a ClusterPolicy that can be run. Any other field is refused, so nothing is dropped unseen. */

export interface Filter {
  resources?: {
    kinds?: string[];
    operations?: string[];
    name?: string;
    names?: string[];
    namespaces?: string[];
    annotations?: Record<string, string>;
    selector?: LabelSelector;
    namespaceSelector?: LabelSelector;
  };
  subjects?: { kind?: string; name?: string; namespace?: string }[];
  roles?: string[];
  clusterRoles?: string[];
}

export interface Filters extends Filter {
  any?: Filter[];
  all?: Filter[];
}

export interface Override {
  action?: string;
  namespaces?: string[];
  namespaceSelector?: LabelSelector;
}

export interface Cel extends Pick<ValidatingSpec, "variables" | "auditAnnotations" | "paramKind"> {
  expressions?: ValidationSpec[];
  paramRef?: { name?: string; namespace?: string; selector?: LabelSelector; parameterNotFoundAction?: string };
}

/** A rule's expressions, as a ValidatingPolicy has them. */
export interface Body {
  conditions: readonly NamedExpression[];
  variables: readonly NamedExpression[];
  validations: readonly ValidationSpec[];
  auditAnnotations: NonNullable<ValidatingSpec["auditAnnotations"]>;
}

export interface Rule {
  name?: string;
  match?: Filters;
  exclude?: Filters;
  celPreconditions?: NamedExpression[];
  validate?: { cel?: Cel; message?: string; failureAction?: string; failureActionOverrides?: Override[] };
}

export interface ClusterPolicySpec {
  rules?: Rule[];
  applyRules?: string;
  admission?: boolean;
  background?: boolean;
  emitWarning?: boolean;
  failurePolicy?: string;
  validationFailureAction?: string;
  validationFailureActionOverrides?: Override[];
  webhookTimeoutSeconds?: number;
  webhookConfiguration?: { failurePolicy?: string; timeoutSeconds?: number; matchConditions?: NamedExpression[] };
}

const all = (shape: Shape, ...names: string[]): Record<string, Shape> =>
  Object.fromEntries(names.map((name) => [name, shape]));

export function clusterPolicyShape(): ObjectShape {
  const texts = list(TEXT);
  const selector = shapeAt(nativeField("matchConstraints"), "objectSelector") as Shape;
  const filter = struct({
    resources: struct({
      ...all(texts, "kinds", "operations", "names", "namespaces"),
      ...all(selector, "selector", "namespaceSelector"),
      name: TEXT,
      annotations: { ...struct({}), values: TEXT },
    }),
    subjects: list(struct(all(TEXT, "apiGroup", "kind", "name", "namespace"))),
    ...all(texts, "roles", "clusterRoles"),
  });
  const overrides = list(struct({ action: TEXT, namespaces: texts, namespaceSelector: selector }));
  const cel = struct({
    expressions: nativeField("validations"),
    variables: nativeField("variables"),
    auditAnnotations: nativeField("auditAnnotations"),
    paramKind: nativeField("paramKind"),
    paramRef: struct({ ...all(TEXT, "name", "namespace", "parameterNotFoundAction"), selector }),
    generate: FLAG,
  });
  // The flags that the types above leave out have no effect on a rule in CEL. Kyverno fills several in.
  const rule = struct({
    name: TEXT,
    ...all(struct(all(list(filter), "any", "all"), filter.fields), "match", "exclude"),
    celPreconditions: nativeField("matchConditions"),
    validate: struct({
      cel,
      ...all(TEXT, "message", "failureAction"),
      failureActionOverrides: overrides,
      allowExistingViolations: FLAG,
    }),
    skipBackgroundRequests: FLAG,
  });
  return documentShape({
    rules: list(rule),
    ...all(TEXT, "applyRules", "failurePolicy", "validationFailureAction"),
    ...all(FLAG, "admission", "background", "emitWarning", "schemaValidation", "useServerSideApply"),
    ...all(FLAG, "generateExisting", "generateExistingOnPolicyUpdate", "mutateExistingOnPolicyUpdate"),
    validationFailureActionOverrides: overrides,
    webhookTimeoutSeconds: INTEGER,
    webhookConfiguration: struct({
      failurePolicy: TEXT,
      timeoutSeconds: INTEGER,
      matchConditions: nativeField("matchConditions"),
    }),
  });
}
