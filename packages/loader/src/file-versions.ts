import type { BigIntStats } from "node:fs";
import { stat } from "node:fs/promises";
import { messageOf } from "@pratique/core";
import { findFiles } from "./files.js";

/** What each file looked like. */
export type FileVersions = Map<string, string>;

const MISSING = "missing";
export const STREAM = "stream";

/** A text that changes when a document or module under these paths is edited, added or removed. It never fails. */
export async function fingerprintOf(paths: readonly string[]): Promise<string> {
  const versions = await Promise.all(
    paths.map((path) => versionsFound([path], (name) => /\.(ya?ml|json|[cm]?[jt]s)$/i.test(name))),
  );
  return JSON.stringify(versions.map((one) => [...one]));
}

export async function versionsFound(
  paths: readonly string[],
  wanted: (name: string) => boolean,
): Promise<FileVersions> {
  try {
    return await versionsOf((await findFiles(paths, wanted)).map(({ path }) => path));
  } catch (error) {
    return new Map([[messageOf(error), MISSING]]);
  }
}

export async function versionsOf(files: string[]): Promise<FileVersions> {
  const entryOf = async (file: string): Promise<[string, string]> => [
    file,
    versionOf(await stat(file, { bigint: true }).catch(() => undefined)),
  ];
  return new Map(await Promise.all(files.map(entryOf)));
}

export function versionOf(stats: BigIntStats | undefined): string {
  if (!stats) return MISSING;
  return stats.isFile() ? [stats.size, stats.ino, stats.mtimeNs, stats.ctimeNs].join() : STREAM;
}

/** -1 if there is no such file. */
export function sizeOf(version = MISSING): number {
  return version === MISSING || version === STREAM ? -1 : Number.parseInt(version);
}

/** The files that were edited, added or removed. */
export function changedFiles(before: FileVersions, after: FileVersions): string[] {
  const files = new Set([...before.keys(), ...after.keys()]);
  return [...files].filter((file) => before.get(file) !== after.get(file));
}
