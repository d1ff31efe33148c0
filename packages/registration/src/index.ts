export { refuseUnreachablePolicies } from "@pratique/matcher";
export { redactTokens } from "./credentials.js";
export { installFiles } from "./install/files.js";
export type { InstallModel } from "./install/model.js";
export { Registration } from "./registration.js";
export type { RegistrationOptions, WebhookOptions } from "./settings.js";
export { uninstall, type UninstallOptions } from "./uninstall.js";
