import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { examples, pratique, scratchFolder, startServe } from "./command.fixture.js";

const policy = (from) => `import { Capability } from "${from}"; export default new Capability({ name: "c" });`;
const scratch = scratchFolder({
  "own.ts": policy("pratique"),
  "pepr.ts": policy("pepr"),
});
afterAll(scratch.remove);

const manifest = join(examples, "cel/deployment.yaml");
const celCheck = ["check", manifest, "--policies", join(examples, "cel/policies/pinned-images.yaml")];

/** The libraries and workspace packages whose files the main thread of a command ran, by V8's own account. */
async function loadedBy(name, runWith) {
  const folder = join(scratch.path, name);
  await runWith({ env: { NODE_V8_COVERAGE: folder } });
  const report = readdirSync(folder).find((file) => file.endsWith("-0.json"));
  const { result } = JSON.parse(readFileSync(join(folder, report), "utf8"));
  const names = result.flatMap(({ url }) => {
    return /.*\/(?:node_modules|packages)\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1] ?? [];
  });
  return [...new Set(names)].sort();
}

const succeeding = (args) => async (options) => expect(await pratique(args, options)).toMatchObject({ status: 0 });

test("a check against a CEL policy loads no compiler, logger, server or client", async () => {
  const own =
    "built-in cel cel-policy core engine kyverno loader matcher mutate offline presets reports schema validate".split(
      " ",
    );
  const libraries = ["commander", "diff", "fast-json-patch", "js-yaml", "picocolors"];
  expect(await loadedBy("cel", succeeding(celCheck))).toEqual([...own, ...libraries].sort());
});

test("the help loads no policy machinery", async () => {
  expect(await loadedBy("help", succeeding(["--help"]))).toEqual([
    "commander",
    "core",
    "picocolors",
    "presets",
    "reports",
  ]);
});

test("only a module that imports Pepr loads Ramda", async () => {
  const loadedFor = (file) =>
    loadedBy(`for-${file}`, succeeding(["check", manifest, "--policies", join(scratch.path, file)]));
  expect(await loadedFor("own.ts")).not.toContain("ramda");
  expect(await loadedFor("pepr.ts")).toContain("ramda");
});

test("a server keeps no compiler in its main thread, and loads nothing for policies or a cluster that it lacks", async () => {
  const loaded = await loadedBy("serve", async (options) => {
    const server = await startServe(["--policies", join(scratch.path, "own.ts")], options);
    await server.stop();
  });
  const unwanted = ["ramda", "@kubernetes/client-node", "cel", "schema", "tenant-rules", "js-yaml", "yaml"];
  expect(loaded.filter((name) => unwanted.includes(name))).toEqual([]);
});
