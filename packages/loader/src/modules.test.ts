import { ChildProcess } from "node:child_process";
import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "./folder.fixture.js";
import { loadPolicies } from "./index.js";

const exporting = (value) => `export default { name: "a", validators: [], value: ${value} };`;

async function valueOf(files, options) {
  const folder = realpathSync(folderWith(files));
  const { plugins } = await loadPolicies([join(folder, Object.keys(files)[0])], options);
  const value = await plugins[0].value;
  return typeof value === "string" ? value.replaceAll(folder, "") : value;
}

test.each([
  {
    name: "knows where it is",
    files: { "a.ts": exporting("[__dirname, __filename, import.meta.url, import.meta.dirname].join()") },
    want: ",/a.ts,file:///a.ts,",
  },
  {
    name: "declares a require of its own",
    files: {
      "a.mjs": `#!/usr/bin/env node
        import { createRequire } from "module"; const require = createRequire(import.meta.url);
        ${exporting('require("./b.json").b')}`,
      "b.json": '{ "b": 1 }',
    },
    want: 1,
  },
  {
    name: "uses an import above its statement, in shorthand, and not where it is shadowed",
    files: {
      "a.ts": `const got = [{ b }, ((b) => b)(2)]; import { b, "o d" as odd } from "./b"; ${exporting("[...got, odd]")}`,
      "b/index.ts": "export const b = 1; export { b as 'o d' };",
    },
    want: [{ b: 1 }, 2, 1],
  },
  {
    name: "waits for what its import awaits",
    files: {
      "a.ts": `import { b } from "./b.js"; ${exporting("b")}`,
      "b.ts": "export let b = 0; for await (const one of [1, 2]) b += await one;",
    },
    want: 3,
  },
  {
    name: "is in a cycle",
    files: {
      "a.ts": `import { b } from "./b.js"; export function early() { return "early"; } ${exporting("b")}`,
      "b.ts": 'import { early } from "./a.js"; export const b = early();',
    },
    want: "early",
  },
  {
    name: "imports a cycle from both ends at once",
    files: {
      "a.ts": exporting('(await Promise.all(["b", "c"].map((one) => import(`./${one}.js`)))).map(({ n }) => n)'),
      "b.ts": 'import "./c.js"; export const n = 1;',
      "c.ts": 'import "./b.js"; export const n = 2;',
    },
    want: [1, 2],
  },
  {
    name: "imports CommonJS of any sort",
    files: {
      "a.ts": `import b, { n } from "./b.cjs"; import c from "./c.js"; import d = require("./d.cts");
        import { late } from "old"; ${exporting("[b.n, n, c, d, late]")}`,
      "b.cjs": "with ({ n: 010 }) this.n = n; return;",
      "c.js": "exports.__esModule = true; exports.default = 2;",
      "d.cts": "export = 3 as number;",
      "node_modules/old/index.js": "Object.assign(exports, { late: 4 });",
    },
    want: [8, 8, 2, 3, 4],
  },
  {
    name: "has a library that imports a provided name",
    files: {
      "a.ts": `import { got } from "shared"; ${exporting("got")}`,
      "node_modules/shared/package.json": '{ "main": "main.js" }',
      "node_modules/shared/main.js": 'exports.got = require("given").n;',
    },
    want: 5,
  },
  {
    name: "has what TypeScript compiles",
    files: {
      "a.ts": `namespace N { export const n = 1; } const mark = (Class) => void (Class.mark = 2);
        @mark class C { constructor(readonly p: number) {} } ${exporting("[N.n, C.mark, new C(3).p]")}`,
    },
    want: [1, 2, 3],
  },
  {
    name: "imports JSON with attributes or assertions, and a .tsx file",
    files: {
      "a.ts": `import b from "./b.json" assert { type: "json" }; import c from "./b.json" with { type: "json" };
        import { d } from "./d"; ${exporting('[b, c, (await import("./b.json", { with: { type: "json" } })).default, d]')}`,
      "b.json": "[1]",
      "d.tsx": "export const d: number = 2;",
    },
    want: [[1], [1], [1], 2],
  },
  {
    name: "keeps text that looks like code",
    files: { "a.ts": exporting('[`import("x")\n\texport {}`, String.raw`\\n\n`, /import.meta/.source]') },
    want: ['import("x")\n\texport {}', "\\n\n", "import.meta"],
  },
])("a module that $name", async ({ files, want }) => {
  expect(await valueOf(files, { provide: async () => ({ given: { n: 5 } }) })).toEqual(want);
});

test("a stack trace has the source's lines", async () => {
  const source = [
    'import { format } from "node:util";',
    "/*",
    " */ interface Gone {",
    "}",
    "const here = () => /a\\.ts:(\\d+)/.exec(new Error().stack.split('\\n')[2])[1];",
    "const text = `one",
    "two ${here()}`;",
    "const chain = { lines: [], add() { this.lines.push(here2()); return this; } };",
    "const here2 = () => /a\\.ts:(\\d+)/.exec(new Error().stack.split('\\n')[3])[1];",
    "chain",
    "  .add()",
    "",
    "  .add();",
    "function late() {",
    "  return (",
    "    format(here())",
    "  );",
    "}",
    exporting("[text.slice(8), ...chain.lines, late()]"),
  ];
  expect(await valueOf({ "a.ts": source.join("\n") })).toEqual(["7", "11", "13", "16"]);
});

test.each([
  [{ "a.ts": 'import "./b.js";', "b.ts": "\n\nlet = ;" }, /a\.ts: \S+b\.ts:3: /],
  [{ "a.ts": 'import "./b.js";', "b.ts": '\nimport "./c.js";' }, /a\.ts: \S+b\.ts:2: Cannot find module '\.\/c\.js'$/],
  [{ "a.ts": '\nrequire("./b.ts");', "b.ts": "await 1;" }, /a\.ts:2: \S+b\.ts has an await at its top level/],
  [{ "a.ts": 'import "./b.json";', "b.json": "{" }, /a\.ts: \S+b\.json:1: .*JSON/],
])("a fault in an imported file names that file: %j", async (files, message) => {
  await expect(valueOf(files)).rejects.toThrow(message);
});

test("a snapshot gives the same policies afresh when the files are gone, and starts no compiler", async () => {
  const folder = folderWith({
    "a.ts": `import { next } from "./lib/count.js"; import { by } from "./package.json"; ${exporting("next() * by")}`,
    "lib/count.ts": "let count = 0; export const next = () => ++count;",
    "package.json": '{ "by": 3 }',
    "rule.yaml": "apiVersion: x/v1\nkind: Rule\nmetadata: {name: r}",
  });
  const formats = [{ accepts: () => true, compile: ([{ object }]) => [{ name: object.metadata.name }] }];
  const spawn = vi.spyOn(ChildProcess.prototype, "spawn");
  onTestFinished(() => spawn.mockRestore());
  const snapshot = new Map();
  const first = await loadPolicies([folder], { formats, snapshot });
  expect(first.modules[0].imports.map((file) => file.split("/").at(-1))).toEqual(["a.ts", "count.ts", "package.json"]);
  expect(spawn.mock.contexts.map(({ killed }) => killed)).toEqual([true]);

  rmSync(folder, { recursive: true });
  const { plugins } = await loadPolicies([folder], { formats, snapshot: structuredClone(snapshot) });
  expect([plugins, spawn.mock.calls.length]).toMatchObject([[{ name: "r" }, { name: "a", value: 3 }], 1]);
});
