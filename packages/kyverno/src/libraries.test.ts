import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { lint as lintNative, validating } from "../../cel-policy/src/policies.fixture.js";
import { CERTIFICATE, REQUEST } from "./libraries/certificates.fixture.js";
import { valueOf } from "./policies.fixture.js";

const DIGEST = `sha256:${"a".repeat(64)}`;
const parts = (image) => `[${image}].map(i, [i.registry(), i.repository(), i.tag(), i.digest(), i.identifier()])[0]`;
const failing = (text) => ({ error: expect.stringContaining(text) });

test.each([
  [parts("image('nginx')"), ["index.docker.io", "library/nginx", "latest", "", "latest"]],
  [parts("image('docker.io/shop/web:1')"), ["index.docker.io", "shop/web", "1", "", "1"]],
  [parts(`parseImageReference('host:5000/web:1@${DIGEST}')`), ["host:5000", "web", "", DIGEST, DIGEST]],
  [
    "[isImage('web'), isImage('Web'), isImage('web@sha256:a'), image('web').containsDigest()]",
    [true, false, false, false],
  ],
  ["[image('web') == image('web'), image('web') == image('web:latest')]", [true, false]],
  ["math.round(123456.0, -5) == 1.0 / 1e-5", true],
  ["image('web:').tag()", failing("could not parse reference")],
  ["[parseServiceAccount('system:serviceaccount:a:b').Name, user.parseServiceAccount('ann').Namespace]", ["b", ""]],
  ["[md5('a'), hash.sha1('a'), hash.sha256('a')].map(h, h.substring(0, 8))", ["0cc175b9", "86f7e437", "ca978112"]],
  ["type(json.unmarshal('{\"a\": [1]}').a[0]) == double", true],
  ["json.unmarshal('{')", failing("json.unmarshal")],
  ["json.marshal({'b': '<', 'a': 'x'})", '{"a":"x","b":"\\u003c"}'],
  ["yaml.parse('a: yes\\nb: [010, 2024-01-01]')", { a: true, b: [8, "2024-01-01"] }],
  ["[math.round(2.5, 0), math.round(-0.125, 2), math.round(1250.0, -2), math.round(-0.5)]", [3, -0.13, 1300, -1]],
  [
    "[random().matches('^[0-9a-z]{8}$'), random.random('(a|bc)[^a-y]{2}\\\\d+').matches('^(a|bc)[ -`z-~]{2}[0-9]+$')]",
    [true, true],
  ],
  ["random('[a-z]{20}') == random('[a-z]{20}')", false],
  ["time.truncate(timestamp('2026-03-05T23:30:00Z'), duration('168h'))", "2026-03-02T00:00:00Z"],
  ["time.toCron(timestamp('2026-03-01T23:30:00+02:00'))", "30 23 1 3 0"],
  ["time.now() > timestamp('2025-01-01T00:00:00Z')", true],
  ["transform.listObjToMap([{'k': 'a'}, {'k': 'b'}], [{'v': 1}, {'w': 2}], 'k', 'v')", { a: 1, b: null }],
  ["listObjToMap([{'k': 'a'}], [], 'k', 'v')", failing("equal length")],
  ["gzip.decompress(gzip.compress('höi'))", "höi"],
  ["gzip.decompress(b'plain')", failing("gzip.decompress")],
  ["cel.bind(x, string(base64.decode('YQ')), x + base64.encode(b'a'))", "aYQ=="],
  ["base64.decode('Y*==')", failing("illegal base64")],
  [
    "[regex.replace('a1 b2 c3', r'(\\w)(\\d)', r'\\2$1\\\\', 2), regex.extract('a=1', '=(.)').value()]",
    ["1$1\\ 2$1\\ c3", "1"],
  ],
  ["regex.extractAll('a1b22', '[0-9]+')", ["1", "22"]],
  ["regex.replace('a', 'a', r'\\1')", failing("invalid replacement")],
  ["['a'.orValue('b'), dyn(optional.none().orValue(1))]", ["a", 1]],
  ["exceptions.allowedImages + exceptions.allowedValues", []],
])("%s", async (expression, want) => expect(await valueOf(expression)).toEqual(want));

test("x509.decode gives Go's fields", async () => {
  const data = { certificate: CERTIFICATE, request: REQUEST };
  expect(await valueOf("x509.decode(object.data.certificate)", { data })).toMatchObject({
    Issuer: { CommonName: "web.example", OrganizationalUnit: ["a", "b"], Locality: null },
    SerialNumber: 4711,
    NotAfter: expect.stringMatching(/^20\d\d-.*:\d\dZ$/),
    DNSNames: ["web.example"],
    IPAddresses: ["10.0.0.1", "2001:db8::1"],
    IsCA: true,
    KeyUsage: 37,
    ExtKeyUsage: [1, 2],
    PermittedIPRanges: [{ IP: "10.0.0.0", Mask: "/wAAAA==" }],
    PublicKey: { N: expect.stringMatching(/^\d{308,309}$/), E: 65537 },
  });
  expect(await valueOf("x509.decode(object.data.request)", { data })).toMatchObject({
    Subject: { CommonName: "x" },
    DNSNames: ["x.y"],
  });
  expect(await valueOf("x509.decode('none')")).toEqual(failing("failed to decode PEM block"));
});

test("decompression is bounded, in one call and in a loop", async () => {
  const data = {
    large: gzipSync(Buffer.alloc(9 << 20)).toString("base64"),
    fits: gzipSync(Buffer.alloc(7 << 20)).toString("base64"),
  };
  const size = (key) => `(gzip.decompress(base64.decode(object.data.${key})) != '')`;
  expect(await valueOf(size("fits"), { data })).toBe(true);
  expect(await valueOf(size("large"), { data })).toEqual(failing("larger than 8 MiB"));
  expect(await valueOf(`lists.range(50).all(i, ${size("fits")})`, { data })).toEqual(failing("work limit exceeded"));
});

test.each([
  "yaml.parse(object.data.a) != 1",
  "sha256(object.data.a) != ''",
  "regex.replace(object.data.a, 'a', object.data.a) != ''",
])("the work of %s is bounded", async (expression) => {
  const data = { a: "a".repeat(500_000) };
  expect(await valueOf(`lists.range(1000).all(i, ${expression})`, { data })).toEqual(failing("limit exceeded"));
});

test.each([
  "sha256('a') != ''",
  "has(resource.Get('v1', 'pods', 'a', 'b').spec)",
  "cel.bind(a, true, a)",
  "math.abs(1) == 1",
  "isImage('a')",
])("Kubernetes' own policies have no %s", async (expression) => {
  await valueOf(expression);
  expect(lintNative(validating("v", { validations: [expression] })[0])).toMatchObject([{ severity: "error" }]);
});
