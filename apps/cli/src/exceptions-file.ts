import { existsSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { InputError } from "@pratique/core";
import { readDocuments } from "@pratique/loader";
import type { ScanWithExceptions } from "@pratique/offline";
import { countOf, printNotice } from "@pratique/reports";
import { toYaml } from "@pratique/reports/manifests";
import { writeTextFile } from "./write-file.js";

const HEADING = "# Written by pratique scan. Fix each object, then delete its exception.\n";

/** A file whose exceptions were in force is added to, since the scan did not see the violations that they cover. */
export async function writeExceptions(
  file: string,
  { documents, inForce }: NonNullable<ScanWithExceptions["exceptions"]>,
): Promise<void> {
  const held = existsSync(file) ? (await readDocuments([file])).map(({ object }) => object) : [];
  const other = held.find(({ kind }) => kind !== "PolicyException");
  const adds = held.some(({ kind, metadata }) => kind === "PolicyException" && inForce.has(metadata?.name ?? ""));
  if (other && !adds) throw new InputError(`${file} holds a ${other.kind}, which would be lost; name another file`);
  if (file.endsWith(".json")) throw new InputError(`exceptions are written as YAML; name another file than ${file}`);

  const text = documents.map((document) => `---\n${toYaml(document)}`).join("");
  if (!adds) await writeTextFile(file, HEADING + text);
  else if (text) await appendFile(file, `\n${text}`);
  printNotice(`${adds ? "added" : "wrote"} ${countOf(documents.length, "exception")} to ${file}`);
}
