import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { noMetrics, systemClock } from "@pratique/core";
import { expect, onTestFinished, test } from "vitest";
import { recordingLogger } from "../../core/src/requests.fixture.js";
import { loadPolicies, PolicyWatch } from "./index.js";

const SOON = { timeout: 30_000, interval: 10 };
const plugin = (name, imports = "") => `${imports}\nexport default { name: ${name}, validators: [] };`;

function folderWith(files) {
  const root = mkdtempSync(join(tmpdir(), "pratique-test-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const at = (name) => join(root, name);
  const write = (name, text) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  return { at, write };
}

/** `sets` holds the plugins' names of each set that was put into use. */
async function follow(path, refuse = () => undefined) {
  const watch = new PolicyWatch([path], async (onImport) => {
    const { plugins } = await loadPolicies([path], { onImport });
    return plugins.map(({ name }) => name).join();
  });
  const [sets, log, life] = [[await watch.load()], recordingLogger(), new AbortController()];
  const use = async (names) => void (refuse(), sets.push(names));
  const following = watch.follow(use, {
    log,
    signal: life.signal,
    clock: systemClock,
    metrics: noMetrics,
    intervalMs: 10,
  });
  onTestFinished(() => (life.abort(), following));
  return { sets, errors: () => log.lines.filter(({ level }) => level === "error").map(({ reason }) => reason) };
}

test.each([
  { file: "name.ts", text: (name) => `export default "${name}" as string;` },
  { file: "name.mjs", text: (name) => `export default await "${name}";` },
  { file: "name.js", text: (name) => `export default "${name}";` },
  { file: "name.cjs", text: (name) => `module.exports = "${name}";` },
  { file: "name.json", text: (name) => `{ "name": "${name}" }`, imports: 'import { name } from "../name.json";' },
  { file: "name.cjs", text: (name) => `module.exports = "${name}";`, imports: 'const name = require("../name.cjs");' },
  { file: "name.ts", text: (name) => `export default "${name}";`, imports: 'import name from "../between.mjs";' },
])("a change of $file, outside the policies' folder, is picked up: $imports", async ({ file, text, imports }) => {
  const { at, write } = folderWith({
    "package.json": '{ "type": "module" }',
    "policies/rules.ts": plugin("name", imports ?? `import name from "../${file}";`),
    "between.mjs": 'export { default } from "./name.ts";',
    [file]: text("one"),
  });
  const { sets } = await follow(at("policies"));
  write(file, text("second"));
  await expect.poll(() => sets, SOON).toEqual(["one", "second"]);
});

test("files that come and go are noticed, and files that stay are not read again", async () => {
  const { at, write } = folderWith({ "a.ts": plugin('"a"') });
  const { sets } = await follow(at("."));
  write("b.ts", plugin('"b"'));
  await expect.poll(() => sets.at(-1), SOON).toBe("a,b");
  rmSync(at("a.ts"));
  await expect.poll(() => sets.at(-1), SOON).toBe("b");
  write("notes.txt", "");
  await sleep(100);
  expect(sets).toEqual(["a", "a,b", "b"]);
});

test("a ConfigMap's symlink swap is followed", async () => {
  const { at } = folderWith({ "..1/a.ts": plugin('"one"'), "..2/a.ts": plugin('"two"') });
  symlinkSync("..1", at("..data"));
  symlinkSync("..data/a.ts", at("a.ts"));
  const { sets } = await follow(at("."));
  symlinkSync("..2", at("..next"));
  renameSync(at("..next"), at("..data"));
  await expect.poll(() => sets, SOON).toEqual(["one", "two"]);
});

test("a broken change is reported once, and heals when the missing import appears", async () => {
  const { at, write } = folderWith({ "a.ts": plugin('"one"') });
  const { sets, errors } = await follow(at("a.ts"));
  write("a.ts", plugin("name", 'import name from "./name.ts";'));
  await expect.poll(errors, SOON).toEqual([expect.stringContaining("./name.ts")]);
  await sleep(150);
  write("name.ts", 'export default "two";');
  await expect.poll(() => sets, SOON).toEqual(["one", "two"]);
  expect(errors()).toHaveLength(1);
});

test("a set that could not be put into use is tried again", async () => {
  const { at, write } = folderWith({ "a.ts": plugin('"one"') });
  let refusals = 2;
  const { sets, errors } = await follow(at("a.ts"), () => {
    if (refusals-- > 0) throw new Error("not yet");
  });
  write("a.ts", plugin('"second"'));
  await expect.poll(() => sets, SOON).toEqual(["one", "second"]);
  expect(errors()).toEqual(["not yet"]);
});
