import type { Attestor } from "./attestor.js";
import { ImageVerifier, type Verification, type VerifyOptions } from "./image-verifier.js";

export interface VerifyImageOptions extends Attestor, Omit<VerifyOptions, "reuseFailures" | "refresh"> {}

let shared: ImageVerifier | undefined;

/**
 * Did this attestor sign the image? Throws a `RegistryError` if the registry cannot tell. Calls share one cache.
 *
 *     const { verified, image, reason } = await verifyImage("registry.example.com/shop/web:1.4", { key });
 */
export async function verifyImage(image: string, options: VerifyImageOptions): Promise<Verification> {
  const { pullSecrets, dockerConfig, allowInsecureRegistry, timeoutMs, scope, predicateType, ...attestor } = options;
  shared ??= new ImageVerifier({ channel: "pratique/verify-image" });
  return shared.verify(image, attestor, {
    pullSecrets,
    dockerConfig,
    allowInsecureRegistry,
    timeoutMs,
    scope,
    predicateType,
  });
}
