export { installationOf } from "./installation.js";
export * from "./own-names.js";
