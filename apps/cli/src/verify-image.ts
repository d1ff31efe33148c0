import type { Verification, VerifyImageOptions } from "@pratique/image-signatures";

/**
 * Did this attestor sign the image? Run the `image` that it gives, which has the verified digest. Throws if the
 * registry cannot tell.
 *
 *     const { verified, image, reason } = await verifyImage(container.image, { key });
 */
export async function verifyImage(image: string, options: VerifyImageOptions): Promise<Verification> {
  // Loaded by the first call, so that no other policy waits for Sigstore's libraries.
  return (await import("@pratique/image-signatures")).verifyImage(image, options);
}
