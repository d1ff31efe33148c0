import { InputError, type KubeObject, type SourceDocument } from "@pratique/core";
import type { CapsuleConversion } from "@pratique/tenant-rules/capsule";

export type Conversion = Omit<CapsuleConversion, "errors">;

/** Rewrites other tools' kinds as ones that a cluster with Pratique takes. Throws an `InputError` that lists all that would be lost. */
export async function convertDocuments(documents: readonly SourceDocument[]): Promise<Conversion> {
  const { convertCapsule, isCapsuleObject } = await import("@pratique/tenant-rules/capsule");
  const ofCapsule = documents.filter(({ object }) => isCapsuleObject(object));
  const others: KubeObject[] = documents.filter(({ object }) => !isCapsuleObject(object)).map(({ object }) => object);
  if (ofCapsule.length === 0) throw new InputError("found nothing to convert: no Tenant of Capsule's");
  const { errors, objects, notices, ...needed } = convertCapsule(ofCapsule);
  if (errors.length > 0) throw new InputError(errors.join("\n"));
  if (others.length > 0)
    notices.push(`${others.length} of the objects need no conversion, and are printed as they are`);
  return { objects: [...objects, ...others], notices, ...needed };
}
