import { createRequire } from "node:module";
import { resolveModulePath } from "exsolve";

const EXTENSIONS = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx", ".json"];

export const isOwn = (file: string): boolean => !/[\\/]node_modules[\\/]/.test(file);

/**
 * The real path of what `from` imports or requires, by Node's rules and TypeScript's: an extension or `/index` can be
 * left out, and `.js` can stand for `.ts`. Nothing is cached, since a reload must see files come and go.
 */
export function resolveFile(specifier: string, from: string, condition: "import" | "require"): string | undefined {
  const options = { from, conditions: ["node", condition], cache: false, try: true as const };
  const asTypeScript = specifier.replace(/\.([cm]?)js$/, ".$1ts");
  return (
    resolveModulePath(specifier, { ...options, extensions: EXTENSIONS }) ??
    resolveModulePath(asTypeScript, options) ??
    asRequireDoes(specifier, from) ??
    resolveModulePath(specifier, {
      ...options,
      conditions: ["node", "import"],
      extensions: EXTENSIONS,
      suffixes: ["", "/index"],
    })
  );
}

/** It also knows a folder's package.json, and packages that export only for `require`. */
function asRequireDoes(specifier: string, from: string): string | undefined {
  try {
    return createRequire(from).resolve(specifier);
  } catch {
    return undefined;
  }
}
