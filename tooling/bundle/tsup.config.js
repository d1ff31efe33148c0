import { defineConfig } from "tsup";

const entry = Object.fromEntries(
  ["index", "pepr", "testing", "thread"].map((name) => [name, `apps/cli/src/${name}.ts`]),
);

// The root package is what `npm install git+…` gives: the workspace's own code in one folder. Libraries stay outside
// it, as the root's `dependencies`.
export default defineConfig({
  entry: { ...entry, bin: "tooling/bundle/bin.ts" },
  outDir: "bundle",
  tsconfig: "tsconfig.json",
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
});
