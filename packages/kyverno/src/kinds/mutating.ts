import type { Program } from "@pratique/cel";
import {
  CONDITIONS_UNMET,
  type Definitions,
  type MutationSpec,
  type NamedExpression,
  PatchError,
  readAnnotations,
  readMutation,
  type ValidatingSpec,
} from "@pratique/cel-policy";
import type { Draft, Finding, MatchResources, Mutator, Workload } from "@pratique/core";
import { type ObjectShape, violations } from "@pratique/schema/fields";
import { autogenField, type AutogenSpec, constraintsFor, readControllers } from "../autogen.js";
import { readMutateExisting } from "../background/mutating/read.js";
import type { Document, Kind, PluginContext } from "../kind.js";
import { applyMutations, type Mutations } from "../mutation.js";
import { type CommonSpec, fieldsOf, type Policy, policyNeeds, readCommon } from "../policy.js";
import { type Scope, withScope } from "../scope.js";
import { admissionFields, FLAG, nativeField, nativeFields, struct, TEXT, type Toggle, toggle } from "../shapes.js";
import { annotate, type Checks } from "../validation.js";
import { autogenFaults, forTemplate } from "./mutating-autogen.js";

export interface MutatingSpec extends AutogenSpec, Pick<ValidatingSpec, "auditAnnotations"> {
  mutations?: MutationSpec[];
  reinvocationPolicy?: string;
  targetMatchConstraints?: MatchResources & { expression?: string };
  targetMatchConditions?: NamedExpression[];
  evaluation?: CommonSpec["evaluation"] & {
    mutateExisting?: Toggle;
    skipBackgroundRequests?: boolean;
    useServerSideApply?: boolean;
  };
}

export interface MutatingPolicy extends Policy, Mutations, Pick<Checks, "annotations"> {}

export const mutatingPolicy: Kind<MutatingSpec> = {
  fields: () => ({
    ...admissionFields({ mutateExisting: toggle(), skipBackgroundRequests: FLAG, useServerSideApply: FLAG }),
    ...nativeFields("failurePolicy", "mutations", "auditAnnotations"),
    reinvocationPolicy: TEXT,
    autogen: autogenField({ mutatingAdmissionPolicy: toggle() }),
    targetMatchConstraints: struct({ expression: TEXT }, (nativeField("matchConstraints") as ObjectShape).fields),
    targetMatchConditions: nativeField("matchConditions"),
  }),
  read(document) {
    const { spec, readContext } = document;
    const policy = readMutatingPolicy(document);
    const generated = readContext.errors.length > 0 ? [] : forControllers(policy, readControllers(document));
    if (generated.length > 0) readContext.warnings.push(...autogenFaults(policy.mutations, "ApplyConfiguration"));
    const mutatesExisting = spec.evaluation?.mutateExisting?.enabled === true;
    readContext.report(
      !policy.evaluation.admission &&
        !mutatesExisting &&
        violations.forbidden("spec.evaluation", "admission and mutateExisting cannot both be off"),
    );
    const existing = mutatesExisting ? readMutateExisting(document, policy) : undefined;
    // With targets of its own, a request is only the trigger.
    const { resourceRules = [], expression } = spec.targetMatchConstraints ?? {};
    const mutatesRequests = policy.evaluation.admission && resourceRules.length === 0 && !expression;
    return {
      policies: [policy],
      lint: () => (generated.length > 0 ? autogenFaults(policy.mutations, "JSONPatch") : []),
      toPlugins(context) {
        const { definitions } = context;
        const mutators = [policy, ...generated].map((one) => createMutator(one, context));
        const own = mutatesRequests ? [{ name: policy.id, needs: policyNeeds(policy, definitions), mutators }] : [];
        return [...own, ...(existing?.toPlugins(context) ?? [])];
      },
    };
  },
};

function readMutatingPolicy(document: Document<MutatingSpec>): MutatingPolicy {
  const { name, spec, readContext } = document;
  const policy = readCommon(document, { conditionsReadVariables: true });
  readContext.checkChoice("spec.reinvocationPolicy", spec.reinvocationPolicy, ["IfNeeded", "Never"]);
  readContext.report(
    !spec.mutations?.length && violations.required("spec.mutations", "mutations must contain at least one item"),
  );
  return {
    ...policy,
    mutations: (spec.mutations ?? []).flatMap(
      (mutation, i) => readMutation(mutation, `spec.mutations[${i}]`, policy.compiler, readContext) ?? [],
    ),
    annotations: readAnnotations(name, spec, policy.compiler, readContext),
    useServerSideApply: spec.evaluation?.useServerSideApply === true,
  };
}

/** The policy once for CronJobs, and once for the other controllers. */
function forControllers(policy: MutatingPolicy, controllers: readonly Workload[]): MutatingPolicy[] {
  return (["autogen", "autogen-cronjobs"] as const).flatMap((suffix) => {
    const own = controllers.filter(({ kind }) => (kind === "CronJob") === (suffix === "autogen-cronjobs"));
    const templatePath = own[0]?.templatePath;
    if (!templatePath) return [];
    const rewritten = (use: "condition" | "ApplyConfiguration", program: Program, path: string): Program =>
      policy.compiler.compile(use, forTemplate(program.source, templatePath), `${path} (${suffix})`) ?? program;
    return {
      ...policy,
      id: `${policy.id}/${suffix}`,
      constraints: constraintsFor(own, policy.constraints),
      conditions: policy.conditions.map((one, i) =>
        rewritten("condition", one, `spec.matchConditions[${i}].expression`),
      ),
      mutations: policy.mutations.map(({ type, program }, i) => ({
        type,
        program:
          type === "JSONPatch"
            ? program
            : rewritten(type, program, `spec.mutations[${i}].applyConfiguration.expression`),
      })),
    };
  });
}

function createMutator(policy: MutatingPolicy, { definitions, options }: PluginContext): Mutator {
  const namespaces = options.kyvernoTest?.namespaces;
  return {
    ...fieldsOf(policy),
    mutate: (draft, request, context) =>
      withScope(policy, { request, context, definitions, namespaces }, (scope) => {
        try {
          const findings = mutate(policy, draft, scope, definitions);
          if (!findings) context.skip?.(CONDITIONS_UNMET);
          return findings ?? [];
        } catch (error) {
          if (!(error instanceof PatchError)) throw error;
          return [{ action: "deny", message: error.message, code: 403, failure: "ignorable" }];
        }
      }),
  };
}

/** Undefined if the conditions do not hold. The draft is changed last, so that an error drops all of the changes. */
function mutate(policy: MutatingPolicy, draft: Draft, scope: Scope, definitions: Definitions): Finding[] | undefined {
  const { operation } = scope.subject.request;
  const { read, roundTrip, limitation = "" } = scope.view;
  if (operation !== "DELETE") scope.set("object", read(draft.object));
  const applies = scope.test(policy.conditions);
  if (typeof applies === "string") throw new PatchError(applies);
  if (!applies) return undefined;
  if (operation === "DELETE" || operation === "CONNECT") return [];

  if (!roundTrip) throw new PatchError(limitation);
  const object = applyMutations(policy, roundTrip.there(draft.object), scope, definitions);
  const findings = annotate(policy.annotations, scope, (message) => {
    throw new PatchError(message);
  });
  draft.object = roundTrip.back(object);
  return findings;
}
