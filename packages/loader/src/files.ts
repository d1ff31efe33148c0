import { createReadStream, readFileSync, type Stats, statSync } from "node:fs";
import { lstat, readdir, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { decodeText, InputError, messageOf, within } from "@pratique/core";

export const STANDARD_INPUT = "-";
const MAX_FILE_MIB = 128;
const MAX_FILE_BYTES = MAX_FILE_MIB * 2 ** 20;

/** What can hold Kubernetes objects. */
export const DOCUMENT_FILE = /\.(ya?ml|json)$/i;

export const KUSTOMIZATION_FILE = /^(kustomization\.ya?ml|Kustomization)$/;

export interface FoundFile {
  path: string;
  /** False if the user named it. A folder may also hold files that are not meant for us. */
  inFolder: boolean;
  /** It is hidden, or in a hidden folder, where most files belong to other tools. */
  hidden?: boolean;
  /** It is most likely another tool's, as a chart's values are. */
  isToolFile?: boolean;
}

export const nameOf = (path: string): string => (path === STANDARD_INPUT ? "<stdin>" : path);

/**
 * The named files, and below the named folders those that `wanted` takes, in order of name. Of what is hidden, only
 * YAML and JSON is offered unless `allHidden` is set, since another tool's code must not be run.
 */
export async function findFiles(
  paths: readonly string[],
  wanted: (name: string) => boolean,
  notice: (message: string) => void = () => undefined,
  allHidden = false,
): Promise<FoundFile[]> {
  const found: (FoundFile | FoundFile[])[] = [];
  const walked = new Set<string>();
  /** They are read last, so that what a link also shows under a visible name counts as visible, and once. */
  const hiddenEntries: { path: string; files: FoundFile[] }[] = [];

  async function entriesOf(folder: string, inFolder: boolean): Promise<string[]> {
    const real = await explained(folder, realpath(folder));
    if (inFolder && walked.has(real)) return [];
    walked.add(real);
    const names: string[] = [];
    for (const name of (await explained(folder, readdir(folder))).sort()) {
      // A mounted ConfigMap keeps its files in `..data`, and while it is updated, two versions of them.
      if (name === "node_modules" || (name.startsWith("..") && !DOCUMENT_FILE.test(name))) {
        if (name === "node_modules" || !(await isLinkedFrom(folder, name)))
          notice(`${join(folder, name)}: skipped; name the folder itself to have it read`);
      } else if (name !== ".git") names.push(name);
    }
    return names;
  }

  async function visit(path: string, stats: Stats, inFolder: boolean): Promise<void> {
    if (!stats.isDirectory()) {
      found.push({ path, inFolder });
      return;
    }
    for (const name of await entriesOf(path, inFolder)) {
      const child = join(path, name);
      if (name.startsWith(".")) {
        const files: FoundFile[] = [];
        found.push(files);
        hiddenEntries.push({ path: child, files });
        continue;
      }
      const childStats = await (wanted(name) ? explained(child, stat(child)) : stat(child).catch(() => undefined));
      if (childStats && (wanted(name) || childStats.isDirectory())) await visit(child, childStats, true);
    }
  }

  let realFiles: Set<string> | undefined;
  async function visitHidden(path: string, files: FoundFile[]): Promise<void> {
    // An editor's lock is a link to nothing. Like kubectl, this follows no link to a folder.
    if ((await lstat(path).catch(() => undefined))?.isDirectory()) {
      const names = await entriesOf(path, true).catch((error: unknown) => notice(`${messageOf(error)}; skipped`));
      for (const name of names ?? []) await visitHidden(join(path, name), files);
    } else if ((allHidden || DOCUMENT_FILE.test(path)) && wanted(basename(path))) {
      if (!(await stat(path).catch(() => undefined))?.isFile()) return;
      realFiles ??= new Set(await Promise.all(found.flat().map((file) => realPathOf(file.path))));
      const real = await realPathOf(path);
      if (!realFiles.has(real)) files.push({ path, inFolder: true, hidden: true });
      realFiles.add(real);
    }
  }

  for (const path of paths) {
    if (path === STANDARD_INPUT) found.push({ path, inFolder: false });
    else await visit(path, await explained(path, stat(path)), false);
  }
  for (const { path, files } of hiddenEntries) await visitHidden(path, files);
  return found.flat();
}

const realPathOf = (path: string): Promise<string> => realpath(path).catch(() => path);

/** Whether `folder` has a link to each entry of its subfolder, as the kubelet makes them. */
async function isLinkedFrom(folder: string, subfolder: string): Promise<boolean> {
  for (const name of await readdir(join(folder, subfolder)).catch(() => [])) {
    if ((await realPathOf(join(folder, name))) !== (await realPathOf(join(folder, subfolder, name)))) return false;
  }
  return true;
}

export async function readText(path: string): Promise<string> {
  const bytes = await explained(path, readBytes(path));
  return within(nameOf(path), () => decodeText(bytes));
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
    const { getSystemErrorMap } = await import("node:util");
    const [, reason = messageOf(cause)] = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0) ?? [];
    throw new InputError(`${nameOf(path)}: ${reason}`, { cause });
  }
}
