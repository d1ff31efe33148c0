import fc from "fast-check";
import { expect, test } from "vitest";
import {
  DYN,
  escapeProperty,
  kubernetesEnvironment,
  Optional,
  optionalOf,
  schemaValue,
  unescapeProperty,
} from "../index.js";

const text = (format) => ({ type: "string", format });
const list = (items, type) => ({
  type: "array",
  items,
  "x-kubernetes-list-type": type,
  "x-kubernetes-list-map-keys": ["k"],
});
const schema = {
  type: "object",
  "x-kubernetes-embedded-resource": true,
  properties: {
    ratio: { type: "number" },
    key: text("byte"),
    ttl: text("duration"),
    day: text("date"),
    at: text("date-time"),
    "max-age": text(),
    namespace: text(),
    gone: { ...text(), nullable: true },
    wrong: { type: "integer" },
    port: { "x-kubernetes-int-or-string": true },
    set: list(text(), "set"),
    atomic: list(text()),
    ports: list({ type: "object", properties: { k: text(), v: text() } }, "map"),
    labels: { type: "object", additionalProperties: text() },
  },
};
const json = {
  metadata: { name: "web", uid: "1" },
  ratio: 2,
  key: "YQ==",
  ttl: "1d 2 hours",
  day: "1970-01-02",
  at: "1970-01-01T01:00:00+01:00",
  "max-age": "x",
  namespace: "shop",
  gone: null,
  wrong: "1",
  port: "http",
  set: ["a", "b"],
  atomic: ["a", "b"],
  ports: [
    { k: "a", v: "1" },
    { k: "b", v: "2" },
  ],
  labels: { "a-b": "c" },
  unknown: 1,
};

const environment = kubernetesEnvironment().extend({ variables: { self: DYN, oldSelf: optionalOf(DYN) } });
const run = (source) =>
  environment
    .compile(source)
    .evaluate({ self: schemaValue(json, schema), oldSelf: new Optional(schemaValue(json, schema)) });

test.each([
  "self.ratio / 4.0 == 0.5",
  "self.key == b'a'",
  "self.ttl == duration('26h')",
  "self.day == timestamp(86400) && self.at == timestamp(0)",
  "self.max__dash__age == 'x' && self.__namespace__ == self.namespace",
  "self.labels['a-b'] == 'c' && self.port == 'http'",
  "!has(self.gone) && !has(self.unknown)",
  "self.metadata.name == 'web' && !has(self.metadata.uid)",
  "self.set == ['b', 'a'] && ['b', 'a'] != self.set && self.atomic != ['b', 'a']",
  "self.set + ['c', 'a', 'c'] == ['c', 'b', 'a'] && size(self.atomic + ['a']) == 3",
  "self.ports == [self.ports[1], self.ports[0]]",
  "(self.ports + [{'k': 'a', 'v': '3'}]).map(p, p.v) == ['3', '2']",
  // The API server forgets the schema of an optional that it reads from a variable.
  "!oldSelf.max__dash__age.hasValue() && oldSelf.value()['max-age'] == 'x'",
])("%s", (source) => {
  expect(run(source).value).toBe(true);
});

test("bytes are decoded with the URL alphabet, as on the API server", () => {
  expect(schemaValue("YQ+/", text("byte")).message).toBe(
    "Invalid byte formatted string YQ+/: illegal base64 data at input byte 2",
  );
});

test("what does not fit its schema is an error only when it is read", () => {
  expect(run("self.wrong").error).toBe("invalid data, expected int, got string");
});

test.each([
  ["a.b/c-d__e", "a__dot__b__slash__c__dash__d__underscores__e"],
  ["if", "__if__"],
  ["1a", undefined],
  ["a b", undefined],
  ["", undefined],
])("%j is escaped as %s", (property, field) => expect(escapeProperty(property)).toBe(field));

test("escaping can be undone", () => {
  const property = fc.stringMatching(/^[a-z][a-z./-]{0,8}$/);
  fc.assert(
    fc.property(property, (name) => unescapeProperty(escapeProperty(name)) === name),
    { seed: 1 },
  );
});
