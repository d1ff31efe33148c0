import { InputError, messageOf } from "@pratique/core";

/** Joins an ES module and all that it imports into one, but for the `provided` names, which the server brings. */
export async function link(entry: string, provided: string[]): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    stdin: { contents: entry, resolveDir: process.cwd() },
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    target: "node20",
    // The option `external` would leave out a provided package's other files too, which the server does not bring.
    plugins: [
      {
        name: "provided",
        setup: (bundler) =>
          bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => (provided.includes(path) ? { external: true } : null)),
      },
    ],
    // Minified code holds no paths, so the hash does not depend on where it was built.
    minify: true,
    keepNames: true,
    logLevel: "silent",
  }).catch((cause: unknown) => {
    throw new InputError(`cannot bundle the policies. ${messageOf(cause)}`, { cause });
  });
  return outputFiles.map(({ text }) => text).join("");
}
