import { createReadStream, readFileSync, type Stats, statSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError, messageOf } from "@pratique/core";

export const STANDARD_INPUT = "-";
const MAX_FILE_MIB = 128;
const MAX_FILE_BYTES = MAX_FILE_MIB * 2 ** 20;

export interface FoundFile {
  path: string;
  /** False if the user named it. A folder may also hold files that are not meant for us. */
  inFolder: boolean;
}

export const nameOf = (path: string): string => (path === STANDARD_INPUT ? "<stdin>" : path);

/** The named files, and below the named folders those that `wanted` takes, in order of name. */
export async function findFiles(paths: readonly string[], wanted: (name: string) => boolean): Promise<FoundFile[]> {
  const found: FoundFile[] = [];
  const walked = new Set<string>();

  async function visit(path: string, stats: Stats, inFolder: boolean): Promise<void> {
    if (!stats.isDirectory()) {
      found.push({ path, inFolder });
      return;
    }
    const real = await explained(path, realpath(path));
    if (inFolder && walked.has(real)) return;
    walked.add(real);
    for (const name of (await explained(path, readdir(path))).sort()) {
      // Hidden entries include `..data`, in which a mounted ConfigMap keeps a second copy of each file.
      if (name.startsWith(".") || name === "node_modules") continue;
      const child = join(path, name);
      const childStats = await (wanted(name) ? explained(child, stat(child)) : stat(child).catch(() => undefined));
      if (childStats && (wanted(name) || childStats.isDirectory())) await visit(child, childStats, true);
    }
  }

  for (const path of paths) {
    if (path === STANDARD_INPUT) found.push({ path, inFolder: false });
    else await visit(path, await explained(path, stat(path)), false);
  }
  return found;
}

export async function readText(path: string): Promise<string> {
  const bytes = await explained(path, readBytes(path));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${nameOf(path)}: is not UTF-8 text; save it with the encoding UTF-8`);
  }
}

async function readBytes(path: string): Promise<Buffer> {
  if (path === STANDARD_INPUT) return readBounded(process.stdin);
  const stats = statSync(path);
  // For a folder of manifests, a stream for each file would cost more than the parsing.
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : readBounded(createReadStream(path));
}

async function readBounded(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new Error(`is larger than ${MAX_FILE_MIB} MiB; split it`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function explained<T>(path: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (cause) {
    const [, reason = messageOf(cause)] = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0) ?? [];
    throw new InputError(`${nameOf(path)}: ${reason}`, { cause });
  }
}
