import type { Plugin } from "@pratique/core";
import { validatorOf } from "../rule.js";
import { budgetHeadroom, drainableBudgets, SCALED_KINDS } from "./disruption-budgets.js";
import { noExternalIps, noIngressSnippets, noNodePorts } from "./network.js";
import { NODE_ACCESS_RULES } from "./node-access.js";
import { POD_RULES } from "./pods.js";
import { BINDING_RULES, ROLE_RULES } from "./rbac.js";

const NAME = "recommended";

/** The rules that most teams want. */
export function recommended(): Plugin {
  return {
    name: NAME,
    validators: [
      ...POD_RULES.map((rule) => validatorOf(NAME, "Workloads", rule)),
      ...NODE_ACCESS_RULES.map((rule) => validatorOf(NAME, "Pod Security", rule)),
      ...ROLE_RULES.map((rule) => validatorOf(NAME, "RBAC", rule)),
      ...BINDING_RULES.map((rule) => validatorOf(NAME, "RBAC", rule)),
      validatorOf(NAME, "Network", noExternalIps),
      validatorOf(NAME, "Network", noNodePorts),
      validatorOf(NAME, "Network", noIngressSnippets),
      validatorOf(NAME, "Availability", drainableBudgets),
      budgetHeadroom,
    ],
    // Budgets are seldom written, so a direct read costs less than a cache of every workload.
    needs: SCALED_KINDS.map((kind) => ({ kind, verbs: ["list"] })),
  };
}
