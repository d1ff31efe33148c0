import { formatFaults } from "@pratique/cel";
import { type Finding, getOwn, type MatchResources } from "@pratique/core";
import { metadataChecks, violations } from "@pratique/schema/fields";
import type { Binding, ParamRef } from "../model.js";
import { checkMatchResources, checkMutatingOperations, checkSelector } from "./match-resources.js";
import type { Reader, ReadContext } from "./read-context.js";

const { duplicate, forbidden, invalid, required } = violations;

const ACTIONS = { Audit: "audit", Deny: "deny", Warn: "warn" } as const;

interface BindingSpec {
  policyName?: string;
  paramRef?: ParamRef;
  matchResources?: MatchResources;
  validationActions?: string[];
}

export const readValidatingBinding: Reader<BindingSpec, Binding> = (name, spec, readContext) => ({
  kind: "ValidatingAdmissionPolicyBinding",
  ...readBinding(name, spec, readContext),
  actions: readActions(spec.validationActions ?? [], readContext),
});

export const readMutatingBinding: Reader<BindingSpec, Binding> = (name, spec, readContext) => {
  const binding = readBinding(name, spec, readContext);
  checkMutatingOperations(spec.matchResources, "spec.matchResources", readContext);
  return { kind: "MutatingAdmissionPolicyBinding", ...binding, actions: [] };
};

function readBinding(name: string, spec: BindingSpec, readContext: ReadContext): Omit<Binding, "kind" | "actions"> {
  const { policyName = "", paramRef, matchResources: resources } = spec;
  if (policyName) readContext.reportFaults("spec.policyName", policyName, formatFaults("dns1123Subdomain", policyName));
  else readContext.report(required("spec.policyName"));
  if (paramRef) checkParamRef(paramRef, "spec.paramRef", readContext);
  if (resources) checkMatchResources(resources, "spec.matchResources", readContext);
  return { name, policyName, paramRef, resources };
}

function checkParamRef(
  { name, selector, parameterNotFoundAction }: ParamRef,
  path: string,
  readContext: ReadContext,
): void {
  if (name) readContext.reportFaults(`${path}.name`, name, metadataChecks.pathSegmentName(name, false));
  if (selector) checkSelector(selector, `${path}.selector`, readContext);
  if (name && selector) {
    const detail = "name and selector are mutually exclusive";
    readContext.report(forbidden(`${path}.name`, detail), forbidden(`${path}.selector`, detail));
  }
  readContext.report(!name && !selector && required(path, "one of name or selector must be specified"));

  const at = `${path}.parameterNotFoundAction`;
  if (parameterNotFoundAction) readContext.checkChoice(at, parameterNotFoundAction, ["Deny", "Allow"]);
  else readContext.report(required(at));
}

export function readActions(actions: readonly string[], readContext: ReadContext): Finding["action"][] {
  const path = "spec.validationActions";
  const earlier = new Set<string>();
  actions.forEach((action, i) => {
    readContext.checkChoice(`${path}[${i}]`, action, Object.keys(ACTIONS));
    readContext.report(earlier.has(action) && duplicate(`${path}[${i}]`, action));
    earlier.add(action);
  });
  const twice = "repeating the same validation failure information in the API response and headers serves no purpose";
  readContext.report(
    earlier.has("Deny") &&
      earlier.has("Warn") &&
      invalid(path, actions, `must not contain both Deny and Warn (${twice})`),
    actions.length === 0 && required(path, "at least one validation action is required"),
  );
  return actions.flatMap((action) => getOwn(ACTIONS, action) ?? []);
}
