import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { systemClock } from "@pratique/core";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { checkAttestor, ImageVerifier, verifyImage, type VerifyOptions } from "./index.js";
import { FakeRegistry } from "./registry.fixture.js";
import { isLinkLocal } from "./registry/addresses.js";
import { credentialInSecrets } from "./registry/credentials.js";
import { onwardUrl } from "./registry/http.js";
import { parseReference } from "./registry/reference.js";

let registry: FakeRegistry;
let other: FakeRegistry;
let digest: string;
let verifier: ImageVerifier;
let folder: string;
let now: number;

beforeEach(async () => {
  [registry, other] = await Promise.all([FakeRegistry.start(), FakeRegistry.start()]);
  registry.sign((digest = registry.push("1")));
  now = Date.now();
  verifier = new ImageVerifier({ clock: { ...systemClock, now: () => now } });
  vi.stubEnv("DOCKER_CONFIG", (folder = mkdtempSync(join(tmpdir(), "pratique-docker-"))));
});
afterEach(() => {
  registry.stop();
  other.stop();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const base64 = (plain: string) => Buffer.from(plain).toString("base64");
const attestor = () => ({ key: registry.key, insecureIgnoreTlog: true });
const verify = async (suffix = ":1", options: VerifyOptions = {}, by = verifier) =>
  by.verify(`${registry.host}/web${suffix}`, attestor(), options);
const secret = (auths: object) => ({
  metadata: { name: "pull" },
  data: { ".dockerconfigjson": base64(JSON.stringify({ auths })) },
});
const login = { username: "ann", password: "s3cret" };
const BASIC = `Basic ${base64("ann:s3cret")}`;
const VERIFIED = { verified: true };

function requireHeader(wanted: string, challenge: string, then = registry.handler) {
  registry.handler = (request, response, serve) =>
    request.headers.authorization === wanted
      ? then(request, response, serve)
      : response.writeHead(401, { "www-authenticate": challenge }).end();
}

describe("the cache", () => {
  test("answers for a verified digest with no call and no promise, for an hour", async () => {
    await verify();
    registry.requests.length = 0;
    expect(verifier.verify(`${registry.host}/web:1@${digest}`, attestor())).toMatchObject(VERIFIED);
    expect(registry.requests).toHaveLength(0);
    now += 3_600_001;
    await verify(`@${digest}`);
    expect(registry.requests).not.toHaveLength(0);
  });

  test("is of one attestor and one scope", async () => {
    await verify();
    const image = `${registry.host}/web@${digest}`;
    expect(await verifier.verify(image, { ...attestor(), key: other.key })).toMatchObject({ verified: false });
    requireHeader(BASIC, "Basic");
    await expect(verify(`@${digest}`, { scope: "another" })).rejects.toMatchObject({ code: "unauthorized" });
  });

  test("asks again about an image that was unsigned, unless told not to", async () => {
    const late = registry.push("2");
    expect(await verify(":2")).toMatchObject({ verified: false, reason: "it has no signature" });
    registry.sign(late);
    expect(await verify(":2", { reuseFailures: true })).toMatchObject({ verified: false });
    expect(await verify(":2")).toMatchObject(VERIFIED);
  });

  test("gives parallel calls one lookup, across the verifiers of a channel too", async () => {
    const channel = randomUUID();
    const peers = [0, 1, 2].map(() => new ImageVerifier({ channel }));
    const results = await Promise.all([0, 1, 0, 1].map((index) => verify(":1", {}, peers[index])));
    expect([...results, await verify(`@${digest}`, {}, peers[2])]).toMatchObject(Array(5).fill(VERIFIED));
    const urls = registry.requests.map(({ url }) => url);
    expect(urls).toEqual([...new Set(urls)]);
    for (const peer of peers) peer.close();
  });

  test("verifyImage pins the image", async () => {
    const image = `${registry.host}/web:1`;
    expect(await verifyImage(image, attestor())).toEqual({
      ...VERIFIED,
      image: `${image}@${digest}`,
      digest,
      statements: [],
    });
  });
});

describe("credentials", () => {
  test("a pull Secret buys one token, which only the registry sees", async () => {
    other.handler = ({ url, headers }, response, serve) =>
      url?.startsWith("/token")
        ? response.end(headers.authorization === BASIC ? '{"access_token":"t"}' : "{}")
        : serve();
    for (const [path, content] of registry.files) other.files.set(path, content);
    requireHeader(
      "Bearer t",
      `Bearer realm="http://${other.host}/token",service="fake",scope="a:b:pull,push"`,
      ({ url }, response, serve) =>
        url?.includes("/blobs/") ? response.writeHead(307, { location: `http://${other.host}${url}` }).end() : serve(),
    );
    expect(await verify(":1", { pullSecrets: [secret({ [registry.host]: login })] })).toMatchObject(VERIFIED);
    expect(other.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
      ["/token?scope=repository%3Aweb%3Apull&service=fake", BASIC],
      [expect.stringContaining("/blobs/"), undefined],
    ]);
  });

  test.each([400, 403])("are read again when a registry answers expired ones with %i", async (status) => {
    let password = "first";
    registry.handler = ({ headers: { authorization } }, response, serve) => {
      if (authorization === `Basic ${base64(`ann:${password}`)}`) serve();
      else if (authorization) response.writeHead(status).end();
      else response.writeHead(401, { "www-authenticate": "Basic" }).end();
    };
    const pullSecrets = () => [secret({ [registry.host]: { username: "ann", password } })];
    expect(await verify(":1", { pullSecrets })).toMatchObject(VERIFIED);
    password = "second";
    expect(await verify(":1", { pullSecrets })).toMatchObject(VERIFIED);
  });

  test("those of the image's registry do not go to the signatures' repository", async () => {
    requireHeader(BASIC, "Basic");
    other.handler = (_, response) => response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const elsewhere = { ...attestor(), repository: `${other.host}/web` };
    const options = { pullSecrets: [secret({ [registry.host]: login })] };
    await expect(verifier.verify(`${registry.host}/web:1`, elsewhere, options)).rejects.toThrow(
      `${other.host} refused`,
    );
    expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test("a challenge from the target of a redirect gets none", async () => {
    other.handler = (_, response) =>
      response.writeHead(401, { "www-authenticate": `Bearer realm="http://${other.host}/token"` }).end();
    registry.handler = ({ url }, response) => response.writeHead(302, { location: `http://${other.host}${url}` }).end();
    await expect(verify(":1", { pullSecrets: [secret({ [registry.host]: login })] })).rejects.toThrow("refused access");
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("another registry's are not tried", async () => {
    requireHeader(BASIC, "Basic");
    await expect(verify(":1", { pullSecrets: [secret({ [other.host]: login })] })).rejects.toThrow("refused access");
    expect(registry.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test("Docker's config is read, unless that is turned off", async () => {
    writeFileSync(
      join(folder, "config.json"),
      JSON.stringify({ auths: { [registry.host]: { auth: BASIC.slice(6) } } }),
    );
    requireHeader(BASIC, 'Basic realm="fake"');
    await expect(verify(":1", { dockerConfig: false })).rejects.toThrow("refused access");
    expect(await verify()).toMatchObject(VERIFIED);
  });

  test("a credential helper's identity token is exchanged", async () => {
    writeFileSync(join(folder, "config.json"), JSON.stringify({ credsStore: "fake" }));
    const script = `#!/bin/sh\necho "{\\"Username\\":\\"<token>\\",\\"Secret\\":\\"for $(cat)\\"}"`;
    writeFileSync(join(folder, "docker-credential-fake"), script, { mode: 0o755 });
    vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
    other.handler = (request, response) =>
      void text(request).then((form) =>
        response.end(JSON.stringify({ token: new URLSearchParams(form).get("refresh_token") })),
      );
    requireHeader(`Bearer for ${registry.host}`, `Bearer realm="http://${other.host}/token"`);
    expect(await verify()).toMatchObject(VERIFIED);
  });

  test.each([
    ["https://index.docker.io/v1/", "nginx", true],
    ["docker.io", "docker.io/library/nginx", true],
    ["*.example.test", "eu.example.test/web", true],
    ["*.example.test", "a.eu.example.test/web", false],
    ["example.test", "example.test.other.test/web", false],
    ["example.test", "example.test:5000/web", false],
    ["example.test/shop", "example.test/shop/web", true],
    ["example.test/shop", "example.test/shop2/web", false],
  ])("the key %s for %s: %s", (key, image, isUsed) => {
    expect(credentialInSecrets([secret({ [key]: login })], parseReference(image)) !== undefined).toBe(isUsed);
  });

  test.each([
    "http://cdn.example.test/blob",
    "file:///blob",
    ...["localhost", "localhost.", "a.localhost", "0", "[::]", "[::ffff:7f00:1]"].map((host) => `https://${host}/blob`),
  ])("a registry may not point to %s", (location) => {
    expect(() => onwardUrl(location, new URL("https://example.test"), false)).toThrow("example.test pointed to");
  });
});

test.each([
  ["169.254.1.2", true],
  ["0xa9fe0102", true],
  ["[::ffff:169.254.1.2]", true],
  ["[fe80::2]", true],
  ["192.0.2.1", false],
  ["example.test", false],
])("%s is link-local: %s", (host, expected) => {
  expect(isLinkLocal(new URL(`https://${host}`).hostname)).toBe(expected);
});

test("HTTPS_PROXY is asked for a tunnel, except to loopback", async () => {
  const asked: string[] = [];
  const proxy = createServer((socket) =>
    socket.once("data", (head) => {
      asked.push(head.toString().split("\r\n")[0]);
      socket.end("HTTP/1.1 502 Bad Gateway\r\ncontent-length: 0\r\n\r\n");
    }),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  for (const name of Object.keys(process.env)) if (/proxy$/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HTTPS_PROXY", `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  expect(await verify()).toMatchObject(VERIFIED);
  await expect(verifier.verify("example.test/web:1", attestor())).rejects.toThrow("status 502");
  // As for kubectl and cosign, a leading dot means only the subdomains, and the upper-case name wins.
  vi.stubEnv("NO_PROXY", ".other.test");
  vi.stubEnv("https_proxy", `http://${registry.host}`);
  await expect(verifier.verify("other.test/web:1", attestor())).rejects.toThrow("status 502");
  expect(asked).toEqual(["CONNECT example.test:443 HTTP/1.1", "CONNECT other.test:443 HTTP/1.1"]);
});

test("signatures can be in another repository, under tags with a prefix", async () => {
  const image = `${registry.host}/web:1`;
  const tag = `${digest.replace(":", "-")}.sig`;
  const apart = { key: other.key, insecureIgnoreTlog: true, repository: `${other.host}/web` };
  other.sign(digest);
  expect(await verifier.verify(image, apart)).toMatchObject({ verified: true, image: `${image}@${digest}` });
  expect(await verifier.verify(image, { ...apart, key: registry.key })).toMatchObject({ verified: false });
  const prefixed = { ...apart, tagPrefix: "ci-" };
  expect(await verifier.verify(image, prefixed)).toMatchObject({ verified: false });
  other.files.set(`/v2/web/manifests/ci-${tag}`, other.files.get(`/v2/web/manifests/${tag}`));
  expect(await verifier.verify(image, prefixed)).toMatchObject(VERIFIED);
});

describe("a registry", () => {
  test.each([
    { name: "fails", handler: (_, response) => response.writeHead(503).end(), message: "answered with status 503" },
    { name: "hangs", handler: () => undefined, message: "took over 100 ms", timeoutMs: 100 },
    {
      name: "loops",
      handler: ({ url }, response) => response.writeHead(302, { location: url }).end(),
      message: "redirected more",
    },
  ])("that $name is an outage, which is not kept", async ({ handler, message, timeoutMs }) => {
    const healthy = registry.handler;
    registry.handler = handler;
    await expect(verify(`@${digest}`, { timeoutMs })).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining(message),
    });
    registry.handler = healthy;
    expect(await verify(`@${digest}`)).toMatchObject(VERIFIED);
  });

  test.each([
    { name: "a manifest past the limit", part: ".sig", body: " ".repeat(5 * 2 ** 20), reason: "bytes allowed" },
    { name: "a manifest that is not JSON", part: ".sig", body: "<html>", reason: "is not JSON" },
    { name: "other content than was asked for", part: "/blobs/", body: "{}", reason: "has another digest" },
  ])("that sends $name has not verified the image, and is no outage", async ({ part, body, reason }) => {
    registry.handler = ({ url }, response, serve) => (url?.includes(part) ? response.end(body) : serve());
    expect(await verify()).toMatchObject({ verified: false, reason: expect.stringContaining(reason) });
  });

  test("lists referrers in pages, and attestations come oldest first", async () => {
    const scan = (day: number) =>
      registry.bundle(digest, "scan", { day }, { "org.opencontainers.image.created": `2026-01-0${day}` });
    const path = `/v2/web/referrers/${digest}`;
    registry.files.set(path, JSON.stringify({ manifests: [scan(2), registry.bundle(digest, "sbom")] }));
    registry.files.set(`${path}?page=2`, JSON.stringify({ manifests: [scan(1)] }));
    registry.handler = ({ url }, response, serve) => {
      if (url === path) response.setHeader("link", `<${path}?page=2>; rel="next"`);
      serve();
    };
    const { statements } = await verify(":1", { predicateType: "scan" });
    expect(statements.map(({ predicate }) => predicate)).toEqual([{ day: 1 }, { day: 2 }]);
  });

  test("gives the metadata of an index's linux/amd64 image", async () => {
    const manifests = ["arm64", "amd64"].map((architecture) => ({
      digest: registry.push(architecture, { architecture }),
      platform: { os: "linux", architecture },
    }));
    const index = registry.putManifest({ manifests }, "all").digest;
    expect(await verifier.metadata(`${registry.host}/web:all`)).toMatchObject({
      resolvedImage: `${registry.host}/web:all@${index}`,
      identifier: "all",
      config: { architecture: "amd64" },
      imageIndex: { manifests },
    });
  });
});

test.each(["web/../v2", "example.test/web?x", "user@example.test/web", "web@sha256:1", "web:"])(
  "%s is no reference",
  (image) => {
    expect(() => parseReference(image)).toThrow("is not an image reference");
  },
);

test.each([
  [{}, "key: give exactly one of key, identities and certificate"],
  [{ key: "awskms:///alias/ci" }, "key: KMS keys (awskms://) are not supported"],
  [{ key: "cosign.pub" }, "key: is not a public key in PEM"],
  [{ identities: [] }, "identities: list at least one"],
  [{ identities: [{ issuer: "a" }] }, "identities[0].subject: give subject or subjectRegExp"],
  [{ identities: [{ issuer: "a", subjectRegExp: "(" }] }, "identities[0].subjectRegExp: "],
  [{ identities: [{ issuer: "a", subject: "b" }], trustedRoot: "{}" }, "trustedRoot: is not a trusted_root.json"],
])("the attestor %j is refused", (given, message) => {
  expect(() => checkAttestor(given)).toThrow(message);
});
