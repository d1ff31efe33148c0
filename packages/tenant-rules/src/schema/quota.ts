import { isDnsLabel, meterFor } from "@pratique/core";
import { choice, type Infer, list, map, nonEmpty, refine, struct, text } from "./shape.js";
import { checkQuantity, quantityText } from "./values.js";

const scopeName = choice("A scope, as in a ResourceQuota.", [
  "Terminating",
  "NotTerminating",
  "BestEffort",
  "NotBestEffort",
  "PriorityClass",
  "CrossNamespacePodAffinity",
  "VolumeAttributesClass",
]);

const scopeRequirement = refine(
  struct(
    "A requirement on one scope.",
    {
      scopeName,
      operator: choice("Only PriorityClass and VolumeAttributesClass take another than Exists.", [
        "In",
        "NotIn",
        "Exists",
        "DoesNotExist",
      ]),
      values: list("Required for In and NotIn.", text("A class's name.")),
    },
    ["scopeName", "operator"],
  ),
  ({ scopeName: name, operator, values = [] }, place) => {
    const needsValues = operator === "In" || operator === "NotIn";
    if (operator !== "Exists" && !name.endsWith("Class")) place.field("operator").error(`must be Exists for ${name}`);
    else if (needsValues !== values.length > 0) {
      place.field("values").error(`must be ${needsValues ? "given" : "empty"} when the operator is ${operator}`);
    }
  },
);

const limit = refine(quantityText("The most that may be used."), checkQuantity);

export const quota = struct(
  "One budget for all the namespaces that the rule selects.",
  {
    name: refine(text("Unique in the Tenant."), (name, place) => {
      if (!isDnsLabel(name)) place.error(`"${name}" is not a DNS label: at most 63 of a-z, 0-9 and inner "-"`);
    }),
    hard: refine(nonEmpty(map("The limits, by the names that a ResourceQuota has.", limit)), (hard, place) => {
      for (const name of Object.keys(hard)) {
        if (!meterFor(name)) place.item(name).warn(`nothing counts toward "${name}", so it limits nothing`);
      }
    }),
    scopes: list("An object counts only if it is in all of these.", scopeName),
    scopeSelector: struct("An object counts only if it meets this too.", {
      matchExpressions: list("Requirements that must all hold.", scopeRequirement),
    }),
  },
  ["name", "hard"],
);

export type QuotaSpec = Infer<typeof quota>;
