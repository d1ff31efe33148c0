import type { KubeObject, Problem } from "@pratique/core";
import { applyDefaults } from "@pratique/schema/fields";
import { newFieldsOf } from "../server-kinds.js";
import { validateDecoded } from "./validate-object.js";

/**
 * Validates what our tables know of an object from a newer Kubernetes. A new field may be one more of a choice, such as
 * a source for `valueFrom`, so the struct that holds it is not faulted as a whole.
 */
export async function validateKnownFields(object: KubeObject, oldObject?: KubeObject): Promise<Problem[]> {
  const holders = newFieldsOf(object).map((path) => path.slice(0, Math.max(0, path.lastIndexOf("."))));
  if (holders.length === 0) return validateDecoded(object, oldObject);
  const problems = await validateDecoded(applyDefaults(object), oldObject);
  // An error at `spec` itself is about an update of the fields that are known.
  return problems.filter(({ path }) => path === "spec" || !holders.includes(path));
}
