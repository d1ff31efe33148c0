import { violations } from "@pratique/schema/fields";
import { PolicyCompiler } from "../expressions/compiler.js";
import type { MutatingPolicy, Mutation, PatchType } from "../model.js";
import { checkMutatingOperations } from "./match-resources.js";
import { type PolicySpec, readPolicy } from "./policy.js";
import type { Reader, ReadContext } from "./read-context.js";

const { invalid, required } = violations;

const PATCH_FIELDS = { ApplyConfiguration: "applyConfiguration", JSONPatch: "jsonPatch" } as const;

export interface MutationSpec {
  patchType?: string;
  applyConfiguration?: { expression?: string };
  jsonPatch?: { expression?: string };
}

interface MutatingSpec extends PolicySpec {
  mutations?: MutationSpec[];
  reinvocationPolicy?: string;
}

export const readMutatingPolicy: Reader<MutatingSpec, MutatingPolicy> = (name, spec, readContext) => {
  const compiler = new PolicyCompiler(readContext, { hasParams: spec.paramKind !== undefined });
  const policy = readPolicy(name, spec, compiler, readContext);
  checkMutatingOperations(spec.matchConstraints, "spec.matchConstraints", readContext);

  readContext.report(!spec.mutations?.length && required("spec.mutations", "mutations must contain at least one item"));
  const mutations = (spec.mutations ?? []).flatMap(
    (mutation, i) => readMutation(mutation, `spec.mutations[${i}]`, compiler, readContext) ?? [],
  );
  const { reinvocationPolicy } = spec;
  if (reinvocationPolicy) readContext.checkChoice("spec.reinvocationPolicy", reinvocationPolicy, ["IfNeeded", "Never"]);
  else readContext.report(required("spec.reinvocationPolicy"));
  return { kind: "MutatingAdmissionPolicy", ...policy, mutations, reinvocable: reinvocationPolicy === "IfNeeded" };
};

const isPatchType = (type: string): type is PatchType => Object.hasOwn(PATCH_FIELDS, type);

export function readMutation(
  mutation: MutationSpec,
  path: string,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): Mutation | undefined {
  const { patchType: type = "" } = mutation;
  if (!isPatchType(type)) {
    if (type) readContext.checkChoice(`${path}.patchType`, type, Object.keys(PATCH_FIELDS));
    else readContext.report(required(`${path}.patchType`));
    return undefined;
  }

  const field = PATCH_FIELDS[type];
  const other = field === "jsonPatch" ? "applyConfiguration" : "jsonPatch";
  const patch = mutation[field];
  const program = patch && compiler.compile(type, patch.expression, `${path}.${field}.expression`);
  readContext.report(
    !patch && required(`${path}.${field}`, `must be specified when patchType is ${type}`),
    mutation[other] && invalid(`${path}.${other}`, `{${other}}`, `must not be specified when patchType is ${type}`),
  );
  return program && { type, program };
}
