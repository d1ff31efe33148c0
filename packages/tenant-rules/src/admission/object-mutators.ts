import { andThen, type KubeObject, type MatchResources, type Mutator, type ResourceRule } from "@pratique/core";
import { CLASS_CHANGES } from "../classes/checks.js";
import { ANY_OBJECT, INGRESSES, writesOf } from "../matches.js";
import { Report } from "../report.js";
import { mutateMetadata } from "../rules/metadata.js";
import { mutateResources } from "../rules/resources.js";
import { checkFieldTypes } from "./field-types.js";
import { OBJECT_POLICY } from "./object-validators.js";
import type { RulesCache } from "./request-rules.js";

/** A mutator for each thing that a Tenant sets on the objects in its namespaces. */
export function objectMutators(where: MatchResources, cache: RulesCache): Mutator[] {
  // They run last, so that they see what other policies add, and no other undoes a managed value.
  const mutator = (id: string, rule: ResourceRule, mutate: Mutator["mutate"]): Mutator => ({
    name: OBJECT_POLICY,
    id: `${OBJECT_POLICY}/${id}`,
    match: { ...where, resourceRules: [rule] },
    exempts: "finalizer-removal",
    last: true,
    mutate,
  });
  return [
    mutator("setMetadata", ANY_OBJECT, (draft, request, context) =>
      andThen(cache.refresh(request, context), (found) => {
        if (!found?.rules) return found?.faults;
        const object: KubeObject = draft.partial ?? draft.object;
        checkFieldTypes(object, request.kind);
        mutateMetadata(found.rules.metadataFor(request.kind), object);
        return undefined;
      }),
    ),
    mutator("setResources", { ...writesOf("pods"), operations: ["CREATE"] }, (draft, request, context) =>
      andThen(cache.get(request, context), (found) => {
        const plan = found?.rules?.resources;
        // Reading `object` makes a copy of the whole Pod.
        if (plan && Object.values(plan).some((slots: unknown[]) => slots.length > 0))
          mutateResources(plan, draft.object);
      }),
    ),
    mutator("setIngressClass", INGRESSES, (draft, request, context) =>
      andThen(cache.get(request, context), (found) => {
        if (!found?.rules) return;
        const { tenant, cluster } = found.tenantNamespace;
        return tenant.spec.ingress.mutate(draft.object, cluster);
      }),
    ),
    ...CLASS_CHANGES.map((change) =>
      mutator(change.id, change.rule, (draft, request, context) =>
        andThen(cache.get(request, context), (found) => {
          if (!found?.rules) return undefined;
          const report = new Report(found.tenantNamespace.tenant.name);
          return andThen(change.run(draft, found.tenantNamespace, request, report), () => report.findings);
        }),
      ),
    ),
  ];
}
