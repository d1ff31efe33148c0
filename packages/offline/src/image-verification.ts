import { isRecord } from "@pratique/core";
import type * as Signatures from "@pratique/image-signatures";

const verifyImage: typeof Signatures.verifyImage = async (image, options) =>
  (await import("@pratique/image-signatures")).verifyImage(image, options);

/** Adds `verifyImage` to what a policy module imports from `pratique`. Its package is loaded by the first call. */
export function withVerifyImage(provided: Record<string, unknown>): Record<string, unknown> {
  if (isRecord(provided.pratique)) provided.pratique = { ...provided.pratique, verifyImage };
  return provided;
}
