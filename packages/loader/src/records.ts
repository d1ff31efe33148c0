import type { Json } from "@pratique/core";
import { findFiles, nameOf, readText } from "./files.js";
import { located } from "./parsed-value.js";

/** One YAML document that is no Kubernetes object. */
export interface SourceRecord {
  path: string;
  /** The file and line. */
  source: string;
  value: Json;
  /** Of the entries of its list field. */
  itemSources: string[];
}

export interface RecordOptions {
  /** Which files of a folder to read. */
  wanted: (name: string) => boolean;
  /** The top-level list whose entries' lines are needed. */
  listField: string;
}

/** Reads YAML files of any shape by the rules for manifests. */
export async function readRecords(
  paths: readonly string[],
  { wanted, listField }: RecordOptions,
): Promise<SourceRecord[]> {
  const { parseYamlStream } = await import("./yaml-stream.js");
  const records: SourceRecord[][] = [];
  for (const { path } of await findFiles(paths, wanted)) {
    const text = await readText(path);
    records.push(
      await located(text, nameOf(path), (sourceAt) =>
        parseYamlStream(text, listField)
          .filter(({ value }) => value !== null)
          .map(({ value, line, itemLines }) => ({
            path,
            value,
            source: sourceAt(line),
            itemSources: itemLines.map(sourceAt),
          })),
      ),
    );
  }
  return records.flat();
}

/** Gives a function that reads the documents of a YAML text as kubectl does, and throws if it cannot. */
export async function loadYamlParser(): Promise<(text: string) => Json[]> {
  const { parseYamlStream } = await import("./yaml-stream.js");
  return (text) => parseYamlStream(text).map(({ value }) => value);
}
