import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = ".pratique/types";

/** What a policy or a test can import with nothing installed, and the declaration file of each. */
const ENTRY_POINTS = { pratique: "index", "pratique/testing": "testing", "pratique/pepr": "pepr", pepr: "pepr" };

const IMPORT = /(?:\bfrom\s*|\bimport\s*\(?|\brequire\()["']([^"'\n]+)["']/g;
const REFERENCE = /^\/\/\/\s*<reference path="([^"]+)"/gm;

interface Manifest {
  types?: string;
  main?: string;
  exports?: Record<string, { types?: unknown } | undefined>;
}

/** A copy of the type declarations that policies need and a tsconfig.json that finds them, so that an editor needs no install. */
export function editorTypes(): Record<string, string> {
  const files: Record<string, string> = {};
  const paths: Record<string, string[]> = {};

  function copy(source: string, target: string): void {
    if (target in files) return;
    const text = (files[target] = readFileSync(source, "utf8"));
    const references = [...text.matchAll(REFERENCE)].map(([, path = ""]) => `./${path}`);
    const imports = [...text.replace(/\/\*[^]*?\*\//g, "").matchAll(IMPORT)].map(([, specifier = ""]) => specifier);
    for (const specifier of [...references, ...imports]) {
      if (specifier.startsWith(".")) {
        const stem = specifier.replace(/\.(js|d\.ts)$/, "");
        const path = [`${stem}.d.ts`, `${stem}/index.d.ts`].find((one) => existsSync(join(dirname(source), one)));
        if (path) copy(join(dirname(source), path), posix.join(posix.dirname(target), path));
      } else if (!isBuiltin(specifier) && !(specifier in paths)) {
        const target = copyPackage(specifier, source);
        if (target) paths[specifier] = [`./${target}`];
      }
    }
  }

  /** Gives the copy of the package's entry point. */
  function copyPackage(specifier: string, importer: string): string | undefined {
    const [, name = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    for (const candidate of [`@types/${name}`, name]) {
      const folders = createRequire(importer).resolve.paths(candidate) ?? [];
      const manifest = folders.map((folder) => join(folder, candidate, "package.json")).find(existsSync);
      if (!manifest) continue;
      const { types, main, exports } = JSON.parse(readFileSync(manifest, "utf8")) as Manifest;
      const exported = exports?.[`.${subpath}`]?.types;
      const entry = typeof exported === "string" ? exported : (types ?? (main ?? "index.js").replace(/\.js$/, ".d.ts"));
      const [source, target] = [join(dirname(realpathSync(manifest)), entry), posix.join(TYPES, candidate, entry)];
      if (!existsSync(source)) continue;
      copy(source, target);
      return target;
    }
    return undefined;
  }

  // A package keeps its declarations in `types`, beside the folder of its code.
  const command = fileURLToPath(import.meta.url);
  for (const [specifier, name] of Object.entries(ENTRY_POINTS)) {
    paths[specifier] = [`./${TYPES}/pratique/${name}.d.ts`];
    copy(join(dirname(command), `../types/${name}.d.ts`), `${TYPES}/pratique/${name}.d.ts`);
  }
  copyPackage("@types/node", command);

  const compilerOptions = {
    target: "ES2023",
    lib: ["ES2023"],
    module: "Preserve",
    allowImportingTsExtensions: true,
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    // An installed @types/node wins over the copy.
    typeRoots: ["./node_modules/@types", `./${TYPES}/@types`],
    types: ["node"],
    paths,
  };
  const tsconfig = { compilerOptions, include: ["policies", "tests"] };
  return { "tsconfig.json": `${JSON.stringify(tsconfig, undefined, 2)}\n`, ...files };
}
