import { formatFaults } from "@pratique/cel";
import { type Finding, getOwn, type MatchResources } from "@pratique/core";
import { metadataChecks, violations } from "@pratique/schema";
import type { Binding, ParamRef } from "../model.js";
import { checkMatchResources, checkMutatingOperations, checkSelector } from "./match-resources.js";
import type { Reader, Reading } from "./reading.js";

const { duplicate, forbidden, invalid, required } = violations;

const ACTIONS = { Audit: "audit", Deny: "deny", Warn: "warn" } as const;

interface BindingSpec {
  policyName?: string;
  paramRef?: ParamRef;
  matchResources?: MatchResources;
  validationActions?: string[];
}

export const readValidatingBinding: Reader<BindingSpec, Binding> = (name, spec, reading) => ({
  kind: "ValidatingAdmissionPolicyBinding",
  ...readBinding(name, spec, reading),
  actions: readActions(spec.validationActions ?? [], reading),
});

export const readMutatingBinding: Reader<BindingSpec, Binding> = (name, spec, reading) => {
  const binding = readBinding(name, spec, reading);
  checkMutatingOperations(spec.matchResources, "spec.matchResources", reading);
  return { kind: "MutatingAdmissionPolicyBinding", ...binding, actions: [] };
};

function readBinding(name: string, spec: BindingSpec, reading: Reading): Omit<Binding, "kind" | "actions"> {
  const { policyName = "", paramRef, matchResources: resources } = spec;
  if (policyName) reading.reportFaults("spec.policyName", policyName, formatFaults("dns1123Subdomain", policyName));
  else reading.report(required("spec.policyName"));
  if (paramRef) checkParamRef(paramRef, "spec.paramRef", reading);
  if (resources) checkMatchResources(resources, "spec.matchResources", reading);
  return { name, policyName, paramRef, resources };
}

function checkParamRef({ name, selector, parameterNotFoundAction }: ParamRef, path: string, reading: Reading): void {
  if (name) reading.reportFaults(`${path}.name`, name, metadataChecks.pathSegmentName(name, false));
  if (selector) checkSelector(selector, `${path}.selector`, reading);
  if (name && selector) {
    const detail = "name and selector are mutually exclusive";
    reading.report(forbidden(`${path}.name`, detail), forbidden(`${path}.selector`, detail));
  }
  reading.report(!name && !selector && required(path, "one of name or selector must be specified"));

  const at = `${path}.parameterNotFoundAction`;
  if (parameterNotFoundAction) reading.checkChoice(at, parameterNotFoundAction, ["Deny", "Allow"]);
  else reading.report(required(at));
}

export function readActions(actions: readonly string[], reading: Reading): Finding["action"][] {
  const path = "spec.validationActions";
  const earlier = new Set<string>();
  actions.forEach((action, i) => {
    reading.checkChoice(`${path}[${i}]`, action, Object.keys(ACTIONS));
    reading.report(earlier.has(action) && duplicate(`${path}[${i}]`, action));
    earlier.add(action);
  });
  const twice = "repeating the same validation failure information in the API response and headers serves no purpose";
  reading.report(
    earlier.has("Deny") &&
      earlier.has("Warn") &&
      invalid(path, actions, `must not contain both Deny and Warn (${twice})`),
    actions.length === 0 && required(path, "at least one validation action is required"),
  );
  return actions.flatMap((action) => getOwn(ACTIONS, action) ?? []);
}
