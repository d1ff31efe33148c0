import {
  type AdmissionRequest,
  type CompileContext,
  type Context,
  type Finding,
  InputError,
  type MaybePromise,
  type Plugin,
} from "@pratique/core";
import { builtInShape } from "@pratique/schema/fields";
import { policyFields } from "./admission/binding-options.js";
import { Definitions } from "./admission/definitions.js";
import { Lookups } from "./admission/lookups.js";
import { createMutator } from "./admission/mutator.js";
import { paramKindFault } from "./admission/params.js";
import { createValidator } from "./admission/validator.js";
import type { Binding, CelPolicy, MutatingPolicy, PolicyDocument, ValidatingPolicy } from "./model.js";
import { needsOf } from "./needs.js";

export interface Loaded {
  source: string;
  /** The source, the kind and the name. */
  title: string;
  value: PolicyDocument;
}

const idOf = ({ kind, name }: { kind: string; name: string }): string => `${kind}/${name}`;
const policyIdOf = ({ kind, policyName }: Binding): string => `${kind.replace(/Binding$/, "")}/${policyName}`;

/** One plugin for each policy that does anything, in the order of the documents. */
export function toPlugins(documents: readonly Loaded[], context: CompileContext, kubernetesVersion?: string): Plugin[] {
  const sources = new Map<string, string>();
  const bindings = new Map<string, Binding[]>();
  for (const { source, title, value } of documents) {
    const other = sources.get(idOf(value));
    if (other !== undefined) throw new InputError(`${title}: the name is taken already in ${other}`);
    sources.set(idOf(value), source);
    if (!("policyName" in value)) continue;
    const siblings = bindings.get(policyIdOf(value)) ?? [];
    siblings.push(value);
    bindings.set(policyIdOf(value), siblings);
  }

  const definitions = new Definitions(context.allDocuments, kubernetesVersion);
  return documents.flatMap(({ title, value }) => {
    if ("policyName" in value) {
      if (!sources.has(policyIdOf(value)))
        context.notice(`${title} does nothing: its policy ${value.policyName} is not given`);
      return [];
    }
    const own = bindings.get(idOf(value));
    if (!own) context.notice(`${title} does nothing: it has no binding`);
    return own ? [boundPlugin(value, own, definitions)] : [];
  });
}

function boundPlugin(policy: ValidatingPolicy | MutatingPolicy, bindings: Binding[], definitions: Definitions): Plugin {
  const allBindingOptions = bindings.map(({ name, resources, paramRef, actions }) => ({
    id: `${idOf(policy)}/${name}`,
    name: bindings.length > 1 ? `${policy.name} (binding ${name})` : policy.name,
    resources,
    paramRef,
    actions,
    definitions,
  }));
  const plugin = { name: idOf(policy), needs: needsOf(policy, allBindingOptions, definitions) };
  const fields = policyFields(policy, { id: idOf(policy), name: policy.name });
  if (policy.kind === "MutatingAdmissionPolicy") {
    const guard = paramKindGuard(policy, 403);
    const mutators = allBindingOptions.map((bindingOptions) => createMutator(policy, bindingOptions));
    if (guard) mutators.unshift({ ...fields, selectOnce: true, mutate: (_draft, ...rest) => guard(...rest) });
    return { ...plugin, mutators };
  }
  const guard = paramKindGuard(policy, 422);
  const validators = allBindingOptions.map((bindingOptions) => createValidator(policy, bindingOptions));
  return { ...plugin, validators: guard ? [{ ...fields, validate: guard }, ...validators] : validators };
}

type Guard = (request: AdmissionRequest, context: Context) => MaybePromise<Finding[]>;

/** A `paramKind` that the cluster does not serve fails whatever the policy matches, even if none of its bindings does. */
function paramKindGuard({ paramKind, ignoresFailures }: CelPolicy, code: number): Guard | undefined {
  if (!paramKind || ignoresFailures || builtInShape(paramKind)) return undefined;
  return (request, context) => {
    const lookups = new Lookups(request, context);
    return lookups.settle((): Finding[] => {
      const message = paramKindFault(paramKind, lookups);
      return message ? [{ action: "deny", message, code, failure: "ignorable" }] : [];
    });
  };
}
