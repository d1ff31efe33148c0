export { kyvernoFormat } from "./format.js";
export type { KyvernoOptions } from "./kind.js";
