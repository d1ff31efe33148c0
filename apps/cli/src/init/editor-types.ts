import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, posix } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const TYPES = ".pratique/types";

/** A copy of this command's type declarations and a tsconfig.json that finds them, so that an editor needs no install. */
export async function editorTypes(): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  async function copy(packageName: string, module: string): Promise<void> {
    const source = module.replace(/\.js$/, ".d.ts");
    const target = posix.join(TYPES, packageName, basename(source));
    if (target in files) return;
    const text = (files[target] = await readFile(source, "utf8"));
    for (const [, specifier = ""] of text.matchAll(/^(?:import|export) (?:.* from )?'((?:@pratique|\.)\/[^']+)';$/gm)) {
      if (specifier.startsWith(".")) await copy(packageName, fileURLToPath(new URL(specifier, pathToFileURL(source))));
      else await copy(specifier, createRequire(source).resolve(specifier));
    }
  }
  // The build puts every chunk beside the entry points.
  await copy("pratique", fileURLToPath(new URL("index.js", import.meta.url)));

  const compilerOptions = {
    target: "ES2023",
    module: "Preserve",
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    paths: { pratique: [`./${TYPES}/pratique/index.d.ts`], "@pratique/*": [`./${TYPES}/@pratique/*/index.d.ts`] },
  };
  return { "tsconfig.json": `${JSON.stringify({ compilerOptions, include: ["policies"] }, undefined, 2)}\n`, ...files };
}
