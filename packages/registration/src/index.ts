export { redactTokens } from "./credentials.js";
export { Registration } from "./registration.js";
export type { Lifetimes } from "./rotation.js";
export type { RegistrationOptions, WebhookOptions } from "./settings.js";
