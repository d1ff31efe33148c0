import type { Program } from "@pratique/cel";
import type { Finding, GroupVersionKind, LabelSelector, MatchResources, PolicyMetadata } from "@pratique/core";

/** A document that has been checked, with its expressions compiled. */
export type PolicyDocument = ValidatingPolicy | MutatingPolicy | Binding;

/** What evaluating any of a policy's expressions takes. */
export interface Expressions {
  variables: ReadonlyMap<string, Program>;
  variableNames: readonly string[];
  /** The names that its expressions mention, such as `namespaceObject`. Nothing else need be looked up. */
  reads: ReadonlySet<string>;
}

export interface CelPolicy extends Expressions {
  name: string;
  metadata?: PolicyMetadata;
  constraints: MatchResources;
  conditions: readonly Program[];
  paramKind: GroupVersionKind | undefined;
  ignoresFailures: boolean;
  /** In an admission policy they do not. */
  conditionsSeeNamespace?: boolean;
}

export interface Validation {
  program: Program;
  messageProgram: Program | undefined;
  /** For when `messageProgram` gives none that can be used. */
  message: string;
  code: number;
}

export interface Validations extends CelPolicy {
  validations: readonly Validation[];
  annotations: readonly { key: string; program: Program }[];
}

export interface ValidatingPolicy extends Validations {
  kind: "ValidatingAdmissionPolicy";
}

export type PatchType = "ApplyConfiguration" | "JSONPatch";

export interface Mutation {
  type: PatchType;
  program: Program;
}

export interface MutatingPolicy extends CelPolicy {
  kind: "MutatingAdmissionPolicy";
  mutations: readonly Mutation[];
  reinvocable: boolean;
}

export interface ParamRef {
  name?: string;
  namespace?: string;
  selector?: LabelSelector;
  parameterNotFoundAction?: "Allow" | "Deny";
}

export interface Binding {
  kind: "ValidatingAdmissionPolicyBinding" | "MutatingAdmissionPolicyBinding";
  name: string;
  policyName: string;
  resources: MatchResources | undefined;
  paramRef: ParamRef | undefined;
  /** None for a mutating policy. */
  actions: readonly Finding["action"][];
}
