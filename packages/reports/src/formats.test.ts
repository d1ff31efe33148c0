import { parseDocuments } from "@pratique/loader";
import fc from "fast-check";
import { expect, test } from "vitest";
import { secret } from "../../core/src/requests.fixture.js";
import { renderAnnotations } from "./github.js";
import { renderJunit } from "./junit.js";
import { renderManifests } from "./mutated-manifests.js";
import { maskOf } from "./secret-mask.js";
import { toYaml } from "./yaml.js";

const cases = [
  {
    name: 'Pod "<a>"',
    source: "my dir/a,b.yaml:12",
    remarks: [
      { level: "error", rule: "caps/no:way", message: "100% ]]> &\u001b[2J\n::error::[x](y)" },
      { level: "note", rule: "audit", message: "seen" },
    ],
  },
  { name: "Pod b", source: "<stdin>:1", remarks: [{ level: "warning", rule: "w", message: "hm" }] },
];

test("JUnit has a case for each input, and users' text stays text", () => {
  const message = "caps/no:way: 100% ]]&#62; &#38;\\u001b[2J\n&#58;:error::[x](y)";
  expect(renderJunit("check", cases).split("\n    <testcase")).toEqual([
    expect.stringContaining('<testsuite name="pratique check" tests="2" failures="1" errors="0">'),
    ' name="Pod &#34;&#60;a&#62;&#34;" classname="my dir/a,b.yaml" file="my dir/a,b.yaml" line="12">' +
      `<failure message="${message.replace("\n", "&#10;")}">${message}</failure><system-out>audit: seen</system-out></testcase>`,
    ' name="Pod b" classname="pratique check"><system-out>w: hm</system-out></testcase>\n  </testsuite>\n</testsuites>\n',
  ]);
});

test("a GitHub annotation is one line, whatever the message holds", () => {
  expect(renderAnnotations(cases).split("\n")).toEqual([
    '::error file=my dir/a%2Cb.yaml,line=12,title=caps/no%3Away::Pod "<a>": 100%25 ]]> &\\u001b[2J%0A::error::[x](y)',
    '::notice file=my dir/a%2Cb.yaml,line=12,title=audit::Pod "<a>": seen',
    "::warning title=w::Pod b: hm",
    "",
  ]);
});

test("a Secret's values are masked however a text quotes them", () => {
  const mask = maskOf([
    secret({ a: btoa('hun"ter2\nline two'), b: btoa("x") }),
    { kind: "ConfigMap", data: { c: "plain" } },
  ]);
  expect(mask(`${btoa('hun"ter2\nline two')} ${JSON.stringify('hun"ter2\nline two')} line two, x in plain text`)).toBe(
    '(masked) "(masked)" (masked), (masked) in plain text',
  );
});

test("the YAML that is written reads back as the same object", async () => {
  const tricky = fc.constantFrom(
    "yes",
    "N",
    "0644",
    "1e3",
    "1_000",
    ".5",
    "~",
    "<<",
    "",
    " a",
    "a: b",
    "a\n",
    "\n a\n\n",
    "\u001b",
    "\u0085",
    "1:30",
    "::error::a",
    "a\n  ::error::b\n",
    "a \\###[error]b",
  );
  const text = fc.oneof(tricky, fc.string({ unit: "binary" }));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, text)), async (entries) => {
      const object = { apiVersion: "v1", kind: "Thing", id: 2n ** 60n + 1n, data: Object.fromEntries(entries) };
      const yaml = toYaml(object);
      expect(yaml).not.toMatch(/[^\P{Cc}\n\t]|^\s*::\D|##\[/mu);
      expect((await parseDocuments(yaml, "f"))[0].object).toEqual(object);
    }),
    { seed: 8, numRuns: 200 },
  );
});

test("a printed manifest has the mutation and none of the defaults", () => {
  const checked = (written, before, object, allowed = true) => ({
    document: { object: written },
    outcome: { allowed, request: { object: before }, object },
  });
  const web = { name: "web", imagePullPolicy: "Always" };
  const printed = renderManifests([
    checked(
      { kind: "Pod", spec: { gone: 1, containers: [{ name: "web" }] } },
      { kind: "Pod", spec: { gone: 1, containers: [web], dnsPolicy: "ClusterFirst" } },
      { kind: "Pod", spec: { containers: [{ name: "proxy" }, { ...web, tty: true }], dnsPolicy: "ClusterFirst" } },
    ),
    checked({ kind: "Denied" }, {}, {}, false),
    checked(
      { kind: "Secret", stringData: { a: "old" } },
      { kind: "Secret", data: { a: "b2xk" } },
      { kind: "Secret", data: { a: "bmV3" } },
    ),
  ]);
  expect(printed).toBe(`---
kind: Pod
spec:
  containers:
    - name: proxy
    - name: web
      tty: true
---
kind: Secret
data:
  a: bmV3
`);
});

test("values that overlap or are cut short are masked whole", () => {
  const long = "0123456789abcdefghijklmnopqrstuvwxyz-0123456789";
  const mask = maskOf([secret({ a: btoa("abcd"), b: btoa("cdefgh"), long: btoa(long) })]);
  expect(mask(`<abcdefgh> <${long}> <${long.slice(0, 32)}…>`)).toBe("<(masked)> <(masked)> <(masked)…>");
});

test("the manifest that kubectl recorded on a Secret is masked, with the earlier values in it", () => {
  const applied = '{"apiVersion":"v1","kind":"Secret","stringData":{"password":"older\\u0026secret"}}';
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": `${applied}\n` };
  expect(maskOf([{ kind: "Secret", metadata: { annotations } }])(`- ${applied}`)).toBe("- (masked)");
});

test("each of thousands of values is masked", () => {
  const values = Array.from({ length: 5000 }, (_, i) => `value-${i}`);
  const mask = maskOf([secret(Object.fromEntries(values.map((value, i) => [i, btoa(value)])))]);
  expect(new Set(values.map((value) => mask(`key: ${value};`)))).toEqual(new Set(["key: (masked);"]));
});
