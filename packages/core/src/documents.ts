import type { KubeObject } from "./objects.js";
import type { Plugin } from "./plugin.js";

/** An object and where it came from. */
export interface SourceDocument {
  /** The file and the line where it starts: `deploy/web.yaml:12`. */
  source: string;
  object: KubeObject & { apiVersion: string; kind: string };
  /** The fields that it sets more than once, such as `metadata.labels.app`. The last value is the one in `object`. */
  duplicateFields?: readonly string[];
}

/** What `lint` finds in a document. `path` is spelled as the API server spells it. */
export interface Problem {
  severity: "error" | "warning";
  path: string;
  message: string;
}

/** Turns the documents of one family of kinds, such as policies and their bindings, into plugins. */
export interface DocumentFormat {
  accepts(object: KubeObject): boolean;
  /**
   * Gets all the documents that it accepts at once, since they can refer to each other.
   * Throws an `InputError` that names the source and field of whatever cannot be loaded.
   */
  compile(documents: readonly SourceDocument[], context: CompileContext): Plugin[] | Promise<Plugin[]>;
  /** What would keep this document, judged alone, from being accepted. */
  lint(document: SourceDocument): Problem[] | Promise<Problem[]>;
}

export interface CompileContext {
  /** Every document that is being loaded, those of other formats included. */
  allDocuments: readonly SourceDocument[];
  /** Tells the user of something that loads but may surprise them. */
  notice(message: string): void;
}
