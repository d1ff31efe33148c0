import {
  CONDITIONS_UNMET,
  failureOf,
  readActions,
  readValidations,
  type ValidatingSpec,
  type Validations,
} from "@pratique/cel-policy";
import { type Finding, type Plugin, type Validator, type Workload, withSharedShape } from "@pratique/core";
import { asItsPod, type AutogenSpec, constraintsFor, readControllers } from "./autogen.js";
import type { Document, PluginContext } from "./kind.js";
import { fieldsOf, type Policy, policyNeeds } from "./policy.js";
import { type Scope, type Subject, withScope } from "./scope.js";

/** The code of a denial for a failure: that of the reason `Invalid`. */
const FAILURE_CODE = 422;
const MAX_TEXT_LENGTH = 10 * 1024;

export interface ValidationsSpec extends AutogenSpec, ValidatingSpec {
  validationActions?: string[];
}

/** What a policy that validates has besides the common fields. */
export interface Checks extends Pick<Validations, "validations" | "annotations"> {
  actions: readonly Finding["action"][];
  controllers: readonly Workload[];
}

/** Reads `validations`, `auditAnnotations`, `validationActions` and `autogen`. */
export function readChecks(document: Document<ValidationsSpec>, policy: Policy): Checks {
  const { name, spec, readContext } = document;
  const { validations, annotations } = readValidations(name, spec, policy.compiler, readContext);
  // Kyverno takes Warn beside Deny, which Kubernetes refuses.
  const actions = spec.validationActions?.length ? spec.validationActions : ["Deny"];
  if (!policy.evaluation.admission && !policy.evaluation.background) {
    const message = "admission and background are both off, so the policy judges nothing";
    readContext.warnings.push({ path: "spec.evaluation", message });
  }
  return {
    validations: validations.map((validation, i) => ({
      ...validation,
      message: spec.validations?.[i]?.message?.trim() || `CEL expression validation failed at index ${i}`,
    })),
    annotations,
    actions: readActions(
      actions.includes("Deny") ? actions.filter((action) => action !== "Warn") : actions,
      readContext,
    ),
    controllers: readControllers(document, { alsoByKind: true }),
  };
}

/**
 * The plugin of a policy that validates, for its own rules and the Pod controllers. `prepare` is called once the match
 * conditions hold, to set more variables; what it returns is a reason to skip the policy.
 */
export function validatingPlugins(
  policy: Policy,
  given: Checks,
  { options, title, definitions, ...context }: PluginContext,
  prepare?: (scope: Scope) => string | undefined,
): Plugin[] {
  const { kyvernoTest } = options;
  const checks = kyvernoTest ? { ...given, actions: ["deny" as const] } : given;
  const { actions, controllers } = checks;
  // Kyverno's older engine makes up a Namespace that is not given.
  const namespaces = /^(Cluster)?Policy$/.test(policy.kind) ? undefined : kyvernoTest?.namespaces;
  const validatorFor = (
    shown: Pick<Subject, "definitions" | "present">,
    constraints = policy.constraints,
  ): Validator => ({
    ...fieldsOf(policy, constraints),
    mode: actions.includes("deny") ? "enforce" : actions.includes("warn") ? "warn" : "audit",
    readsOnly: true,
    validate: (request, context) =>
      withScope(
        policy,
        { request, context, definitions: shown.definitions, present: shown.present, namespaces },
        (scope) => {
          const applies = scope.test(policy.conditions);
          if (typeof applies === "string") return findingsOf(actions, { message: applies, failure: "ignorable" });
          const whySkipped = applies ? prepare?.(scope) : CONDITIONS_UNMET;
          if (whySkipped === undefined) return judge(checks, scope);
          context.skip?.(whySkipped);
          return [];
        },
      ),
  });
  const validators = [withSharedShape(validatorFor({ definitions }))];
  if (controllers.length > 0) {
    const generated = validatorFor({ present: asItsPod }, constraintsFor(controllers, policy.constraints));
    validators.push(withSharedShape({ ...generated, id: `${policy.id}/autogen` }));
  }

  const plugin = { name: policy.id, needs: policyNeeds(policy, definitions) };
  const { admission, background } = policy.evaluation;
  if (options.reports && (admission || background)) {
    return [{ ...plugin, validators: admission ? validators : [], backgroundValidators: background ? validators : [] }];
  }
  if (kyvernoTest ?? (options.background ? background : admission)) return [{ ...plugin, validators }];
  if (admission) context.notice(`${title} is left out of scans: spec.evaluation.background.enabled is false`);
  if (background) context.notice(`${title} runs only in scans: spec.evaluation.admission.enabled is false`);
  return [];
}

/** Past the conditions, Kyverno enforces an error as it does a violation, whatever the `failurePolicy` is. */
function judge({ validations, annotations, actions }: Checks, scope: Scope): Finding[] {
  const findings: Finding[] = [];
  for (const validation of validations) {
    const { program, code } = validation;
    const { value, error } = scope.evaluate(program);
    if (value === true) continue;
    scope.note("failed", program);
    const found =
      error === undefined
        ? { message: messageFor(validation, scope), code }
        : { message: failureOf(program, error), failure: "enforced" as const };
    findings.push(...findingsOf(actions, found));
  }
  if (annotations.length > 0)
    findings.push(...annotate(annotations, scope, (message) => findingsOf(actions, { message, failure: "enforced" })));
  if (findings.length < 2) return findings;
  return [...new Map(findings.map((finding) => [finding.action + finding.message, finding])).values()];
}

function messageFor({ message, messageProgram }: Checks["validations"][number], scope: Scope): string {
  if (!messageProgram) return message;
  const { value, error } = scope.evaluate(messageProgram);
  if (error !== undefined) return `failed to evaluate message expression: ${error}`;
  return textOf(value) || message;
}

/** An audit finding for each annotation that has a value. */
export function annotate(
  annotations: Checks["annotations"],
  scope: Scope,
  fail: (message: string) => Finding[],
): Finding[] {
  return annotations.flatMap(({ key, program }): Finding[] => {
    const { value, error } = scope.evaluate(program);
    if (error !== undefined) return fail(failureOf(program, error));
    return textOf(value) ? [{ action: "audit", message: `${key}: ${textOf(value)}` }] : [];
  });
}

const textOf = (value: unknown): string => (typeof value === "string" ? value.trim().slice(0, MAX_TEXT_LENGTH) : "");

export function findingsOf(
  actions: Checks["actions"],
  { message, code = FAILURE_CODE, failure }: Omit<Finding, "action">,
): Finding[] {
  return actions.map((action) =>
    action === "deny" ? { action, message, code, failure } : { action, message, failure },
  );
}
