import { DYN, listOf, objectType, STRING } from "@pratique/cel";
import {
  ADMISSION_VARIABLES,
  type CelPolicy,
  type CompilerOptions,
  type Definitions,
  needsOf,
  PolicyCompiler,
  policyFields,
  type PolicySpec,
  readPolicy,
  readPolicyMetadata,
} from "@pratique/cel-policy";
import type { ClusterNeed, MatchResources, Policy as PolicyFields } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { confineMatch } from "./confinement.js";
import { refusalOf, UNTYPED_OR_VALUE } from "./environment.js";
import type { Document } from "./kind.js";
import type { Toggle } from "./shapes.js";

export interface CommonSpec extends PolicySpec {
  evaluation?: { mode?: string; admission?: Toggle; background?: Toggle };
  webhookConfiguration?: { timeoutSeconds?: number };
}

/** What all kinds of policy have. `name` is as in its metadata. */
export interface Policy extends CelPolicy {
  /** As written, such as `NamespacedValidatingPolicy`. */
  kind: string;
  /** `KIND/NAME`, or `KIND/NAMESPACE/NAME`. */
  id: string;
  /** The namespace that a twin is confined to. */
  namespace: string | undefined;
  evaluation: { admission: boolean; background: boolean };
  /** Compiles more of its expressions, and holds all of them. */
  compiler: PolicyCompiler;
  /** What its calls of functions take of the cluster. Filled in once the whole document has been read. */
  functionNeeds: ClusterNeed[];
}

const { request: NATIVE_REQUEST } = ADMISSION_VARIABLES;
const EXCEPTIONS = objectType("libs.Exception", { allowedImages: listOf(STRING), allowedValues: listOf(STRING) });
const DECLARATIONS = {
  request: objectType(NATIVE_REQUEST.name, (field) =>
    field === "object" || field === "oldObject" ? DYN : NATIVE_REQUEST.traits.field?.(field),
  ),
  exceptions: EXCEPTIONS,
};

export type ExpressionOptions = Pick<
  CompilerOptions,
  "conditionsReadVariables" | "declarations" | "withoutAuthorizer" | "explain"
>;

/** For a document's expressions. `readCommon` makes one, so only what is not a policy need call this. */
export function compilerFor(
  { kind, readContext }: Pick<Document<unknown>, "kind" | "readContext">,
  options: ExpressionOptions = {},
): PolicyCompiler {
  return new PolicyCompiler(readContext, {
    hasParams: false,
    exactVariables: true,
    fallback: UNTYPED_OR_VALUE,
    anyConditionNames: true,
    withoutAuthorizer: true,
    explain: (source) => refusalOf(source, readContext.environment, kind.startsWith("Namespaced")),
    ...options,
    declarations: { ...DECLARATIONS, ...options.declarations },
  });
}

/** Reads `matchConstraints`, `matchConditions`, `variables`, `failurePolicy`, `evaluation` and `webhookConfiguration`. */
export function readCommon(document: Document<CommonSpec>, options?: ExpressionOptions): Policy {
  const { kind, name, namespace, spec, object, readContext } = document;
  const { mode, admission, background } = spec.evaluation ?? {};
  const seconds = spec.webhookConfiguration?.timeoutSeconds ?? 10;
  readContext.report(
    !!mode && mode !== "Kubernetes" && violations.unsupported("spec.evaluation.mode", mode, ["Kubernetes"]),
    (seconds < 1 || seconds > 30) &&
      violations.invalid("spec.webhookConfiguration.timeoutSeconds", seconds, "must be between 1 and 30"),
  );
  spec.matchConstraints?.resourceRules?.forEach(({ scope }, i) => {
    const path = `spec.matchConstraints.resourceRules[${i}].scope`;
    const detail = `a ${kind} sees only its own namespace`;
    readContext.report(namespace !== undefined && scope === "Cluster" && violations.invalid(path, scope, detail));
  });

  const compiler = compilerFor(document, options);
  return {
    ...readPolicy(name, spec, compiler, readContext),
    kind,
    id: [kind, namespace, name].filter(Boolean).join("/"),
    namespace,
    metadata: readPolicyMetadata(object),
    evaluation: { admission: admission?.enabled !== false, background: background?.enabled !== false },
    compiler,
    functionNeeds: [],
  };
}

/** What a validator or a mutator begins with. `constraints` are for rules other than the policy's own. */
export function fieldsOf(policy: Policy, constraints: MatchResources = policy.constraints): PolicyFields {
  const { id, name, namespace } = policy;
  const fields = policyFields({ ...policy, constraints }, { id, name: namespace ? `${namespace}/${name}` : name });
  return { ...fields, match: confineMatch(namespace, fields.match), exempts: "housekeeping" };
}

/** What evaluating the policy's expressions takes of the cluster. */
export function policyNeeds(policy: Policy, definitions: Definitions): ClusterNeed[] {
  return [...needsOf(policy, [], definitions), ...policy.functionNeeds];
}
