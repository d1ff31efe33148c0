import { InputError, isCustomResourceDefinition, type KubeObject, type SourceDocument } from "@pratique/core";
import type { CapsuleConversion } from "@pratique/tenant-rules/capsule";

export type Conversion = Omit<CapsuleConversion, "errors">;

/** Rewrites Capsule's objects and Kyverno's ClusterPolicies. Throws an `InputError` that lists all that would be lost. */
export async function convertDocuments(documents: readonly SourceDocument[]): Promise<Conversion> {
  const { convertCapsule, isCapsuleObject } = await import("@pratique/tenant-rules/capsule");
  const { convertClusterPolicy, isClusterPolicy } = await import("@pratique/kyverno");
  const { errors, ...conversion } = convertCapsule(documents.filter(({ object }) => isCapsuleObject(object)));
  const { objects, notices } = conversion;
  const definitions = documents.map(({ object }) => object).filter(isCustomResourceDefinition);
  const unchanged: KubeObject[] = [];

  for (const { source, object } of documents) {
    if (isCapsuleObject(object)) continue;
    if (!isClusterPolicy(object)) {
      unchanged.push(object);
      continue;
    }
    try {
      const notice = (text: string): void => void notices.push(`${source}: ${text}`);
      objects.push(...(await convertClusterPolicy(object, { definitions, notice })));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(...error.message.split("\n").map((line) => `${source}: ${line}`));
    }
  }

  if (errors.length > 0) throw new InputError(errors.join("\n"));
  if (unchanged.length === documents.length) {
    throw new InputError("found nothing to convert: none of Capsule's objects, and no ClusterPolicy or Policy");
  }
  if (unchanged.length > 0)
    notices.push(`printed unchanged, as they need no conversion: ${unchanged.length} of the objects`);
  return { ...conversion, objects: [...objects, ...unchanged] };
}
