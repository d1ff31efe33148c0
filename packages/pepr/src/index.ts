// What a Pepr file imports. Policy modules get the same names as "pepr", from loading.ts.
import type * as Ramda from "ramda";
// Ramda's one-file build loads many times as fast as its hundreds of modules do.
import ramda from "ramda/dist/ramda";

export { StatusCodes as fetchStatus } from "http-status-codes";
export * from "./pepr-api.js";

export const R: typeof Ramda = ramda;
