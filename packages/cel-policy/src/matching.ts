import { kubernetesEnvironment } from "@pratique/cel";
import type {
  AdmissionRequest,
  ClusterNeed,
  ClusterView,
  KubeObject,
  MatchResources,
  MaybePromise,
  Problem,
} from "@pratique/core";
import { builtInShape, type ObjectShape, type Shape, shapeAt } from "@pratique/schema/fields";
import { testConditions } from "./admission/conditions.js";
import { Definitions } from "./admission/definitions.js";
import { asValue } from "./admission/inputs.js";
import { Lookups } from "./admission/lookups.js";
import { checkMatchResources } from "./documents/match-resources.js";
import { type PolicySpec, readPolicy } from "./documents/policy.js";
import { ReadContext } from "./documents/read-context.js";
import { PolicyCompiler } from "./expressions/compiler.js";
import { type Requirement, requirementsOf } from "./expressions/requirements.js";
import type { CelPolicyOptions } from "./format.js";
import { needsOf } from "./needs.js";

/** Which requests a document concerns. */
export interface Matching {
  /** Decoded, with no nulls. */
  spec: Record<string, unknown>;
  match: MatchResources;
  /** Whether the conditions all hold, or why that is not known. Absent if there are none. */
  test?: (request: AdmissionRequest, cluster: ClusterView) => MaybePromise<boolean | string>;
  /** Each must be met for the conditions to hold. */
  requirements: Requirement[];
  needs: ClusterNeed[];
}

export interface MatchingOptions extends Pick<CelPolicyOptions, "kubernetesVersion"> {
  /** The other fields of `spec`. */
  fields: Record<string, "string" | "boolean" | "strings">;
}

const POLICY_KIND = { group: "admissionregistration.k8s.io", version: "v1", kind: "ValidatingAdmissionPolicy" };
const STRINGS: Shape = { type: "list", items: { type: "string" }, listType: "atomic", keys: [] };
const EVERY_REQUEST: MatchResources = {
  resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["*"] }],
};

/**
 * Strictly reads a cluster-scoped document whose `spec` has a `match` and `matchConditions` as an admission policy
 * does. `matching` is absent if a field has the wrong type, and sound only if there is no problem.
 */
export function readMatching(
  object: KubeObject,
  { fields, kubernetesVersion }: MatchingOptions,
): { problems: Problem[]; matching?: Matching } {
  const readContext = new ReadContext(kubernetesEnvironment({ version: kubernetesVersion }));
  const problems = (): Problem[] =>
    readContext.errors.map(({ path, message }) => ({ severity: "error", path, message }));
  const decoded = readContext.decode(object, shapeWith(fields));
  if (!decoded) return { problems: problems() };

  const spec = decoded.spec as Pick<PolicySpec, "matchConditions"> & { match?: MatchResources };
  const { match = {}, matchConditions } = spec;
  checkMatchResources(match, "spec.match", readContext);
  const compiler = new PolicyCompiler(readContext, { hasParams: false });
  const read = readPolicy(decoded.name, { matchConstraints: EVERY_REQUEST, matchConditions }, compiler, readContext);
  const policy = { ...read, constraints: { namespaceSelector: match.namespaceSelector }, conditionsSeeNamespace: true };

  const test: Matching["test"] = (request, cluster) => {
    const { kind, resource } = request;
    const subject = { kind, resource, object: asValue(request.object), oldObject: asValue(request.oldObject) };
    const lookups = new Lookups(request, { cluster, signal: unaborted() }, policy.reads.has("authorizer"));
    return lookups.settle(() => testConditions(policy, subject, null, lookups));
  };
  const matching = {
    spec,
    match,
    test: policy.conditions.length > 0 ? test : undefined,
    requirements: policy.conditions.flatMap(({ root }) => requirementsOf(root)),
    needs: needsOf(policy, [], new Definitions([])),
  };
  return { problems: problems(), matching };
}

let signal: AbortSignal | undefined;
const unaborted = (): AbortSignal => (signal ??= new AbortController().signal);

function shapeWith(own: MatchingOptions["fields"]): Shape {
  const base = builtInShape(POLICY_KIND) as ObjectShape;
  const spec = shapeAt(base, "spec") as ObjectShape;
  const shapes = [
    ...Object.entries(own).map(([name, type]) => [name, type === "strings" ? STRINGS : { type }] as const),
    ["match", shapeAt(spec, "matchConstraints") as Shape] as const,
    ["matchConditions", shapeAt(spec, "matchConditions") as Shape] as const,
  ];
  const fields = new Map(base.fields);
  fields.delete("status");
  fields.set("spec", { shape: { ...spec, fields: new Map(shapes.map(([name, shape]) => [name, { shape }])) } });
  return { ...base, fields };
}
