import {
  appendFileSync,
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createHost, noMetrics, systemClock } from "@pratique/core";
import { describe, expect, onTestFinished, test } from "vitest";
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
  // Some kernels stamp files by a clock that ticks every 10 ms, so a prompt edit of the same size would leave no trace.
  const earlier = new Date(Date.now() - 1000);
  for (const [name, text] of Object.entries(files)) {
    write(name, text);
    utimesSync(at(name), earlier, earlier);
  }
  return { at, write };
}

/** `sets` holds the plugins' names of each set that was put into use. */
async function follow(path, refuse = () => undefined) {
  const watch = new PolicyWatch([path], async (onImport) => {
    const { plugins } = await loadPolicies([path], { onImport });
    return plugins.map(({ name }) => name).join();
  });
  const [sets, log, life] = [
    [await watch.load({ ...createHost(), intervalMs: 10 })],
    recordingLogger(),
    new AbortController(),
  ];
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

const rule = (name) => `---\napiVersion: x/v1\nkind: Rule\nmetadata: {name: ${name}}\n`;
const RULES = {
  accepts: () => true,
  compile: (documents) => documents.map(({ object }) => ({ name: object.metadata.name })),
};

/**
 * Serves a folder with the default delays, on a clock that skips ahead. Each step is taken at its second.
 * Gives every set that was in use, with the second at which it came into use.
 */
async function play(path, steps, seconds) {
  const [due, sets, log, life] = [Object.entries(steps), [], recordingLogger(), new AbortController()];
  let now = 0;
  const clock = {
    now: () => now,
    setTimer(delayMs, callback) {
      now += delayMs;
      while (due[0]?.[0] * 1000 <= now) due.shift()[1]();
      const timer = setImmediate(() => (now > seconds * 1000 ? life.abort() : callback()));
      return () => clearImmediate(timer);
    },
  };
  const watch = new PolicyWatch([path], async (onImport) => {
    const { plugins } = await loadPolicies([path], { onImport, formats: [RULES] });
    return plugins.map(({ name }) => name).join();
  });
  const use = async (names) => void sets.push({ names, second: now / 1000 });
  const host = createHost({ clock, log, signal: life.signal });
  await use(await watch.load(host));
  await watch.follow(use, host);
  return { sets, names: sets.map(({ names }) => names), log };
}

describe("no weaker set is used while", () => {
  test("a writer pauses between documents", async () => {
    const { at, write } = folderWith({ "p.yaml": rule("a") + rule("b") + rule("c") });
    const append = (name) => () => appendFileSync(at("p.yaml"), rule(name));
    const steps = { 1: () => write("p.yaml", rule("a")), 9: append("b"), 17: append("c"), 21: append("d") };
    expect((await play(at("."), steps, 40)).names).toEqual(["a,b,c", "a,b,c,d"]);
  });

  test.runIf(process.platform === "linux")("a writer has the file open, however long it pauses", async () => {
    const { at } = folderWith({ "p.yaml": rule("a") + rule("b") });
    let file;
    const steps = {
      1: () => writeSync((file = openSync(at("p.yaml"), "w")), rule("a")),
      90: () => (writeSync(file, rule("c")), closeSync(file)),
    };
    const { names, log } = await play(at("."), steps, 110);
    expect(names).toEqual(["a,b", "a,c"]);
    const warnings = log.lines.filter(({ level }) => level === "warn");
    expect(warnings).toMatchObject([{ reason: expect.stringContaining(`process ${process.pid} has`) }]);
  });

  test.each([
    ["truncates", ({ write }) => write("b.yaml", "")],
    ["renames away", ({ at }) => renameSync(at("b.yaml"), at("b.yaml~"))],
  ])("an editor %s, and then writes", async (_, begin) => {
    const folder = folderWith({ "a.yaml": rule("a"), "b.yaml": rule("b") });
    const steps = { 1: () => begin(folder), 9: () => folder.write("b.yaml", rule("c")) };
    expect((await play(folder.at("."), steps, 30)).names).toEqual(["a,b", "a,c"]);
  });

  test("files change one after another", async () => {
    const { at, write } = folderWith({ "1.yaml": rule("a"), "2.yaml": rule("b"), "3.yaml": rule("c") });
    const steps = {
      1: () => write("1.yaml", rule("x")),
      5: () => rmSync(at("2.yaml")),
      13: () => write("2.yaml", rule("a")),
      17: () => write("3.yaml", rule("b")),
    };
    expect((await play(at("."), steps, 40)).names).toEqual(["a,b,c", "x,a,b"]);
  });

  test.each([
    [".git/index.lock", {}],
    ["store/index.lock", { ".git": "gitdir: store\n" }],
  ])("git holds %s", async (lock, files) => {
    const { at, write } = folderWith({ "p/a.yaml": rule("a"), "p/b.yaml": rule("b"), ...files });
    const steps = {
      1: () => (write(lock, ""), rmSync(at("p/b.yaml"))),
      25: () => (write("p/b.yaml", rule("c")), rmSync(at(lock))),
    };
    expect((await play(at("p"), steps, 40)).names).toEqual(["a,b", "a,c"]);
  });

  test("a file that is imported for the first time is unfinished", async () => {
    const { at, write } = folderWith({ "p/a.ts": plugin('"a"') });
    const steps = {
      1: () => write("p/a.ts", 'export * from "../more.ts"; // The plugins have all moved there.'),
      5: () => write("more.ts", 'export const b = { name: "b", validators: [] };'),
      8: () => appendFileSync(at("more.ts"), 'export const c = { name: "c", validators: [] };'),
    };
    expect((await play(at("p"), steps, 30)).names).toEqual(["a", "b,c"]);
  });

  test("the server starts on a file that has just been appended to", async () => {
    const { at } = folderWith({ "p.yaml": rule("a") });
    await sleep(300);
    appendFileSync(at("p.yaml"), rule("b"));
    const steps = { 1: () => appendFileSync(at("p.yaml"), rule("c")) };
    expect((await play(at("."), steps, 20)).names).toEqual(["a,b,c"]);
  });

  test.runIf(process.platform === "linux")("the server starts on a file that is open for writing", async () => {
    const { at } = folderWith({ "p.yaml": rule("a") });
    const file = openSync(at("p.yaml"), "a");
    await expect(play(at("."), {}, 100)).rejects.toThrow(/still being written: process \d+ has .*p\.yaml open/);
    const steps = { 20: () => (writeSync(file, rule("b")), closeSync(file)) };
    expect((await play(at("."), steps, 40)).names).toEqual(["a,b"]);
  });
});

test.each([
  ["an edit", ({ write }) => write("b.yaml", rule("c")), { names: "a,c", second: 6 }],
  ["a removal", ({ at }) => rmSync(at("b.yaml")), { names: "a", second: 11 }],
])("%s takes effect, though someone has the files open for reading", async (_, change, want) => {
  const folder = folderWith({ "a.yaml": rule("a"), "b.yaml": rule("b") });
  const file = openSync(folder.at("a.yaml"), "r");
  onTestFinished(() => closeSync(file));
  expect((await play(folder.at("."), { 1: () => change(folder) }, 20)).sets).toEqual([
    { names: "a,b", second: 0 },
    want,
  ]);
});

test("a ConfigMap's swap is not waited for, even if it removes a file", async () => {
  const { at } = folderWith({ "..1/a.yaml": rule("a"), "..1/b.yaml": rule("b"), "..2/a.yaml": rule("c") });
  symlinkSync("..1", at("..data"));
  for (const name of ["a.yaml", "b.yaml"]) symlinkSync(`..data/${name}`, at(name));
  function swap() {
    symlinkSync("..2", at("..next"));
    renameSync(at("..next"), at("..data"));
    for (const name of ["b.yaml", "..1"]) rmSync(at(name), { recursive: true });
  }
  expect((await play(at("."), { 1: swap }, 5)).sets.at(-1)).toEqual({ names: "c", second: 1.25 });
});
