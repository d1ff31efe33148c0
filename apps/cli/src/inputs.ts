import { InputError, type SourceDocument } from "@pratique/core";
import { printNotice } from "@pratique/reports";

/** The documents that a command is to judge. `otherPaths` are those of its options, which may want `-` too. */
export async function readInputs(
  paths: string[],
  otherPaths: string[] = [],
  keepsMistypedValues = false,
): Promise<SourceDocument[]> {
  if ([...paths, ...otherPaths].filter((path) => path === "-").length > 1) {
    throw new InputError("standard input (-) can be read only once");
  }
  const { readDocuments } = await import("@pratique/loader");
  const documents = await readDocuments(paths, { notice: printNotice, keepsMistypedValues });
  // A pipeline whose first step failed must not pass for lack of input.
  if (documents.length === 0) throw new InputError(`found no Kubernetes object in ${paths.join(", ")}`);
  return documents;
}
