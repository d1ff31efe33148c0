import { isCustomResourceDefinition, type Problem, type SourceDocument } from "@pratique/core";
import type { CostReport } from "@pratique/schema";
import type { FormatOptions } from "./formats.js";
import { lintDocument } from "./lint.js";

export interface CostedLint {
  problems: Problem[];
  /** Only a CRD has them: the API server sets no static budget for an admission policy. */
  costs?: CostReport[];
}

/** Like `lintDocument`, with what the document's CEL is estimated to cost. */
export async function lintWithCosts(document: SourceDocument, options?: FormatOptions): Promise<CostedLint> {
  if (!isCustomResourceDefinition(document.object)) return { problems: await lintDocument(document, options) };
  return (await import("@pratique/schema")).lintCustomResourceDefinition(document.object, options);
}
