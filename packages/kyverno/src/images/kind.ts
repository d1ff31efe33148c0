import type { Mutator, Plugin, Validator } from "@pratique/core";
import { asItsPod, constraintsFor } from "../autogen.js";
import type { Kind, PluginContext } from "../kind.js";
import { validatingPlugins } from "../validation.js";
import { evaluationOf } from "./evaluation.js";
import { pinningMutator } from "./pinning.js";
import { type ImagePolicy, readImagePolicy } from "./policy.js";
import { sharedVerifier } from "./registry-access.js";
import { imagePolicyFields, type ImagePolicySpec } from "./spec.js";
import { imageValidator } from "./validator.js";

export const imageValidatingPolicy: Kind<ImagePolicySpec> = {
  fields: imagePolicyFields,
  read(document) {
    const policy = readImagePolicy(document);
    return { policies: [policy], toPlugins: (context) => pluginsOf(policy, context) };
  },
};

function pluginsOf(policy: ImagePolicy, context: PluginContext): Plugin[] {
  sharedVerifier();
  const accesses = new Set([policy.access, ...Object.values(policy.attestors).map(({ access }) => access)]);
  const wrap = (validators: readonly Validator[] | undefined): Validator[] | undefined =>
    validators?.map((validator) => imageValidator(policy, validator));
  const plugins = validatingPlugins(policy, policy.checks, context, (scope) => evaluationOf(scope)?.prepare(scope));
  return plugins.map((plugin) => ({
    ...plugin,
    needs: [...(plugin.needs ?? []), ...[...accesses].flatMap(({ needs }) => needs)],
    mutators:
      policy.mutateDigest && (policy.evaluation.admission || context.options.background) ? mutatorsOf(policy) : [],
    validators: wrap(plugin.validators),
    backgroundValidators: wrap(plugin.backgroundValidators),
    start({ namespace }) {
      for (const access of accesses) access.homeNamespace = namespace;
    },
  }));
}

function mutatorsOf(policy: ImagePolicy): Mutator[] {
  const { id, constraints, checks } = policy;
  const own = { ...pinningMutator(policy, constraints), id: `${id}/mutate-digest` };
  if (checks.controllers.length === 0) return [own];
  const generated = pinningMutator(policy, constraintsFor(checks.controllers, constraints), asItsPod);
  return [own, { ...generated, id: `${id}/mutate-digest/autogen` }];
}
