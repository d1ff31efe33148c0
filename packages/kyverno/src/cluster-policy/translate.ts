import { kubernetesEnvironment } from "@pratique/cel";
import { type NamedExpression, ReadContext } from "@pratique/cel-policy";
import { type ApiResource, builtInResources, type KubeObject, resourcesDefinedBy, WORKLOADS } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { ruleRefusals, withoutEmptyFields } from "./advice.js";
import { allOf, isOverridden, not } from "./conditions.js";
import { inlining } from "./inline-variables.js";
import { isPod } from "./kind-selector.js";
import { checkFilters, filtersOf, selectionsOf, selectorsOf } from "./match.js";
import { withParams } from "./params.js";
import { clusterPolicyShape, type ClusterPolicySpec, type Rule } from "./spec.js";

const AUTOGEN = "pod-policies.kyverno.io/autogen-controllers";
/** They would be untrue of the new policy. */
const STALE = [AUTOGEN, "kubectl.kubernetes.io/last-applied-configuration"];
const CONTROLLERS = WORKLOADS.filter(({ kind }) => !kind.startsWith("Pod"));

/** One of the ValidatingPolicies that stand for a rule. */
export interface ConvertedRule {
  /** The rule's place in `spec.rules`. */
  index: number;
  /** The rule's name, and what tells this policy from its others. */
  parts: string[];
  object: KubeObject;
}

export type Translation = Pick<ReadContext, "errors" | "warnings"> & { rules: ConvertedRule[] };

interface Source {
  object: KubeObject;
  name: string;
  namespace: string | undefined;
  spec: ClusterPolicySpec;
  known: readonly ApiResource[];
  readContext: ReadContext;
}

/** The rules are sound only if there is no error. `definitions` are CRDs, which tell the plurals of custom kinds. */
export function translate(object: KubeObject, definitions: readonly KubeObject[]): Translation {
  const readContext = new ReadContext(kubernetesEnvironment({ stored: true }));
  const { errors, warnings } = readContext;
  readContext.checkChoice("apiVersion", object.apiVersion, ["kyverno.io/v1", "kyverno.io/v2beta1"]);
  readContext.report(...ruleRefusals(object));
  const decoded = errors.length === 0 && readContext.decode(withoutEmptyFields(object), clusterPolicyShape());
  if (!decoded) return { errors, warnings, rules: [] };

  const spec = decoded.spec as ClusterPolicySpec;
  const { rules = [], applyRules } = spec;
  const namespace = object.kind === "Policy" ? object.metadata?.namespace || "default" : undefined;
  const known = [...builtInResources, ...definitions.flatMap(resourcesDefinedBy)];
  const source = { object, name: decoded.name, namespace, spec, known, readContext };
  readContext.checkChoice("spec.applyRules", applyRules, ["All", "One"]);
  readContext.report(
    rules.length === 0 && violations.required("spec.rules"),
    applyRules === "One" &&
      rules.length > 1 &&
      violations.forbidden(
        "spec.applyRules",
        "One is not supported; give each rule celPreconditions that exclude the earlier ones",
      ),
  );
  const controllers = controllersOf(source);
  const converted = rules.flatMap((rule, index) => convertRule(rule, index, controllers, source));
  const names = new Set<string | undefined>();
  for (const {
    index,
    parts,
    object: { metadata },
  } of converted) {
    readContext.report(names.has(metadata?.name) && violations.duplicate(`spec.rules[${index}].name`, parts[0]));
    names.add(metadata?.name);
  }
  return { errors, warnings, rules: converted };
}

/** In a ClusterPolicy, one rule that cannot be put to controllers turns autogen off for all. */
function controllersOf({ object, spec: { rules = [] }, readContext }: Source): string[] {
  const filters = rules.flatMap(({ match, exclude }) => [...filtersOf(match), ...filtersOf(exclude)]);
  const isBarred = filters.some((filter) => {
    const { name, names, selector, annotations, kinds = [] } = filter.resources ?? {};
    return (
      !!(name || names?.length || selector || annotations) || (kinds.length > 1 && selectorsOf(filter).some(isPod))
    );
  });
  const listed = object.metadata?.annotations?.[AUTOGEN]?.split(",");
  if (isBarred || listed?.join() === "none") return [];
  for (const kind of listed ?? []) {
    readContext.checkChoice(
      `metadata.annotations[${AUTOGEN}]`,
      kind,
      CONTROLLERS.map((one) => one.kind),
    );
  }
  return CONTROLLERS.filter(({ kind }) => listed?.includes(kind) ?? true).map(({ resource }) => resource);
}

function convertRule(rule: Rule, index: number, controllers: string[], source: Source): ConvertedRule[] {
  const { spec, known, readContext } = source;
  const path = `spec.rules[${index}]`;
  const { name = "", match, exclude, validate: { cel } = {} } = rule;
  checkFilters(match, `${path}.match`, readContext);
  checkFilters(exclude, `${path}.exclude`, readContext);
  for (const [field, filters] of Object.entries(source.namespace ? { match, exclude } : {}))
    readContext.report(
      filtersOf(filters).some(({ roles, clusterRoles }) => roles?.length || clusterRoles?.length) &&
        violations.forbidden(
          `${path}.${field}`,
          "roles and clusterRoles are not supported in a Policy, which cannot read bindings outside its namespace; use subjects, or a ClusterPolicy",
        ),
    );
  const withKinds = filtersOf(match).map(({ resources }) => !!resources?.kinds?.length);
  readContext.report(
    !name && violations.required(`${path}.name`),
    !cel && violations.required(`${path}.validate.cel`),
    (!withKinds.includes(true) || (!!match?.any?.length && withKinds.includes(false))) &&
      violations.required(`${path}.match`, "name the kinds"),
  );

  const onGuess = (kind: string, plural: string): void =>
    void readContext.warnings.push({
      path: `${path}.match`,
      message: `the plural of ${kind} is taken to be ${plural}; give its CRD if that is wrong`,
    });
  const selections = selectionsOf(rule, { autogen: controllers.length > 0, known, onGuess });
  const { conditions, ...body } = bodyOf(rule, path, source);
  const actions = actionsOf(rule, path, source);
  return selections.flatMap(({ forPods, resourceRules, conditions: own }, i) =>
    actions.map(({ suffix, validationActions, when }) => {
      const isEphemeral = resourceRules.every(({ resources }) => resources.join() === "pods/ephemeralcontainers");
      const parts = [name, ...(i === 0 ? [] : [isEphemeral ? "ephemeralcontainers" : "other-kinds"]), ...suffix];
      const matchConditions = [...own, ...when, ...conditions];
      const isPlainPods = resourceRules.length === 1 && resourceRules[0]?.resources.join() === "pods";
      const converted = {
        validationActions,
        ...settingsOf(spec),
        ...(isPlainPods && { autogen: { podControllers: { controllers: forPods ? controllers : [] } } }),
        matchConstraints: { resourceRules },
        ...(matchConditions.length > 0 && { matchConditions }),
        ...body,
      };
      return { index, parts, object: documentOf(converted, parts, source) };
    }),
  );
}

function settingsOf({ admission, background, webhookConfiguration: webhook, ...spec }: ClusterPolicySpec): object {
  const failurePolicy = webhook?.failurePolicy ?? spec.failurePolicy;
  const timeoutSeconds = webhook?.timeoutSeconds ?? spec.webhookTimeoutSeconds;
  const off = { enabled: false };
  const evaluation = {
    ...(admission === false && { admission: off }),
    ...(background === false && { background: off }),
  };
  return {
    ...(failurePolicy && { failurePolicy }),
    ...(Object.keys(evaluation).length > 0 && { evaluation }),
    ...(timeoutSeconds !== undefined && { webhookConfiguration: { timeoutSeconds } }),
  };
}

function bodyOf(
  { celPreconditions = [], validate = {} }: Rule,
  path: string,
  source: Source,
): { conditions: NamedExpression[] } {
  const { cel = {}, message: fallback } = validate;
  const { expressions = [], ...given } = cel;
  // A ValidatingPolicy's match conditions cannot read its variables.
  const { inline } = inlining(given.variables ?? [], () => true);
  const body = {
    conditions: celPreconditions.map((one) => ({ ...one, expression: inline(one.expression) })),
    variables: given.variables ?? [],
    validations: expressions.map(({ expression = "", message, ...rest }) => ({
      expression,
      message: message || fallback || `failed expression: ${expression.trim()}`,
      ...rest,
    })),
    auditAnnotations: given.auditAnnotations ?? [],
  };
  const { conditions, variables, validations, auditAnnotations } = withParams(
    body,
    cel,
    `${path}.validate.cel`,
    source,
  );
  return {
    conditions: [...(source.spec.webhookConfiguration?.matchConditions ?? []), ...conditions],
    ...(variables.length > 0 && { variables }),
    ...{ validations },
    ...(auditAnnotations.length > 0 && { auditAnnotations }),
  };
}

/** An override needs a policy of its own. Of those that fit a namespace, the first decides. */
function actionsOf(
  { validate = {} }: Rule,
  path: string,
  { spec, readContext }: Source,
): { suffix: string[]; validationActions: string[]; when: NamedExpression[] }[] {
  const read = (action: string, at: string): string[] => {
    readContext.checkChoice(at, action, ["Enforce", "Audit", "enforce", "audit"]);
    return action.toLowerCase() === "enforce" ? ["Deny"] : spec.emitWarning ? ["Audit", "Warn"] : ["Audit"];
  };
  const [overrides, at] = validate.failureActionOverrides?.length
    ? [validate.failureActionOverrides, `${path}.validate.failureActionOverrides`]
    : [spec.validationFailureActionOverrides ?? [], "spec.validationFailureActionOverrides"];
  const tests = overrides.map(isOverridden);
  const when = (expression: string): NamedExpression[] =>
    expression === "true" ? [] : [{ name: "kyverno.io/action", expression }];
  const usual = validate.failureAction
    ? read(validate.failureAction, `${path}.validate.failureAction`)
    : read(spec.validationFailureAction ?? "Audit", "spec.validationFailureAction");
  return [
    { suffix: [], validationActions: usual, when: when(allOf(tests.map(not))) },
    ...overrides.map((override, i) => ({
      suffix: [`override-${i + 1}`],
      validationActions: read(override.action ?? "", `${at}[${i}].action`),
      when: when(allOf([...tests.slice(0, i).map(not), isOverridden(override)])),
    })),
  ];
}

/** A policy with one rule keeps its name. */
function documentOf(
  spec: object,
  parts: string[],
  { object, name, namespace, spec: { rules = [] } }: Source,
): KubeObject {
  const suffixes = parts.slice(rules.length > 1 ? 0 : 1).map((part) =>
    part
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .replace(/^-|-$/g, ""),
  );
  const { labels, annotations = {} } = object.metadata ?? {};
  const kept = Object.entries(annotations).filter(([key]) => !STALE.includes(key));
  return {
    apiVersion: "policies.kyverno.io/v1",
    kind: namespace ? "NamespacedValidatingPolicy" : "ValidatingPolicy",
    metadata: {
      name: [name, ...suffixes].join("-"),
      ...(namespace && { namespace }),
      ...(labels && { labels }),
      ...(kept.length > 0 && { annotations: Object.fromEntries(kept) }),
    },
    spec,
  };
}
