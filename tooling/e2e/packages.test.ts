import { cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import ts from "typescript";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, hasPrograms, run } from "../control-plane/index.js";
import { root, scratchFolder } from "./command.fixture.js";
import { blocksOf, manifestOf, published } from "./markdown.fixture.js";

const scratch = scratchFolder();
afterAll(scratch.remove);
const pnpm = join(root, "node_modules/.bin/pnpm");
const manifests = new Map(published.map(manifestOf).map((manifest) => [manifest.name, manifest]));

async function succeed(program, args, cwd) {
  // A test run's own npm settings, such as its prefix, must not leak into the install.
  const env = Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^npm_(?!config_(registry|cache))/.test(name))
      .map((name) => [name, undefined]),
  );
  const { status, stdout, stderr } = await run(program, args, {
    cwd,
    env: { ...env, NO_COLOR: "1" },
    timeoutMs: 400_000,
  });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const emptyProject = (name, more) =>
  join(scratch.write(`${name}/package.json`, { type: "module", private: true, ...more }), "..");

/** The installed command makes a project, which type-checks, and passes its tests by itself and under node:test. */
async function expectWorkingCommand(folder) {
  const pratique = (...args) => succeed(join(folder, "node_modules/.bin/pratique"), args, folder);
  await pratique("init", ".");
  expect(await pratique("test")).toMatch(/ passed, 0 failed/);
  scratch.write(join(folder, "example.test.js").slice(scratch.path.length), blocksOf("docs/testing.md", "ts")[0]);
  expect(await succeed(process.execPath, ["--test-reporter=tap", "example.test.js"], folder)).toMatch(
    /# pass 7\n# fail 0/,
  );

  const alone = scratchFolder();
  for (const part of ["policies", ".pratique", "tsconfig.json"])
    cpSync(join(folder, part), join(alone.path, part), { recursive: true });
  await succeed(join(root, "node_modules/.bin/tsc"), ["--project", "."], alone.path).finally(alone.remove);
}

describe("the packed tarballs", () => {
  const tarballs = join(scratch.path, "tarballs");
  let plane;

  /** So that no name of ours is looked up in the registry. */
  const overrides = Object.fromEntries(
    [...manifests].map(([name, { version }]) => [
      name,
      `file:${join(tarballs, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`)}`,
    ]),
  );

  beforeAll(async () => {
    mkdirSync(tarballs);
    const filters = published.flatMap((folder) => ["--filter", `./${folder}`]);
    await succeed(pnpm, [...filters, "pack", "--pack-destination", tarballs], root);
    expect(readdirSync(tarballs)).toHaveLength(published.length);
  });
  afterAll(() => plane?.stop());

  test("publint has nothing to say of any", async () => {
    for (const file of readdirSync(tarballs)) {
      const tarball = new Uint8Array(readFileSync(join(tarballs, file))).buffer;
      expect((await publint({ pack: { tarball }, strict: true, level: "warning" })).messages, file).toEqual([]);
    }
  });

  test.for(published)("%s installs alone, and runs its README's example", async (folder, { skip }) => {
    const page = join(folder, "README.md");
    const [example] = blocksOf(page, "ts");
    const needsCluster = example.includes("kubeconfig.yaml");
    skip(needsCluster && !hasPrograms());
    const named = /^npm install (?:--global )?(.*)/.exec(blocksOf(page, "sh")[0])[1].split(" ");
    expect(named).toContain(manifestOf(folder).name);
    const dependencies = Object.fromEntries(named.map((name) => [name, overrides[name] ?? "*"]));
    const installed = emptyProject(folder, { dependencies, pnpm: { overrides } });
    // Without hoisting, a package finds only what it declares.
    await succeed(pnpm, ["install", "--prefer-offline", "--no-frozen-lockfile", "--config.hoist=false"], installed);

    if (needsCluster) cpSync((plane ??= await ControlPlane.start()).kubeconfig, join(installed, "kubeconfig.yaml"));
    if (folder === "apps/cli") await expectWorkingCommand(installed);
    else scratch.write(`${folder}/policies/plugin.js`, "export default { name: 'empty', validators: [] };");
    const compilerOptions = { module: "Preserve", target: "ES2023" };
    scratch.write(`${folder}/example.js`, ts.transpileModule(example, { compilerOptions }).outputText);
    const printed = await succeed(process.execPath, ["example.js"], installed);
    for (const [, promised] of example.matchAll(/console\.log\(.*\); \/\/ (.*)/g)) expect(printed).toContain(promised);
  });
});

describe("the repository", () => {
  test("depends on exactly the libraries that its packages do", () => {
    const libraries = [...manifests.values()].flatMap(({ dependencies = {} }) => Object.entries(dependencies));
    expect(manifestOf(".").dependencies).toEqual(
      Object.fromEntries(libraries.filter(([name]) => !manifests.has(name))),
    );
  });

  test.runIf(process.env.SLOW_TESTS)("installs from git as a working command", { timeout: 480_000 }, async () => {
    // A commit of the files as they are now, which need not be those of the last commit.
    const repository = join(scratch.path, "repository.git");
    const git = (...args) =>
      succeed(
        "git",
        [
          "--git-dir",
          repository,
          "--work-tree",
          root,
          "-c",
          "user.name=test",
          "-c",
          "user.email=test@example.com",
          ...args,
        ],
        root,
      );
    await succeed("git", ["init", "--quiet", "--bare", repository], scratch.path);
    await git("add", "--all");
    await git("commit", "--quiet", "--no-gpg-sign", "--message", "The working tree");
    const project = emptyProject("from-git");
    await succeed(
      "npm",
      ["install", "--prefer-offline", "--no-audit", "--no-fund", `git+file://${repository}`],
      project,
    );
    await expectWorkingCommand(project);
  });
});
