export { writeEvent } from "./k8s/events.js";
export * from "./sdk.js";
