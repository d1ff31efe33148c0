import { InputError, type KubeObject } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { isClusterPolicy, readDocument } from "./read.js";

export interface ConvertOptions {
  /** CRDs, which tell the plurals of custom kinds. */
  definitions?: readonly KubeObject[];
  /** Hears of what may surprise, such as a plural that had to be guessed. */
  notice?: (message: string) => void;
}

/**
 * Rewrites a ClusterPolicy or a Policy that uses only `validate.cel` as ValidatingPolicies, or their namespaced twins.
 * Rejects with an `InputError` that has a line for each field that would be lost or does not compile.
 */
export async function convertClusterPolicy(
  object: KubeObject,
  { definitions = [], notice }: ConvertOptions = {},
): Promise<KubeObject[]> {
  if (!isClusterPolicy(object)) throw new InputError("kind: must be a ClusterPolicy or a Policy of kyverno.io");
  const { readClusterPolicy } = await import("./cluster-policy/read.js");
  const { converted, errors, warnings } = await readClusterPolicy(object, definitions, readDocument);
  if (errors.length > 0) throw new InputError(errors.map((error) => violations.describeViolation(error)).join("\n"));
  for (const warning of warnings) notice?.(violations.describeViolation(warning));
  return converted;
}
