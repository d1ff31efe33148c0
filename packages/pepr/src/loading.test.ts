import { join } from "node:path";
import { createHost } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { link, loadBundle, loadPolicies, packBundle } from "@pratique/loader";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { call, createRequest } from "../../core/src/requests.fixture.js";
import { folderWith } from "../../loader/src/folder.fixture.js";
import { authoringModules } from "./loading.js";

const HEAD = `import { a, Capability, PeprModule } from "pepr";
const pause = (ms = 20) => new Promise((done) => setTimeout(done, ms));
const deny = (c, why = () => "no") => (c.When(a.Secret).IsCreated().Validate((r) => r.Deny(why())), c);
`;
const make = (name) => `deny(new Capability({ name: "${name}" }))`;
const declare = (list, settings = {}) =>
  `new PeprModule({ pepr: ${JSON.stringify({ uuid: "m", ...settings })} }, [${list}]);`;
const OTHER = `${HEAD}export const other = ${make("other")};`;

async function load(paths) {
  const notices = [];
  const options = { provide: () => authoringModules(createHost()), notice: (text) => notices.push(text) };
  const { plugins } = await loadPolicies([paths].flat(), options);
  const actions = plugins.flatMap(({ validators = [] }) => validators.map(({ name }) => name.split("/")[0]));
  return { plugins, notices, actions: actions.join() };
}

/** The policies of the files' bundle, as a server loads them. */
async function loadPacked(folder, plugins) {
  const bundle = await packBundle([folder], plugins, (entry) => link(entry, ["pepr"]));
  let loaded;
  await loadBundle(bundle, async (paths) => (loaded = await load(paths)).plugins);
  return loaded;
}

describe("a capability that would never run is an error", () => {
  test.each([
    ["beside one that is exported", `const lost = ${make("lost")};`],
    ["in a list", `const all = [${make("lost")}];`],
    ["in a function that has run", `export function setUp() { return ${make("lost")}; } setUp();`],
    ["after an await at the top", `await pause(); ${make("lost")};`],
    ["after an await that nothing waits for", `pause().then(() => ${make("lost")});`],
    ["under the name of one that is exported", `${make("other")};`, "other"],
    ["left out of a PeprModule", `${make("lost")}; ${declare("other")}`],
  ])("%s", async (_, code, name = "lost") => {
    const folder = folderWith({ "p.ts": `${OTHER}\n${code}` });
    await expect(load(folder)).rejects.toThrow(`p.ts:5: the capability "${name}" would never run`);
  });

  test.each(['import "../lib.ts";', 'require("../lib.ts");'])("in a file that comes in by %s", async (code) => {
    const folder = folderWith({ "p/p.ts": `${OTHER}${code}`, "lib.ts": `${HEAD}export const lost = ${make("lost")};` });
    await expect(load(join(folder, "p"))).rejects.toThrow(/lib\.ts:4: the capability "lost" .* export it from .*p\.ts/);
  });

  test("but not for another load that runs at the same time", async () => {
    const folders = ["x", "y"].map((name) =>
      folderWith({ "p.ts": `${HEAD}await pause(); export default ${make(name)};` }),
    );
    expect((await Promise.all(folders.map(load))).map(({ actions }) => actions)).toEqual(["x", "y"]);
  });

  test("but a notice in a bundle that has been built already", async () => {
    const { actions, notices } = await loadPacked(folderWith({ "p.ts": `${OTHER}${make("lost")};` }), []);
    expect([actions, notices]).toEqual(["other", [expect.stringContaining('"lost" is not exported')]]);
  });
});

test.each([
  ["as the default export", `export default ${make("c")};`],
  ["beside a default export", `export default { name: "plain", validators: [] }; export const c = ${make("c")};`],
  ["in an object", `export default { group: { c: ${make("c")} }, data: { controllers: ["job"] } };`],
  ["in nested lists and a Map", `export const all = [[new Map([["c", ${make("c")}]])]];`],
  ["as its plugins", `export default ${make("c")}.toPlugins();`],
  ["by a source of its own", `const c = ${make("c")}; export default { toPlugins: (given) => c.toPlugins(given) };`],
  ["with an action that comes late", `export const c = new Capability({ name: "c" }); pause().then(() => deny(c));`],
  ["by a late PeprModule", `const c = ${make("c")}; pause().then(() => { ${declare("c")} });`],
  ["by a PeprModule that polls first", `const t = setInterval(() => { clearInterval(t); ${declare(make("c"))} }, 50);`],
  ["beside a comment on PeprModule", `export const c = ${make("c")}; // new PeprModule(cfg, [c]);`],
])("a capability is loaded %s, also from a bundle", async (_, code) => {
  const folder = folderWith({ "c.ts": HEAD + code, "other.ts": OTHER });
  const { plugins, actions, notices } = await load(folder);
  expect([actions, notices]).toEqual(["c,other", []]);
  expect((await loadPacked(folder, plugins)).actions.split(",").sort()).toEqual(["c", "other"]);
});

test.each([
  ["c.cjs", "module.exports = c;"],
  ["c.cjs", "exports.default = c;"],
  ["c.mjs", "export default c;"],
])("a capability that %s exports by `%s` and another file exports again loads once", async (file, code) => {
  const folder = folderWith({
    [file]: `const { a, Capability } = require("pepr"); const c = new Capability({ name: "c" });
      c.When(a.Pod).IsCreated().Validate((r) => r.Approve()); ${code}`,
    "index.ts": `export { default } from "./${file}";`,
  });
  expect((await load(folder)).actions).toBe("c");
  expect((await load(join(folder, "index.ts"))).actions).toBe("c");
});

test("a bundle waits for each of its PeprModules", async () => {
  const folder = folderWith({
    "a.ts": HEAD + declare(make("a")),
    "b.ts": `${HEAD}const t = setInterval(() => { clearInterval(t); ${declare(make("b"), { uuid: "n" })} }, 50);`,
  });
  expect((await loadPacked(folder, (await load(folder)).plugins)).actions).toBe("a,b");
});

test("a PeprModule that never comes is an error", async () => {
  const folder = folderWith({
    "p.ts": `${HEAD}new Promise(() => {}).then(() => { ${declare(make("c"))} });`,
    "other.ts": OTHER,
  });
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 10_000));
  onTestFinished(() => clock.mockRestore());
  await expect(load(folder)).rejects.toThrow("p.ts: its PeprModule was not constructed within 30 s");
});

test("work that is not waited for draws a notice", async () => {
  const folder = folderWith({ "p.ts": `${OTHER}globalThis.timer = setTimeout(() => deny(other), 60_000);` });
  onTestFinished(() => clearTimeout(globalThis.timer));
  expect((await load(folder)).notices).toEqual([expect.stringContaining("p.ts: has work under way")]);
});

describe("pepr.env", () => {
  const READER = `${HEAD}globalThis.runs++; const early = process.env.SEASON;
    const c = deny(new Capability({ name: "c" }), () => early + " " + process.env.SEASON);`;
  const inline = (env) => folderWith({ "p.ts": READER + declare("c", { env }) });
  const resource = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" } };
  async function seenBy(folder) {
    const engine = new Engine();
    await engine.load((await load(folder)).plugins);
    const { findings } = await engine.validate(createRequest(resource), call);
    await engine.stop();
    return findings[0].message;
  }

  test("is there as the module loads and as it runs, and no longer", async () => {
    expect(await seenBy(inline({ SEASON: "winter" }))).toBe("winter winter");
    expect(process.env.SEASON).toBeUndefined();
    expect(await seenBy(inline({}))).toBe("undefined undefined");
  });

  test("in package.json takes no second run", async () => {
    const folder = folderWith({
      "package.json": JSON.stringify({ pepr: { uuid: "m", env: { SEASON: "spring" } } }),
      "p.ts": `${READER}import cfg from "./package.json"; new PeprModule(cfg, [c]);`,
    });
    globalThis.runs = 0;
    expect([await seenBy(folder), globalThis.runs]).toEqual(["spring spring", 1]);
  });

  test("gives way to the process's own, with a notice", async () => {
    vi.stubEnv("SEASON", "summer");
    onTestFinished(() => vi.unstubAllEnvs());
    const folder = inline({ SEASON: "winter" });
    expect((await load(folder)).notices).toEqual([expect.stringContaining("SEASON is set in the environment")]);
    expect(await seenBy(folder)).toBe("summer summer");
  });

  test("of the set that is serving stays until another has started", async () => {
    async function start({ plugins }) {
      const life = new AbortController();
      onTestFinished(() => life.abort());
      for (const plugin of plugins) await plugin.start?.(createHost({ signal: life.signal }));
      return life;
    }
    const first = await start(await load(inline({ SEASON: "winter" })));
    const broken = folderWith({ "p.ts": "throw new Error(`it is ${process.env.SEASON}`);" });
    await expect(load(broken)).rejects.toThrow("it is winter");
    const next = await load(inline({ SEASON: "spring" }));
    expect(process.env.SEASON).toBe("winter");
    await start(next);
    first.abort();
    expect(process.env.SEASON).toBe("spring");
  });

  test("cannot have two values", async () => {
    const folder = inline({ SEASON: "winter" });
    const second = folderWith({ "q.ts": HEAD + declare(make("d"), { uuid: "n", env: { SEASON: "spring" } }) });
    await expect(load([folder, second])).rejects.toThrow(/q\.ts: pepr\.env\.SEASON has another value in .*p\.ts/);
  });
});

test.each([
  [{ webhookTimeout: 10, includedFiles: [], env: {}, rbacMode: "scoped", name: "m" }, undefined],
  [{ webhookTimeout: 20, logLevel: "warn" }, "only `pratique build` acts on pepr.webhookTimeout, pepr.logLevel"],
  [{ webhookTimout: 20, alwaysIgnore: { labels: [] } }, "does not act on pepr.webhookTimout, pepr.alwaysIgnore.labels"],
  [{ env: { PEPR_WATCH_MODE: "true" } }, "does not act on pepr.env.PEPR_WATCH_MODE"],
  [{ rbac: [{ nonResourceURLs: ["/x"], verbs: ["get"] }] }, "does not act on pepr.rbac[0].nonResourceURLs"],
  [{ watch: { alwaysIgnore: { labels: [] } } }, "does not act on pepr.watch.alwaysIgnore.labels"],
  [{ rbac: [{ resource: ["pods"], verbs: ["get"] }] }, "does not act on pepr.rbac[0].resource"],
  [
    { alwaysIgnore: { namespaces: ["a"] }, watch: { alwaysIgnore: { namespaces: ["w"] } } },
    "applies in place of pepr.watch.alwaysIgnore",
  ],
  [{ rbacMode: "admin" }, "pepr.rbacMode lets the server read and write everything"],
])("no setting is dropped in silence: %j", async (settings, notice) => {
  const { notices } = await load(folderWith({ "p.ts": HEAD + declare(make("c"), settings) }));
  expect(notices).toEqual(notice ? [expect.stringContaining(notice)] : []);
});
