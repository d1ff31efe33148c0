import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@pratique/core";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import type { Attestor } from "../attestor.js";
import { RegistryError } from "../registry/registry-error.js";

/** The text of the `trusted_root.json` in a TUF repository. */
export async function fetchTrustedRoot({ mirror, root }: NonNullable<Attestor["tuf"]>): Promise<string> {
  const { DEFAULT_MIRROR_URL, getTrustedRoot } = await import("@sigstore/tuf");
  const mirrorURL = mirror?.replace(/\/$/, "") ?? DEFAULT_MIRROR_URL;
  let cachePath: string | undefined;
  try {
    // The library keeps files by mirror alone, so a shared folder would let one policy's root stand for another's.
    cachePath = await mkdtemp(join(tmpdir(), "pratique-tuf-"));
    const rootPath = join(cachePath, "root.json");
    if (root !== undefined) await writeFile(rootPath, root);
    const options = { mirrorURL, cachePath, retry: 0, ...(root !== undefined && { rootPath }) };
    return JSON.stringify(TrustedRoot.toJSON(await getTrustedRoot(options)));
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    throw new RegistryError("unavailable", `the trusted root cannot be fetched from ${mirrorURL}: ${cause}`, {
      cause: error,
    });
  } finally {
    if (cachePath) await rm(cachePath, { recursive: true, force: true });
  }
}
