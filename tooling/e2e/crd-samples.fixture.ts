const UUID = "123e4567-e89b-42d3-a456-426614174000";

/** Texts on both sides of each format's edges. */
export const FORMAT_SAMPLES = {
  bsonobjectid: ["507f1f77bcf86cd799439011", "507f1f77bcf86cd79943901", "g07f1f77bcf86cd799439011"],
  byte: ["", "aGk=", "aGk", "a===", "-_-_", "+/+/", "aG\nk="],
  cidr: ["10.0.0.0/8", "010.0.0.1/08", "10.0.0.0/33", "::/0", "::ffff:1.2.3.4/120", "10.0.0.0", "fe80::1%eth0/64"],
  creditcard: ["4111 1111 1111 1111", "4111111111111112", "378282246310005", "0000000000000000"],
  date: ["2024-02-29", "2025-02-29", "2025-1-1", "2025-01-01T00:00:00Z", "0000-01-01"],
  "date-time": [
    "2025-01-01T00:00:00Z",
    "2025-01-01t00:00:00.5+25:00",
    "2025-01-01T00:00:00",
    "2025-01-01T24:00:00Z",
    "",
  ],
  duration: ["1h30m", "0", "1", "3 days", "-1.5s", "P1D", "1 fortnight", ""],
  email: [
    ...[
      "a@b",
      "a.b+c@example.com",
      "Ada L. <a@b.c>",
      '"a b"@c',
      "a@b (Ada)",
      "a",
      "a@",
      "@b",
      "a..b@c",
      "a b@c",
      "é@é",
    ],
    ...["<a@b>", "a@b, c@d", " a@b ", "a@[10.0.0.1]", "a.@b", "a@b.", '""@b'],
  ],
  hexcolor: ["#fff", "A0B1C2", "#ffff"],
  hostname: [
    "a",
    "a-b",
    "ab-c",
    "a-",
    "example.com",
    "a.b",
    "-a.com",
    "a_b.com",
    "é.example",
    "1.2.3.4",
    "example.com.",
    "",
  ],
  ipv4: ["1.2.3.4", "01.002.3.4", "1.2.3", "256.0.0.0", "::ffff:1.2.3.4", "::1", "1.2.3.4 ", "1.2.3.0a"],
  ipv6: ["::1", "::ffff:1.2.3.4", "1.2.3.4", "fe80::1%eth0", "00001::", "1::2::3"],
  isbn: ["0321751043", "978-0321751041", "0321751044", "080442957X"],
  isbn10: ["0 321 75104 3", "9780321751041"],
  isbn13: ["9780321751041", "9780321751042"],
  mac: [
    "00:00:5e:00:53:01",
    "00-00-5E-00-53-01",
    "0000.5e00.5301",
    "00:00-5e:00:53:01",
    "00:00:5e:00:53:01:02",
    "00005e005301",
  ],
  password: [""],
  rgbcolor: ["rgb(0, 128,255)", "rgb(0,0,256)", "rgb(00,0,0)"],
  ssn: ["123-45-6789", "123456789", "123 45-6789"],
  uri: ["https://example.com/a?b#c", "/path", "path", "mailto:a@b", "http://a b", "", "*", "http://[::1]:80"],
  uuid: [UUID, UUID.replaceAll("-", "").toUpperCase(), UUID.slice(1)],
  uuid3: [UUID, UUID.replace("-4", "-3")],
  uuid4: [UUID, UUID.replace("-a", "-c")],
  uuid5: [UUID, UUID.replace("-4", "-5")],
  "k8s-short-name": ["Not A Name"],
};

const owner = { apiVersion: "v1", kind: "Pod", name: "a", uid: "1" };

export const METADATA_SAMPLES = [
  { name: "Upper/Case" },
  { name: "", generateName: "s-" },
  { name: "other" },
  { labels: { ok: "", empty: null }, annotations: {}, stray: 1, creationTimestamp: null },
  { labels: { "a b": "c d", "/a": "x".repeat(64) }, annotations: { "A.com/b": "", "a/b/c": "" } },
  { annotations: { big: "x".repeat(256 * 1024) } },
  { finalizers: ["plain", "example.com", "example.com/path", "kubernetes"] },
  { finalizers: ["orphan", "foregroundDeletion", "a b"] },
  { ownerReferences: [{ ...owner, apiVersion: "", name: "" }] },
];

const webhook = (clientConfig, conversionReviewVersions = ["v1"]) => ({
  conversion: { strategy: "Webhook", webhook: { clientConfig, conversionReviewVersions } },
});
const inSpec = (fields) => (spec) => Object.assign(spec, fields);
const inVersion = (fields) => (_, version) => Object.assign(version, fields);
const atRoot = (fields) => (_, version) => Object.assign(version.schema.openAPIV3Schema, fields);
const selectable = (...paths) => ({ selectableFields: paths.map((jsonPath) => ({ jsonPath })) });
const secondVersion = (fields, edit) => (spec, version) => {
  edit?.(spec, version);
  spec.versions.push({ ...structuredClone(version), name: "v2", storage: false, ...fields });
};
const inGroup = (group, approval) => (spec, _, metadata) => {
  spec.group = group;
  Object.assign(metadata, { name: `things.${group}`, annotations: { "api-approved.kubernetes.io": approval } });
};
const text = { type: "string" };
const name = { ...text, maxLength: 9, "x-kubernetes-validations": [{ rule: "self.contains(self)" }] };
const rootRule = { "x-kubernetes-validations": [{ rule: "self.metadata.name.contains(self.metadata.name)" }] };
const everything = {
  apiVersion: text,
  kind: text,
  metadata: { type: "object", properties: { name, generateName: text } },
};
const reading = (field) => ({
  properties: { namespace: { ...text, maxLength: 9 } },
  "x-kubernetes-validations": [{ rule: `self.${field}.contains('a')` }],
});

/** Each changes a sound CRD, given its `spec`, its version and its `metadata`. */
export const DEFINITION_EDITS = {
  "no names": inSpec({ names: {}, group: "", scope: "" }),
  "bad names": inSpec({
    scope: "Global",
    names: { plural: "Things", kind: "A_b", listKind: "A_b", shortNames: ["1"], categories: ["ok", ""] },
  }),
  "a group without a dot": inGroup("example"),
  "a protected group": inGroup("a.k8s.io"),
  "a bad approval": inGroup("kubernetes.io", "yes"),
  "an approval": inGroup("a.k8s.io", "https://example.com/1"),
  "no approval, openly": inGroup("a.k8s.io", "unapproved, for now"),
  "no versions": inSpec({ versions: [] }),
  "a bad version": inVersion({ name: "V1", storage: false, schema: {} }),
  "twin versions": secondVersion({ name: "v1" }),
  "two storage versions": secondVersion({ storage: true }),
  "a version without a schema": secondVersion({ schema: null }),
  "one faulty schema of two": secondVersion({ schema: { openAPIV3Schema: { type: "string" } } }),
  "schemas that differ only in an empty keyword": (spec, version) => {
    secondVersion({}, atRoot({ nullable: true }))(spec, version);
    atRoot({ required: [], description: "" })(spec, version);
  },
  "a warning but no deprecation": inVersion({ deprecationWarning: "old" }),
  "a bad warning": inVersion({ deprecated: true, deprecationWarning: `é\n${"a".repeat(256)}` }),
  "a bad scale": inVersion({ subresources: { scale: { specReplicasPath: "spec.a", labelSelectorPath: ".a" } } }),
  "a bad scale in one version": secondVersion({
    subresources: { scale: { specReplicasPath: ".a", statusReplicasPath: ".status.a" } },
  }),
  "bad columns": inVersion({
    additionalPrinterColumns: [{}, { name: "a", type: "text", format: "big", jsonPath: "a" }],
  }),
  "selectable fields": inVersion(selectable(".spec.size", ".spec.tags.a")),
  "bad selectable fields": inVersion(
    selectable("", ".spec", ".spec.size", ".spec.size", ".spec['size']", ".nope", "spec"),
  ),
  "nine selectable fields": inVersion(selectable(...[..."abcdefghi"].map((key) => `.spec.tags.${key}`))),
  "selectable fields in one version": secondVersion(selectable(".spec.size")),
  "shared selectable fields, but two schemas": (spec, version) => {
    secondVersion({}, inVersion(selectable(".spec.size")))(spec, version);
    atRoot({ description: "the first" })(spec, version);
  },
  preserveUnknownFields: inSpec({ preserveUnknownFields: true, ...webhook({ url: "https://example.com" }) }),
  "an unknown conversion": inSpec({
    conversion: { strategy: "Magic", webhook: { clientConfig: {}, conversionReviewVersions: ["v1"] } },
  }),
  "an empty conversion webhook": inSpec({ conversion: { strategy: "Webhook" } }),
  "a bad conversion URL": inSpec(webhook({ url: "http://a:b@example.com/?a#b" }, ["v2", "v2", "V3"])),
  "a bad conversion service": inSpec(webhook({ service: { name: "a", port: 0, path: "a//B" } })),
  "a sound conversion service": inSpec(webhook({ service: { name: "a", namespace: "b", path: "/convert/" } })),
  "an unknown map type": atRoot({ "x-kubernetes-map-type": "fine" }),
  $schema: atRoot({ $schema: "http://json-schema.org/schema#" }),
  "a junctor over an undeclared field": atRoot({
    anyOf: [{ properties: { spec: { properties: { a: {} }, items: {} } } }],
  }),
  "described metadata": atRoot({ properties: { metadata: { type: "object", description: "a" } } }),
  "a default name": atRoot({
    properties: { metadata: { type: "object", properties: { name: { ...text, default: "a" } } } },
  }),
  "a bounded name, declared alone": atRoot({ properties: { metadata: { type: "object", properties: { name } } } }),
  "a bounded name under a rule": atRoot({ properties: { metadata: everything.metadata }, ...rootRule }),
  "a bounded name, declared with the rest": atRoot({ properties: everything, ...rootRule }),
  "a reserved word as it is": atRoot(reading("namespace")),
  "a reserved word escaped": atRoot(reading("__namespace__")),
};
