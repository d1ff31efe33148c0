import { mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type DocumentFormat, InputError, messageOf, type Plugin, stringifyJson } from "@pratique/core";
import { BUNDLE_MARK, isModule } from "./modules.js";
import { findPolicyFiles, readPolicyDocuments } from "./policies.js";
import { remember, type Snapshot } from "./snapshot.js";

const FORMAT_VERSION = 1;

/** What a bundle holds, as gzipped JSON. */
interface Contents {
  version: number;
  /** The plugins' names. Mutators run in this order, which bundling would lose. */
  order: string[];
  /** A JSON List. */
  documents?: string;
  /** One ES module that needs nothing installed. */
  module?: string;
}

export interface Bundle {
  bytes: Buffer;
  /** `sha256:` and the digest of the bytes. */
  hash: string;
}

/** Joins an ES module and all that it imports into one. */
export type Link = (entry: string) => Promise<string>;

/** Packs the policy files from which `plugins` were loaded. Of hidden files, it takes the documents of the `formats`. */
export async function packBundle(
  paths: readonly string[],
  plugins: readonly Plugin[],
  link: Link,
  formats?: readonly DocumentFormat[],
): Promise<Bundle> {
  const modules: string[] = [];
  const items: object[] = [];
  for (const file of await findPolicyFiles(paths)) {
    if (isModule(file.path)) modules.push(await realpath(file.path));
    else items.push(...(await readPolicyDocuments(file, { formats })).map(({ object }) => object));
  }
  const imports = modules.map((file, i) => `import * as m${i} from ${JSON.stringify(file)};`);
  const exports = `export default [${modules.map((_, i) => `...Object.values(m${i})`).join()}].flat();`;
  const contents: Contents = {
    version: FORMAT_VERSION,
    order: plugins.map(({ name }) => name),
    documents: items.length > 0 ? stringifyJson({ apiVersion: "v1", kind: "List", items }, 1) : undefined,
    module: modules.length > 0 ? await link([...imports, exports].join("\n")) : undefined,
  };
  // Imported only where they are used, as is node:crypto, since every reader of manifests loads this file.
  const { gzipSync } = await import("node:zlib");
  const bytes = gzipSync(JSON.stringify(contents), { level: 9 });
  return { bytes, hash: await hashOf(bytes) };
}

/** Reads a bundle, and throws an `InputError` unless it has this hash. */
export async function readBundle(file: string, hash: string): Promise<Bundle> {
  const bytes = await readFile(file).catch((cause: unknown) => {
    throw new InputError(`cannot read the bundle: ${messageOf(cause)}`, { cause });
  });
  const actual = await hashOf(bytes);
  if (actual !== hash) throw new InputError(`${file}: its hash is ${actual}, not ${hash}; nothing was run`);
  return { bytes, hash };
}

/**
 * Gives `load` the bundle's policies as paths, in a private folder that lasts until it is done. With a `snapshot` that
 * has been through this before, the paths are the same, and `load` must read them from that snapshot.
 */
export async function loadBundle(
  { bytes, hash }: Bundle,
  load: (paths: string[]) => Promise<Plugin[]>,
  snapshot?: Snapshot,
): Promise<Plugin[]> {
  let folder: string | undefined;
  try {
    const { order, paths } = await remember(snapshot, `bundle ${hash}`, async () => {
      const { order, documents, module } = await contentsOf(bytes);
      folder = await mkdtemp(join(await realpath(tmpdir()), "pratique-bundle-"));
      if (documents) await writeFile(join(folder, "documents.json"), documents);
      const mark = `export const ${BUNDLE_MARK} = ${JSON.stringify(order)};`;
      if (module) await writeFile(join(folder, "modules.mjs"), `${module}\n${mark}`);
      return { order, paths: documents || module ? [folder] : [] };
    });
    const plugins = await load(paths);
    const places = new Map(order.map((name, i) => [name, i]));
    const placeOf = ({ name }: Plugin): number => places.get(name) ?? order.length;
    return plugins.toSorted((a, b) => placeOf(a) - placeOf(b));
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}

async function contentsOf(bytes: Buffer): Promise<Contents> {
  const { gunzipSync } = await import("node:zlib");
  try {
    const contents = JSON.parse(gunzipSync(bytes).toString()) as Contents;
    if (contents.version !== FORMAT_VERSION)
      throw new Error(`its format is ${contents.version}, not ${FORMAT_VERSION}`);
    return contents;
  } catch (cause) {
    throw new InputError(`this release cannot open the bundle: ${messageOf(cause)}`, { cause });
  }
}

async function hashOf(bytes: Buffer): Promise<string> {
  const { createHash } = await import("node:crypto");
  return `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
}
