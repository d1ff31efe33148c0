import { type DocumentFormat, isCustomResourceDefinition } from "@pratique/core";

/** The kinds of policy document that Pratique loads and lints, in the order in which their plugins run. */
export function documentFormats(): DocumentFormat[] {
  return [onDemand(isCustomResourceDefinition, async () => (await import("@pratique/schema")).customResourceFormat)];
}

/** Imports a format's package only when there is a document for it, so that start-up stays cheap. */
function onDemand(accepts: DocumentFormat["accepts"], load: () => Promise<DocumentFormat>): DocumentFormat {
  return {
    accepts,
    compile: async (documents, context) => (documents.length > 0 ? (await load()).compile(documents, context) : []),
    lint: async (document) => (await load()).lint(document),
  };
}
