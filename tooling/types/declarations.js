import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";

export const root = resolve(import.meta.dirname, "../..");

/** The published packages, each with its name, its folder and the source of its entry points. */
export function publishedPackages() {
  const folders = ["packages", "apps"].flatMap((top) =>
    readdirSync(join(root, top)).map((name) => join(root, top, name)),
  );
  return folders.flatMap((folder) => {
    const { name, private: isPrivate, exports } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    if (isPrivate) return [];
    const sourceOf = ({ types }) => join(folder, types.replace("./types/", "src/").replace(/\.d\.ts$/, ".ts"));
    return {
      name,
      folder,
      entries: Object.values(exports)
        .filter(({ types }) => types)
        .map(sourceOf),
    };
  });
}

/**
 * The declarations of the packages' source, by package and then by path within `src`. One program serves all, as loading
 * the compiler and its libraries for each would take most of a build's time. `npm run typecheck` does the checking.
 */
export function declarationsOf(packages) {
  const overrides = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
  const { options } = ts.getParsedCommandLineOfConfigFile(join(root, "tsconfig.source.json"), overrides, ts.sys);
  // Or an inferred type could be named by way of the command, which exports much again.
  options.paths = Object.fromEntries(Object.entries(options.paths).filter(([name]) => name.startsWith("@")));
  const program = ts.createProgram(
    packages.flatMap(({ entries }) => entries),
    options,
  );
  const files = new Map();
  const { diagnostics } = program.emit(undefined, (file, text) => files.set(resolve(file), text));
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));

  return new Map(
    packages.map(({ name, folder }) => {
      const own = [...files].map(([file, text]) => [relative(join(folder, "src"), file), text]);
      return [name, own.filter(([path]) => !path.startsWith(".."))];
    }),
  );
}

export function replaceFolder(folder, files) {
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
