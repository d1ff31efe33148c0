export { type CapsuleConversion, convertCapsule, isCapsuleObject } from "./capsule/convert.js";
export type { Right } from "./capsule/requirements.js";
