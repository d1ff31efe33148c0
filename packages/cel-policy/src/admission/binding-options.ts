import type { MatchResources, Policy, ResourceRule } from "@pratique/core";
import type { CelPolicy, ParamRef } from "../model.js";
import type { Definitions } from "./definitions.js";

/** How a policy is put to work, as a binding says. */
export interface BindingOptions {
  id: string;
  /** What its findings go by. */
  name: string;
  resources?: MatchResources;
  paramRef?: ParamRef;
  definitions: Definitions;
}

function everyRequestFor(group: string, resources: string[]): ResourceRule {
  const withSubresources = resources.map((resource) => `${resource}/*`);
  return { apiGroups: [group], apiVersions: ["*"], operations: ["*"], resources: withSubresources };
}

/** The API server keeps these from its admission policies, so that no policy can lock the cluster. */
const EXEMPT = [
  everyRequestFor("authentication.k8s.io", ["selfsubjectreviews", "tokenreviews"]),
  everyRequestFor("authorization.k8s.io", [
    "localsubjectaccessreviews",
    "selfsubjectaccessreviews",
    "selfsubjectrulesreviews",
    "subjectaccessreviews",
  ]),
  everyRequestFor("admissionregistration.k8s.io", [
    "mutatingadmissionpolicies",
    "mutatingadmissionpolicybindings",
    "validatingadmissionpolicies",
    "validatingadmissionpolicybindings",
  ]),
];

/** What a validator and a mutator have in common. */
export function policyFields(
  { constraints, ignoresFailures, metadata }: CelPolicy,
  { id, name, resources }: Pick<BindingOptions, "id" | "name" | "resources">,
): Policy {
  const excludeResourceRules = [...(constraints.excludeResourceRules ?? []), ...EXEMPT];
  return {
    ...metadata,
    id,
    name,
    match: { ...constraints, excludeResourceRules, convertsItself: true, ...(resources && { narrowedBy: resources }) },
    onError: ignoresFailures ? "ignore" : "reject",
    // Kubernetes' own policies keep the API server's verdict.
    exempts: "nothing",
  };
}
