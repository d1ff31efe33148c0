import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { stringifyJson } from "@pratique/core";
import { expect, test } from "vitest";
import { folderWith } from "./folder.fixture.js";
import { findFiles } from "./files.js";
import { parseDocuments, readDocuments } from "./index.js";

const HEAD = "apiVersion: v1\nkind: Thing\n";
const thing = (name) => `${HEAD}metadata:\n  name: ${name}\n`;
const json = (name) => JSON.stringify({ apiVersion: "v1", kind: "Thing", metadata: { name } });
const summary = (documents) =>
  documents.map(({ source, object }) => `${source} ${object.kind}/${object.metadata.name}`);
const specOf = async (yaml) => stringifyJson((await parseDocuments(`${HEAD}spec: ${yaml}`, "f"))[0].object.spec);

test.each([
  ["[0644, 0o17, 0x1F, 0b11, 1_000, -010, +7, 089]", "[420,15,31,3,1000,-8,7,89]"],
  ["[yes, No, ON, off, y, N, True, yEs, 'yes']", '[true,false,true,false,true,false,true,"yEs","yes"]'],
  [
    "[2024-01-31, 2024-01-31T10:00:00Z, 1:30, 1.2.3, 10Gi, -x]",
    '["2024-01-31","2024-01-31T10:00:00Z","1:30","1.2.3","10Gi","-x"]',
  ],
  ["[1.10, .5, 1e3, 1e999, 9007199254740993]", '[1.1,0.5,1000,"1e999",9007199254740993]'],
  ["{a: ~, b: , c: Null, d: ''}", '{"a":null,"b":null,"c":null,"d":""}'],
  ["{on: 1, 0x10: 2, __proto__: 3, a: 4, a: 5}", '{"16":2,"true":1,"__proto__":3,"a":5}'],
  ["[!!str 1, !!int '2', !!binary aGk=]", '["1",2,"hi"]'],
  [
    "[&a {p: 1, q: 1}, &b {p: 2, r: 2}, {<<: [*a, *b], q: 3}, {'<<': 1}]",
    '[{"p":1,"q":1},{"p":2,"r":2},{"p":1,"r":2,"q":3},{"<<":1}]',
  ],
  ["[{!!merge '<<': {a: 1}}, {! '<<': {a: 1}}, {!!str <<: 1}]", '[{"a":1},{"a":1},{"<<":1}]'],
  ["|\r  one\r\r  two\r", '"one\\n\\ntwo\\n"'],
  ["\n  # note\r  seen: true", '{"seen":true}'],
  ["|\n  last line", '"last line\\n"'],
  ["!!omap [a: 1]", '[{"a":1}]'],
  ["\n  a: \"x &&\n  z\"\n  b: 'p\nq'\n  c: 1", '{"a":"x && z","b":"p q","c":1}'],
  [
    '\n  - args: ["-c",\n    "x", {\nk: v\n}\n    ]\n    b: |\n      t\n  - 1',
    '[{"args":["-c","x",{"k":"v"}],"b":"t\\n"},1]',
  ],
  [
    "\n  a: |\n    it's [\n  b: x\n    \"y\n  c:\t[1,\t'p\n# q', # it's\n]",
    '{"a":"it\'s [\\n","b":"x \\"y","c":[1,"p # q"]}',
  ],
  ["\n  a: |\n  b: |\r\r\n    x\r\r\n    y\r\r\n", '{"a":"","b":"x\\ny\\n"}'],
  ['"x\\\n\n  y"', '"x\\ny"'],
  ['"x \\\r\n \r\n\r\n \\ y\\\\\n\n z \\\n w"', '"x \\n\\n y\\\\\\nz w"'],
  ["[&a 1, &b [*a], &a 2, *b, *a]", "[1,[1],2,[1],2]"],
  ["|\r\n  one\r\n  two\r\n", '"one\\ntwo\\n"'],
])("%j is read as kubectl reads it", async (yaml, wanted) => {
  expect(await specOf(yaml)).toBe(wanted);
});

test.each([
  [
    "many documents, some empty",
    `# notes\n---\n${thing("a")}---\n# none\n---\n${thing("b")}...\n`,
    ["f:3 Thing/a", "f:10 Thing/b"],
  ],
  ["a YAML List", `apiVersion: v1\nitems:\n- ${json("a")}\n- ${json("b")}\nkind: List`, ["f:3 Thing/a", "f:4 Thing/b"]],
  ["a JSON List", `{"kind":"List","x":[{}],"items":[\n${json("a")},\n\n${json("b")}]}`, ["f:2 Thing/a", "f:4 Thing/b"]],
  [
    "the API server's own list",
    '{"apiVersion":"v1","kind":"PodList","items":[{"metadata":{"name":"a"}}]}',
    ["f:1 Pod/a"],
  ],
  ["a kind that only ends in List", "apiVersion: x/v1\nkind: AllowList\nmetadata: {name: a}", ["f:1 AllowList/a"]],
  ["JSON objects in a row", `${json("a")}\n${json("b")}`, ["f:1 Thing/a", "f:2 Thing/b"]],
  ["JSON documents between dashes", `${json("a")}\n---\n${json("b")}`, ["f:1 Thing/a", "f:3 Thing/b"]],
  ["YAML in braces", "{apiVersion: v1, kind: Thing, metadata: {name: a}}", ["f:1 Thing/a"]],
  ["a comment that touches the dashes", `${thing("a")}---# Source: b\n${thing("b")}`, ["f:1 Thing/a", "f:6 Thing/b"]],
  [
    "bare carriage returns",
    `# a\r${thing("a").replaceAll("\n", "\r")}\n---\n${thing("b")}`,
    ["f:2 Thing/a", "f:7 Thing/b"],
  ],
  ["YAML after one JSON object", `${json("a")}\n${thing("b")}`, ["f:1 Thing/a", "f:2 Thing/b"]],
  ["items in items", `kind: List\nitems:\n- {kind: Thing, items: [${json("a")}]}`, ["f:3 Thing/a"]],
  ["items that take the type of their holder", `${thing("a")}items:\n- metadata: {name: b}`, ["f:6 Thing/b"]],
  ["an empty List", "apiVersion: v1\nkind: List\nitems: []", []],
])("reads %s", async (_, text, wanted) => {
  expect(summary(await parseDocuments(text, "f"))).toEqual(wanted);
});

const bomb = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`).join("\n");

test.each([
  [`${HEAD}metadata:\n\tname: a`, /^f:4: Tabs/],
  ['{\n"apiVersion": "v1"\n"kind": "Thing"\n}', /^f:3: Missing ,/],
  [`${thing("a")}---\nkind: Thing`, /^f:6: apiVersion: is required/],
  ["- a\n- b", /^f:1: the document must be a Kubernetes object/],
  [`${HEAD}metadata: {labels: {debug: yes}}`, /^f:1: metadata.labels\[debug\]: must be a string; put it in quotes/],
  [`${HEAD}spec: {{ .Values.spec }}`, /^f:3: .*template/],
  [`${HEAD}spec: {{ .Values.name }}-x`, /^f:3: unexpected text at column 25.*template/],
  [`${HEAD}spec: note: this`, /^f:3: .*put it in quotes/],
  [`${HEAD}spec: &a note: this`, /^f:3: .*put it in quotes/],
  [`${HEAD}spec:\n- "a" b: c`, /^f:4: .*put it in quotes/],
  [`${HEAD}spec: 'it's'`, /^f:3: unexpected text at column 11; .*quotes/],
  [`${HEAD}spec:\n  a: 1\n b: 2`, /^f:5: .*same column/],
  [`${HEAD}spec:\n  a: 1\n    b: 2`, /^f:5: a key cannot be indented under/],
  [`${HEAD}a:1\n\nb: 2`, /^f:3: a key needs ": "/],
  [`${HEAD}a: "x\nb: 1`, /^f:3: the " that opens here is not closed/],
  [`${HEAD}a: "x\nb: "y"\nc: "z`, /^f:3: the " that opens here is not closed/],
  [`${HEAD}a: [\nx]\nb: [1\nc: [2]`, /^f:5: the \[ that opens here is not closed/],
  [`${HEAD}a: [\nx]\nb: *c`, /^f:5: no anchor/],
  [`${HEAD}a: x\u001b`, /^f:3: holds a control character/],
  [`${HEAD}a:\n${" ".repeat(9000)}b: [${"\n".repeat(9000)}]`, /^f:4: the continuation lines here need indentation/],
  [`\`\`\`yaml\n${HEAD}`, /^f:1: holds a Markdown fence/],
  ['// note\n{\n  "kind": "Thing"\n}', /^f:1: \/\/ begins no comment/],
  ['{\n  "a": 1,\n  // note\n  "kind": "Thing"\n}', /^f:3: \/\/ begins no comment/],
  [`${HEAD}spec: {a\n  b: 1}`, /^f:3: a key needs ": "/],
  [`${HEAD}spec: *missing`, /^f:3: no anchor comes before this alias/],
  [`${HEAD}spec: &loop [*loop]`, /^f:3: an anchor contains its own alias/],
  [`${thing("a")}---${thing("b")}`, /^f:5: a line that starts with --- separates/],
  [`--- ${json("a")}`, /^f:1: a line that starts with --- separates/],
  [`${HEAD}a: "x\n---# y\n  z"`, /^f:3: the " that opens here is not closed/],
  [`---# note\n${HEAD}`, /^f:1: .*put a space before the #/],
  [`# note\n%YAML 1.1\n---\n${HEAD}`, /^f:2: .*directive/],
  [`${thing("a")}...\n${thing("b")}`, /^f:6: kubectl would not read this document/],
  [`${thing("a")}---\n${thing("b")}`.replaceAll("\n", "\r"), /^f:6: kubectl does not separate .*bare carriage return/],
  [`${thing("a")}--- # note\r${json("b")}\n`, /^f:5: .*bare carriage return/],
  [`${json("a")}${json("b")}\n---\n${thing("c")}`, /^f:2: after two JSON objects/],
  [`${HEAD}spec: 1\n\ufeffspec: 2`, /^f:4: starts with a byte-order mark/],
  [`# note\n ---\n${HEAD}`, /^f:2: a document cannot begin with/],
  [`...\n${HEAD}`, /^f:1: a document cannot begin with/],
  [`${HEAD}items: {a: 1}`, /^f:1: items: must be a list/],
  [`${HEAD}a: &a ${"x".repeat(50_000)}\nb: [${"*a,".repeat(99)}]\n---\n`.repeat(2), /^f:9: its aliases expand/],
  [`${HEAD}spec: .inf`, /^f:3: .inf is not a JSON number/],
  [`${HEAD}a0: &a0 x\n${bomb}`, /^f:\d+: its aliases expand to too much/],
  [`${HEAD}spec: ${"[".repeat(300)}${"]".repeat(300)}`, /^f:3: nested more than 256 levels deep/],
  [`${HEAD}spec: ${"[".repeat(50_000)}${"]".repeat(50_000)}`, /^f:3: nested more than 256 levels deep/],
  [`{"a":\n${"[".repeat(50_000)}`, /^f:2: nested more than 256 levels deep/],
])("names the line and the cause: %#", async (text, message) => {
  await expect(parseDocuments(text, "f")).rejects.toThrow(message);
});

test("a folder is read in order, without what is looped or not meant for a cluster", async () => {
  const folder = folderWith({
    "b.yml": `\ufeff${thing("b").replaceAll("\n", "\r\n")}`,
    "a/deep.JSON": `\ufeff${json("deep")}`,
    "node_modules/x.yaml": thing("x"),
    "README.md": "# {",
    "tsconfig.json": "{ // a comment",
    "kustomization.yaml": "kind: Kustomization",
    "values.yaml": "replicas: 2",
  });
  symlinkSync(folder, join(folder, "a/loop"));
  const notices = [];
  const documents = await readDocuments([folder], { notice: (message) => notices.push(relative(folder, message)) });
  expect(summary(documents).map((line) => line.slice(folder.length))).toEqual([
    "/a/deep.JSON:1 Thing/deep",
    "/b.yml:1 Thing/b",
  ]);
  expect(notices).toEqual([
    "node_modules: skipped; name the folder itself to have it read",
    "values.yaml: skipped, as nothing in it has an apiVersion or a kind",
  ]);
  await expect(readDocuments([join(folder, "values.yaml")])).rejects.toThrow("values.yaml:1: apiVersion: is required");
});

test.each([
  [Buffer.from(`\ufeff${thing("a")}`, "utf16le").subarray(0, -1), "x.yaml: is not UTF-16LE text"],
  [Buffer.from(thing("a"), "utf16le"), "x.yaml:1: holds a NUL; save it as UTF-8 text"],
  [Buffer.from(thing("café"), "latin1"), "x.yaml: is not UTF-8 text"],
])("another encoding is refused by name: %#", async (bytes, message) => {
  await expect(readDocuments([folderWith({ "x.yaml": bytes })])).rejects.toThrow(message);
});

test("a manifest is not passed over for being named like a test or a package manager's file", async () => {
  const folder = folderWith({
    "pnpm-cache.yaml": thing("cache"),
    "pnpm-lock.yaml": "lockfileVersion: 9",
    "policies.test.yaml": "tests: []",
    "web.test.yaml": thing("web"),
  });
  const notices = [];
  const documents = await readDocuments([folder], { notice: (message) => notices.push(message) });
  expect([documents.map(({ object }) => object.metadata.name), notices]).toEqual([["cache", "web"], []]);
});

test("files that were joined may each have a byte-order mark", async () => {
  const documents = await parseDocuments(`${thing("a")}---\n\ufeff${thing("b")}\ufeff---\n${thing("c")}`, "f");
  expect(summary(documents)).toEqual(["f:1 Thing/a", "f:6 Thing/b", "f:11 Thing/c"]);
});

test.each([
  ["\u2028", "U+2028"],
  ["\u0085", "U+0085"],
])("a comment cannot hide a field that kubectl would read: %j", async (lineBreak, name) => {
  await expect(parseDocuments(`${HEAD}# note${lineBreak}hidden: true\n`, "f")).rejects.toThrow(`f:3: holds ${name}`);
});

test.each([
  [`[${json("a")}]`, "x.json:1: the document must be a Kubernetes object"],
  [`// a comment\n${json("a")}`, "x.json:1: the document must be a Kubernetes object"],
  [thing("a").replace(": ", ":\u00a0"), "there is a no-break space"],
])("a garbled manifest in a folder is an error: %#", async (text, message) => {
  await expect(readDocuments([folderWith({ "x.json": text })])).rejects.toThrow(message);
});

async function read(folder) {
  const notices = [];
  const notice = (message) => notices.push(message.replace(`${folder}/`, ""));
  return { names: (await readDocuments([folder], { notice })).map(({ object }) => object.metadata.name), notices };
}

test("UTF-16 with a byte-order mark is read, in either order", async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const folder = folderWith({
    "a.yaml": utf16(thing("é").replaceAll("\n", "\r\n")),
    "b.json": utf16(json("😀")).swap16(),
  });
  expect((await read(folder)).names).toEqual(["é", "😀"]);
});

test("an object with items gives way to them, with a notice", async () => {
  expect(await read(folderWith({ "a.yaml": `${thing("outer")}items: [${json("inner")}]` }))).toEqual({
    names: ["inner"],
    notices: ["a.yaml:1: this Thing has items, so kubectl applies those in its place"],
  });
});

test("no API object is left out for its file's name, and other tools' files are no error", async () => {
  const folder = folderWith({
    ".a.yaml": thing("dot"),
    ".flux/deep/b.json": json("deep"),
    ".git/refs/heads/c.yaml": thing("branch"),
    ".github/workflows/ci.yml": `on: push\njobs:\n  a:\n    run: |\n      ${thing("script").replaceAll("\n", "\n      ")}`,
    ".github/kind.yaml": "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster",
    ".vscode/settings.json": '{\n  // a comment\n  "a": 1\n}',
    "._z.yaml": Buffer.from([0, 5, 0xff]),
    "Chart.yaml": "apiVersion: v2\nname: shop",
    "base/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata: {name: k}",
    "flux/kustomization.yaml":
      "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: flux}",
    "package.json": json("package"),
  });
  symlinkSync("someone@host.1", join(folder, ".#z.yaml"));
  expect(await read(folder)).toEqual({
    names: ["dot", "deep", "flux", "package"],
    notices: [
      "skipped ._z.yaml: is not UTF-8 text; save it with the encoding UTF-8",
      ".github/kind.yaml:1: skipped, as it has no metadata",
    ],
  });
  await expect(read(folderWith({ ".a/b.yaml": `${HEAD}a: [` }))).rejects.toThrow("b.yaml:3: the [ that opens");
});

test("a mounted ConfigMap's files are read once, and only what no link shows is told of", async () => {
  const folder = folderWith({ "..2031_01/a.yaml": thing("a"), "..other/b.yaml": thing("b") });
  symlinkSync("..2031_01", join(folder, "..data"));
  symlinkSync("..data/a.yaml", join(folder, "a.yaml"));
  expect(await read(folder)).toEqual({
    names: ["a"],
    notices: ["..other: skipped; name the folder itself to have it read"],
  });
});

test("hidden code is not offered, and what a link makes visible is found once", async () => {
  const folder = folderWith({ ".lintrc.js": "", ".trees/1/p.ts": "", ".trees/1/p.yaml": "", ".store/q.yaml": "" });
  symlinkSync(".trees/1", join(folder, "current"));
  symlinkSync(".store/q.yaml", join(folder, "q.yaml"));
  const files = await findFiles([folder], () => true);
  expect(files.map(({ path }) => relative(folder, path))).toEqual(["current/p.ts", "current/p.yaml", "q.yaml"]);
});

test.each(["*hunter2", "!hunter2^x y", "!hunter2!x y", "&hunter2 [*hunter2]", "'a'hunter2", "x\n-----hunter2"])(
  "an error does not quote the value %j",
  async (value) => {
    await expect(parseDocuments(`${HEAD}password: ${value}`, "f")).rejects.toThrow(/^f:\d(?!.*hunter)/);
  },
);
