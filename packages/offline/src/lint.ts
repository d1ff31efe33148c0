import type { Problem, SourceDocument } from "@pratique/core";
import { documentFormats, type FormatOptions } from "./formats.js";

/** What would keep a policy document, judged alone, from being accepted. */
export async function lintDocument(document: SourceDocument, options?: FormatOptions): Promise<Problem[]> {
  const { apiVersion, kind } = document.object;
  const format = documentFormats(options).find((candidate) => candidate.accepts(document.object));
  const unknown: Problem = {
    severity: "error",
    path: "kind",
    message: `${kind} (${apiVersion}) is not a kind of policy`,
  };
  return format ? format.lint(document) : [unknown];
}
