import { type Context, type Finding, type Validator, withSharedShape } from "@pratique/core";
import type { ValidatingPolicy } from "../model.js";
import { type BindingOptions, policyFields } from "./binding-options.js";
import { CONDITIONS_UNMET } from "./conditions.js";
import { type Decision, decide } from "./decisions.js";
import type { Subject } from "./inputs.js";
import { Lookups } from "./lookups.js";
import { compileParams, NO_PARAMS_FOUND } from "./params.js";
import { type View, viewFor } from "./versions.js";

/** The code of a denial for a failure: that of the reason `Invalid`. */
const FAILURE_CODE = 422;
const OUT_OF_WORK = "the policy was not evaluated in full: work limit exceeded";

export interface ValidatorOptions extends BindingOptions {
  actions: readonly Finding["action"][];
}

/** A validating policy under one binding. */
export function createValidator(policy: ValidatingPolicy, options: ValidatorOptions): Validator {
  const { actions } = options;
  const findParams = compileParams(policy.paramKind, options.paramRef);
  const usesAuthorizer = policy.reads.has("authorizer");

  function subjectOf(lookups: Lookups): Subject & Pick<View, "limitation"> {
    const { object, oldObject } = lookups.request;
    const { kind, resource, read, limitation } = viewFor(policy, options.definitions, lookups);
    return {
      kind,
      resource,
      object: object ? read(object) : null,
      oldObject: oldObject ? read(oldObject) : null,
      limitation,
    };
  }

  function judge(lookups: Lookups, context: Context): Finding[] {
    const allParams = lookups.once(findParams, findParams);
    if (typeof allParams === "string") return findingsOf([{ type: "fault", message: allParams }], actions);
    if (allParams.length === 0) {
      context.skip?.(NO_PARAMS_FOUND);
      return [];
    }

    const subject = lookups.once(subjectOf, subjectOf);
    const decisions: Decision[] = [];
    let applies = false;
    for (const params of allParams) {
      const own = lookups.once(params, () => decide(policy, subject, params, lookups));
      applies ||= own !== undefined;
      if (own) decisions.push(...own);
    }
    if (!applies) context.skip?.(CONDITIONS_UNMET);
    if (decisions.length === 0) return [];

    const findings = findingsOf(decisions, actions);
    if (!policy.ignoresFailures) return findings;
    // A failure that the API server would not have had is not passed over in silence.
    if (lookups.meter.stepsLeft === 0) findings.push({ action: "warn", message: OUT_OF_WORK });
    const { limitation } = subject;
    if (limitation && decisions.some(({ message }) => message.includes(limitation))) {
      findings.push({ action: "warn", message: limitation });
    }
    return findings;
  }

  return withSharedShape<Validator>({
    ...policyFields(policy, options),
    mode: actions.includes("deny") ? "enforce" : actions.includes("warn") ? "warn" : "audit",
    readsOnly: true,
    validate(request, context) {
      const lookups = new Lookups(request, context, usesAuthorizer);
      return lookups.settle(() => judge(lookups, context));
    },
  });
}

/** Equal findings of one binding are merged. */
function findingsOf(decisions: Decision[], actions: ValidatorOptions["actions"]): Finding[] {
  const findings: Finding[] = [];
  for (const { type, message, code = FAILURE_CODE } of decisions) {
    const failure = FAILURES[type];
    for (const action of type === "annotation" ? AUDIT : type === "fault" ? DENY : actions) {
      findings.push(action === "deny" ? { action, message, code, failure } : { action, message, failure });
    }
  }
  if (findings.length < 2) return findings;
  return [...new Map(findings.map((finding) => [finding.action + finding.message, finding])).values()];
}

/** The runner applies the `failurePolicy`, as the policy's `onError`. */
const FAILURES: Partial<Record<Decision["type"], Finding["failure"]>> = {
  failure: "ignorable",
  fault: "ignorable",
};
const AUDIT = ["audit"] as const;
const DENY = ["deny"] as const;
