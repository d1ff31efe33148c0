import type { DocumentFormat } from "@pratique/core";

/** The kinds of policy document that Pratique loads and lints, in the order in which their plugins run. */
export function documentFormats(): DocumentFormat[] {
  return [];
}
