import { type NamedExpression, readConditions } from "@pratique/cel-policy";
import { type AdmissionRequest, type DeleteOptions, InputError, messageOf, type ResourceRule } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import type { Document, Kind } from "../../kind.js";
import { type CommonSpec, type Policy, readCommon } from "../../policy.js";
import { withScope } from "../../scope.js";
import { nativeField, nativeFields, TEXT } from "../../shapes.js";
import { namedByRules, needsOn } from "../needs.js";
import { compileWork, type Plan, type Surroundings } from "../policy.js";
import { writeFault } from "../protection.js";
import { forStoredObjects, select } from "../selection.js";
import { parseSchedule, type Schedule } from "./schedule.js";

interface DeletingSpec extends CommonSpec {
  schedule?: string;
  conditions?: NamedExpression[];
  deletionPropagationPolicy?: DeleteOptions["propagationPolicy"];
}

export interface DeletingPolicy extends Policy, Pick<DeleteOptions, "propagationPolicy"> {
  schedule: Schedule;
}

export const deletingPolicy: Kind<DeletingSpec> = {
  fields: () => ({
    ...nativeFields("matchConstraints", "variables"),
    conditions: nativeField("matchConditions"),
    schedule: TEXT,
    deletionPropagationPolicy: TEXT,
  }),
  read(document) {
    const { spec, object, readContext } = document;
    const matchConstraints = spec.matchConstraints && forStoredObjects(spec.matchConstraints);
    const common = readCommon({ ...document, spec: { ...spec, matchConstraints } }, { conditionsReadVariables: true });
    const propagationPolicy = spec.deletionPropagationPolicy;
    readContext.checkChoice("spec.deletionPropagationPolicy", propagationPolicy, [
      "Foreground",
      "Background",
      "Orphan",
    ]);
    const rules: readonly Partial<ResourceRule>[] = spec.matchConstraints?.resourceRules ?? [];
    rules.forEach(({ resources = [] }, i) => {
      const path = `spec.matchConstraints.resourceRules[${i}].resources`;
      const subresource = resources.find((one) => /\/(?!\*$)/.test(one));
      readContext.report(
        subresource !== undefined && violations.invalid(path, subresource, "a subresource cannot be deleted"),
      );
    });
    if (!spec.conditions?.length)
      readContext.warnings.push({
        path: "spec.conditions",
        message: "there are none, so every object that matches is deleted",
      });
    const policy: DeletingPolicy = {
      ...common,
      conditions: readConditions(spec.conditions ?? [], "spec.conditions", common.compiler, readContext),
      schedule: readSchedule(document),
      propagationPolicy,
    };
    return compileWork(policy, object, {
      action: "delete",
      hasTriggers: false,
      needs: needsOn(namedByRules(policy.constraints), ["list", "delete"], policy.namespace),
      plan: (request, surroundings) => planDeletion(policy, request, surroundings),
      run: async (setting) => (await import("./controller.js")).runDeleting(policy, setting),
    });
  },
};

function readSchedule({ spec: { schedule }, readContext }: Document<DeletingSpec>): Schedule {
  try {
    if (schedule) return parseSchedule(schedule);
    readContext.report(violations.required("spec.schedule", "such as 0 3 * * *"));
  } catch (error) {
    readContext.report(violations.invalid("spec.schedule", schedule, messageOf(error).replace(/^CronPattern: /, "")));
  }
  return () => undefined;
}

/** Whether a run would delete the object of a request, once that is stored. */
export async function planDeletion(
  policy: DeletingPolicy,
  request: AdmissionRequest,
  surroundings: Surroundings,
): Promise<Plan> {
  const { object } = request;
  if (!object || request.subResource) return { skipped: "the request stores no object", changes: [] };
  const selection = await select(policy, policy.constraints, request, surroundings);
  if (selection.skipped !== undefined) return { skipped: selection.skipped, changes: [] };
  const resource = {
    ...request.kind,
    ...request.resource,
    namespaced: Boolean(object.metadata?.namespace),
    subresources: [],
  };
  const skipped = selection.subject.context.allowances
    ? "an exception applies"
    : writeFault(policy.namespace, resource, object, surroundings);
  if (skipped !== undefined) return { skipped, changes: [] };
  const holds = await withScope(policy, selection.subject, (scope) => scope.test(policy.conditions));
  if (typeof holds === "string") throw new InputError(holds);
  return { changes: holds ? [{ object }] : [] };
}
