import { regexProblem } from "../patterns.js";
import { type Infer, list, refine, type Shape, struct, text } from "./shape.js";
import { checkSelector, labels, selectorFields } from "./values.js";

const allowListFields = {
  allowed: list("Names that pass.", text("A name.")),
  allowedRegex: refine(text("Names pass if this RE2 expression finds a match. It is not anchored."), (exp, place) =>
    place.error(regexProblem(exp)),
  ),
  ...selectorFields,
};

export type AllowedClasses = Infer<ReturnType<typeof struct<typeof allowListFields>>> & { default?: string };

const classes = (description: string, ofDefault: string): Shape<AllowedClasses> =>
  refine(struct(description, { ...allowListFields, default: text(ofDefault) }), checkSelector);

/** The fields of a Tenant that say which classes and nodes it may use. */
export const classFields = {
  storageClasses: classes(
    "The StorageClasses that a claim may name. The selector is for their labels.",
    "The class of a claim that names none, or names the cluster's default.",
  ),
  priorityClasses: classes(
    "The PriorityClasses that a Pod may name. The selector is for their labels.",
    "The class of a Pod that names none, or names the global default.",
  ),
  runtimeClasses: classes(
    "The RuntimeClasses that a Pod may name. The selector is for their labels.",
    "The class of a Pod that names none.",
  ),
  deviceClasses: refine(
    struct("The DeviceClasses that a ResourceClaim may name. The selector is for their labels.", allowListFields),
    checkSelector,
  ),
  gatewayOptions: struct("What every Gateway of the Tenant must meet.", {
    allowedClasses: classes(
      "The GatewayClasses that a Gateway may name. The selector is for their labels.",
      "The class of a Gateway that names none.",
    ),
  }),
  nodeSelector: labels("The labels of the nodes that the Tenant's Pods run on. It is merged into each new Pod."),
};
