import type { Dice } from "../dice.js";
import { customResources, definitions, policies, reviews, selectors, templates, tenants } from "./document-targets.js";
import { addresses, expressions, quantities, yaml } from "./value-targets.js";

export interface Target {
  generate(dice: Dice): string;
  /** Uses the input as far as it will go. An `InputError` refuses it; whatever else is thrown is a fault. */
  run(input: string): unknown;
}

export const TARGETS: Record<string, Target> = {
  CEL: expressions,
  quantities,
  "CIDRs and IPs": addresses,
  selectors,
  templates,
  reviews,
  Tenants: tenants,
  CRDs: definitions,
  "custom resources": customResources,
  "policy documents": policies,
  YAML: yaml,
};
