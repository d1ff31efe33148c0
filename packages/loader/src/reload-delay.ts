import { realpath, stat } from "node:fs/promises";
import { changedFiles, sizeOf, type FileVersions } from "./file-versions.js";

/** A set of files at one moment. */
export interface FolderState {
  versions: FileVersions;
  /** Of those that exist. */
  realPaths: Map<string, string>;
}

/** Writing a file in one go takes less than this. */
const ONE_WRITE_MS = 250;

export async function stateOf(versions: FileVersions): Promise<FolderState> {
  const realPaths = new Map<string, string>();
  for (const file of versions.keys()) {
    const real = await realpath(file).catch(() => undefined);
    if (real) realPaths.set(file, real);
  }
  return { versions, realPaths };
}

/** The kubelet fills a folder such as `..2026_01_31_09_00_00.123`, and only then points the links at it. */
const isInVolume = (realPath: string): boolean => /[\\/]\.\.[^\\/]+[\\/]/.test(realPath);

/** How long the files must stay as they are before they may replace those in use. */
export function delayAfterChange(inUse: FolderState, now: FolderState, delayMs: number): number {
  const changed = changedFiles(inUse.versions, now.versions).filter((file) =>
    [inUse, now].some(({ realPaths }) => realPaths.has(file) && !isInVolume(realPaths.get(file) ?? "")),
  );
  if (changed.length === 0) return 0;
  // A file that is gone or shorter is just what an unfinished write looks like.
  const hasLost = changed.some((file) => sizeOf(now.versions.get(file)) < sizeOf(inUse.versions.get(file)));
  return hasLost ? 2 * delayMs : delayMs;
}

/** With nothing to compare with, only a file that is empty, or was written to after it was made, may be unfinished. */
export async function delayAtStart({ realPaths }: FolderState, delayMs: number): Promise<number> {
  let longest = 0;
  for (const file of realPaths.values()) {
    const stats = isInVolume(file) ? undefined : await stat(file).catch(() => undefined);
    if (!stats || (stats.size > 0 && stats.mtimeMs - stats.birthtimeMs < ONE_WRITE_MS)) continue;
    longest = Math.max(longest, delayMs - Math.abs(Date.now() - stats.mtimeMs));
  }
  return longest;
}
