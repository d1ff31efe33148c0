export { admitPodSecurity } from "./admission.js";
export { containersOf, type PodContainer } from "./containers.js";
export type { Control, Violation } from "./control.js";
export { LATEST_MINOR, type Level, type Profile } from "./profile.js";
export { checkPod, CONTROLS } from "./standards.js";
