import { getOwn } from "./json.js";
import type { LabelSelectorRequirement } from "./match.js";
import type { Labels } from "./objects.js";

export function meetsRequirement(labels: Readonly<Labels> | undefined, requirement: LabelSelectorRequirement): boolean {
  const value = getOwn(labels, requirement.key);
  switch (requirement.operator) {
    case "In":
      return value !== undefined && requirement.values?.includes(value) === true;
    case "NotIn":
      return value === undefined || requirement.values?.includes(value) !== true;
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
  }
}
