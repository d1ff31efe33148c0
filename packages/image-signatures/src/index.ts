export type { Attestor, Identity } from "./attestor.js";
export {
  checkAttestor,
  type ImageMetadata,
  ImageVerifier,
  type ImageVerifierOptions,
  type RegistryOptions,
  type Verification,
  type VerifyOptions,
} from "./image-verifier.js";
export { isOutage, RegistryError, type RegistryFailure } from "./registry/registry-error.js";
export { verifyImage, type VerifyImageOptions } from "./verify-image.js";
