import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "./folder.fixture.js";
import { parseDocuments, readDocuments } from "./index.js";

const map = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const CHART = "apiVersion: v2\nname: shop\nversion: 1.0.0";

async function read(files, path = "") {
  const folder = folderWith(files);
  const notices = [];
  const notice = (message) => notices.push(message.replaceAll(folder, "."));
  const documents = await readDocuments([join(folder, path)], { notice });
  return { names: documents.map(({ object }) => object.metadata.name), notices };
}

describe("a Helm chart", () => {
  const files = {
    "my shop/Chart.yaml": CHART,
    "my shop/values.yaml": "kind: DaemonSet\nhost: '{{ .Release.Name }}'",
    "my shop/ci/small.yaml": "kind: Deployment",
    "my shop/templates/a.yaml": map("{{ .Release.Name }}"),
    "my shop/templates/deep/plain.yaml": map("plain"),
    "my shop/files/rule.yaml": "a: {{ .Values.a }}",
    "my shop/crds/b.yaml": `${map("crd")}# {{ is text here`,
    "my shop/charts/db/Chart.yaml": CHART,
    "my shop/charts/db/templates/a.yaml": "{{- if .Values.on }}",
    "templates/own.yaml": map("own"),
  };
  const notice = `./my shop: skipped the templates of this Helm chart; to check what it renders, run: helm template './my shop' | pratique check -`;

  test("gives its plain objects, and one notice for all its templates", async () => {
    expect(await read(files)).toEqual({ names: ["crd", "own"], notices: [notice] });
  });

  test("is known when only its templates are named", async () => {
    expect(await read(files, "my shop/templates")).toEqual({ names: [], notices: [notice] });
  });

  test("has a template read if the user names the file", async () => {
    expect((await read(files, "my shop/templates/deep/plain.yaml")).names).toEqual(["plain"]);
  });
});

test.each([
  ["<stdin>", ["shop/templates/a.yaml:1", "<stdin>:12", "shop/templates/c.yaml:1"]],
  ["out.yaml", ["out.yaml:4 (shop/templates/a.yaml)", "out.yaml:12", "out.yaml:17 (shop/templates/c.yaml)"]],
])("Helm's output in %s names each template", async (name, sources) => {
  const text = [
    `---\n# Source: shop/templates/a.yaml\n# More\n${map("a")}# Source: not-a-header`,
    "---\n# Source: shop/templates/empty.yaml",
    `---\n${map("b")}---# Source: shop/templates/c.yaml\r\n${map("c")}`,
  ].join("\n");
  expect((await parseDocuments(text, name)).map(({ source }) => source)).toEqual(sources);
});

describe("a kustomization", () => {
  test("has its resources read, and not what it merges into them", async () => {
    const { names, notices } = await read({
      "base/kustomization.yaml": "resources: [a.yaml, local.yaml]",
      "base/a.yaml": map("a"),
      "base/local.yaml": `${map("local")}  annotations: { config.kubernetes.io/local-config: "true" }`,
      "prod/Kustomization": [
        "resources: [../base, own.yaml]",
        "patches: [{ path: ../shared/p.yaml }, { patch: inline }]",
        "patchesStrategicMerge: [old.yaml]",
        "# - off.yaml",
        "transformers: [prefix.yaml]",
        "configMapGenerator: [{ name: c, files: [key=data.yaml] }]",
      ].join("\n"),
      ...Object.fromEntries(["own", "old", "off", "prefix", "stray"].map((name) => [`prod/${name}.yaml`, map(name)])),
      "prod/data.yaml": "kind: [",
      "shared/p.yaml": map("p"),
    });
    expect(names).toEqual(["a", "own", "stray"]);
    expect(notices).toEqual([
      "./prod: skipped data.yaml, off.yaml, old.yaml, prefix.yaml, ../shared/p.yaml, which Kustomize only uses to build other objects; to check what it renders, run: kubectl kustomize ./prod | pratique check -",
    ]);
  });

  test("has an incomplete base completed by its first overlay", async () => {
    const folder = folderWith({
      "base/kustomization.yaml": "resources: [all.yaml]",
      "base/all.yaml": `${map("other")}---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec: { template: { spec: { hostPID: true, containers: [{ name: debug }, { name: web, image: web, tty: true }] } } }`,
      "dev/kustomization.yaml": `
resources: [../base]
namespace: dev
images: [{ name: web, newTag: "2" }]
patches:
  - path: web.yaml
  - { target: { kind: Deployment, name: "w.*" }, patch: "[{ op: add, path: /spec/replicas, value: 3 }]" }
  - { target: { labelSelector: tier=db }, patch: "[{ op: add, path: /spec/paused, value: true }]" }
  - { target: { kind: ConfigMap }, patch: "[{ op: add, path: /no/such/parent, value: 1 }]" }`,
      "dev/web.yaml": `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec: { template: { spec: { hostPID: null, containers: [{ name: web, stdin: true }, { name: debug, $patch: delete }] } } }`,
      "prod/kustomization.yaml": "resources: [../base]\nnamespace: prod",
    });
    const containers = [{ name: "web", image: "web:2", tty: true, stdin: true }];
    expect((await readDocuments([folder])).map(({ object: { metadata, spec } }) => [metadata, spec])).toEqual([
      [{ name: "other", namespace: "dev" }, undefined],
      [
        { name: "web", namespace: "dev" },
        { replicas: 3, template: { spec: { containers } } },
      ],
    ]);
  });

  test("that only builds on another draws a notice too", async () => {
    const { notices } = await read({ "kustomization.yaml": "resources: [../base]\nnamespace: prod" });
    expect(notices).toEqual([expect.stringContaining("is not rendered; to check what it renders")]);
  });
});

test.each([
  ["YAML", `${map("a")}  name: b\nspec:\n  list:\n  - {}\n  - { x: 1, x: 2, x: 3 }`],
  [
    "JSON",
    '{"apiVersion":"v1","kind":"A","metadata":{"name":"a:,","n\\u0061me":"b"},"spec":{"list":[{"x":1},{"x":1,"x":2}]}}',
  ],
  [
    "a List",
    "apiVersion: v1\nkind: List\nitems:\n- { apiVersion: v1, kind: A, metadata: { name: a, name: b }, spec: { list: [1, { x: 1, x: 2 }] } }",
  ],
])("the fields that %s repeats are listed, and the last value wins", async (_, text) => {
  expect(await parseDocuments(text, "a")).toMatchObject([
    { object: { metadata: { name: "b" } }, duplicateFields: ["metadata.name", "spec.list[1].x"] },
  ]);
});

test("a key that overrides a merged one is not repeated", async () => {
  const [document] = await parseDocuments(`${map("a")}base: &base { x: 1 }\ndata: { <<: *base, x: 2 }`, "a");
  expect(document.duplicateFields).toBeUndefined();
});
