import { realpath, stat } from "node:fs/promises";
import { basename } from "node:path";
import { InputError } from "@pratique/core";
import { isDocumentFile } from "./documents.js";
import { findFiles, readText } from "./files.js";
import { isModule, isPolicyModule } from "./modules.js";

/** Names under which a policy can end up by mistake. */
const NEAR_MISS = /^[^.]+$|\.([cm]?[jt]sx?|txt)$|\.(ya?ml|json|[cm]?[jt]s)\.\w+$/i;
const MAX_BYTES = 2 ** 20;

const MAKES_CAPABILITY = /\bnew (Capability|PeprModule)\(/;
const POLICY_DOCUMENT = /^[ \t]*"?kind"?: *["']?(\w*Policy(Binding)?|Tenant(Owner)?|CustomResourceDefinition)\b/m;
const HAS_TESTS = /(?<![.\w])(test|it|describe|suite|expect|assert)[.(]|["'](vitest|node:test|pratique\/testing)["']/;

/** Tells of the files in these folders that are not loaded because of their names, and yet seem to hold a policy. */
export async function checkSkippedFiles(
  paths: readonly string[],
  imported: ReadonlySet<string>,
  notice?: (message: string) => void,
): Promise<void> {
  const isSuspect = (name: string): boolean =>
    NEAR_MISS.test(name) && !isDocumentFile(name) && !/\.d\.[cm]?ts$/.test(name);
  // A broken link among files that are not ours is no reason to fail.
  for (const { path, inFolder, hidden } of await findFiles(paths, isSuspect, undefined, true).catch(() => [])) {
    if (!inFolder || (isPolicyModule(path) && !hidden) || paths.includes(path)) continue;
    if (imported.has(await realpath(path).catch(() => path))) continue;
    const text = await smallText(path);
    const isCode = MAKES_CAPABILITY.test(text) && !HAS_TESTS.test(text);
    if (hidden) {
      if (isCode) notice?.(`${path}: skipped, though it makes a capability; hidden modules are not run`);
    } else if (isCode && isModule(path)) {
      throw new InputError(`${path}: makes a capability, but is named like a test or a tool's settings; rename it`);
    } else if (isCode || (!isModule(path) && POLICY_DOCUMENT.test(text))) {
      notice?.(
        `${path}: skipped, though it seems to hold a policy; only .yaml, .yml, .json, .ts and .js files are read`,
      );
    } else if (/\.config\.[cm]?[jt]s$/.test(basename(path))) {
      notice?.(`${path}: skipped, as its name is that of a tool's settings; rename it if it is a policy`);
    }
  }
}

async function smallText(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() && stats.size <= MAX_BYTES ? readText(path).catch(() => "") : "";
}
