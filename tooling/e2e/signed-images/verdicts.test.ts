import { createServer } from "node:http";
import { type Attestor, ImageVerifier } from "@pratique/image-signatures";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Cosign, type Format, FORMATS, hasCosign } from "./cosign.fixture.js";
import { INDEX, listen, TestRegistry } from "./registry.fixture.js";
import { ISSUER, newKey, pemOf, type Signing, SUBJECT, TestSigstore, tufRepository } from "./sigstore.fixture.js";

describe.skipIf(!hasCosign())("the verdict is that of cosign", () => {
  let registry: TestRegistry;
  let cosign: Cosign;
  let sigstore: TestSigstore;
  let stranger: TestSigstore;
  const keys = { ours: "", theirs: "" };
  let count = 0;

  beforeAll(async () => {
    cosign = new Cosign();
    [registry, sigstore, stranger, keys.ours, keys.theirs] = await Promise.all([
      TestRegistry.start(),
      TestSigstore.create(),
      TestSigstore.create(),
      cosign.generateKey("ours"),
      cosign.generateKey("theirs"),
    ]);
  });
  afterAll(async () => {
    await registry.stop();
    cosign.stop();
    expect(cosign.refused).toEqual([]);
  });

  const verify = (image: string, attestor: Attestor, predicateType?: string) =>
    new ImageVerifier().verify(image, attestor, { predicateType, dockerConfig: false, timeoutMs: 30_000 });

  /** Expects both to give this verdict. `reason` is ours for a refusal. */
  async function expectVerdict(image: string, attestor: Attestor, flags: string[], reason?: string, type?: string) {
    const [ours, theirs] = await Promise.all([
      verify(image, attestor, type),
      type
        ? cosign.accepts("verify-attestation", image, ...flags, "--type", type)
        : cosign.accepts("verify", image, ...flags),
    ]);
    expect({ cosign: theirs, verified: ours.verified, reason: ours.reason }).toEqual({
      cosign: !reason,
      verified: !reason,
      reason: reason && expect.stringContaining(reason),
    });
    return ours;
  }

  describe.each(FORMATS)("by key, in the %s format", (format: Format) => {
    const name = `key-${format}`;
    const image = (tag: string) => `${registry.host}/${name}:${tag}`;
    const byKey = (tag: string, key: keyof typeof keys, reason?: string, type?: string) => {
      const flags = ["--key", `${key}.pub`, "--insecure-ignore-tlog=true"];
      return expectVerdict(image(tag), { key: keys[key], insecureIgnoreTlog: true }, flags, reason, type);
    };
    let signed: string;

    beforeAll(async () => {
      signed = await registry.push(`${name}:signed`);
      await registry.push(`${name}:attested`);
      await Promise.all([
        cosign.sign(image("signed"), "ours", format, "--annotations", "stage=prod"),
        cosign.attest(image("attested"), "ours", format, "cyclonedx", { bomFormat: "CycloneDX" }),
      ]);
    });

    test("signed", async () => {
      expect(await byKey("signed", "ours")).toMatchObject({ digest: signed, image: `${image("signed")}@${signed}` });
    });

    test("unsigned", async () => {
      await registry.push(`${name}:unsigned`);
      await byKey("unsigned", "ours", "it has no signature");
    });

    test("another key", () => byKey("signed", "theirs", "made with another key"));

    test("not in the registry", () => byKey("absent", "ours", "is not in the registry"));

    test("a moved tag", async () => {
      const verifier = new ImageVerifier();
      const attestor = { key: keys.ours, insecureIgnoreTlog: true };
      await registry.put(`${name}:moved`, await registry.get(`${name}:signed`));
      expect(await verifier.verify(image("moved"), attestor)).toMatchObject({ verified: true });
      await registry.push(`${name}:moved`);
      expect(await verifier.verify(image("moved"), attestor)).toMatchObject({ verified: false });
      await byKey("moved", "ours", "it has no signature");
    });

    test("a signature copied from another image", async () => {
      const tagOf = (digest: string) => `${name}:${digest.replace(":", "-")}${format === "tag" ? ".sig" : ""}`;
      await registry.put(tagOf(await registry.push(`${name}:copy`)), await registry.get(tagOf(signed)));
      await byKey("copy", "ours", "the signature is for another image");
    });

    test("an index whose image alone is signed, and then itself", async () => {
      const manifests = [
        { ...(await registry.describe(`${name}:signed`)), platform: { os: "linux", architecture: "amd64" } },
      ];
      const digest = await registry.put(`${name}:index`, { schemaVersion: 2, mediaType: INDEX, manifests });
      await byKey("index", "ours", "it has no signature");
      await cosign.sign(image("index"), "ours", format);
      expect(await byKey("index", "ours")).toMatchObject({ digest });
    });

    test.each([
      { stage: "prod", reason: undefined },
      { stage: "test", reason: "lacks the annotation stage=test" },
    ])("the annotation stage=$stage", async ({ stage, reason }) => {
      const attestor = { key: keys.ours, insecureIgnoreTlog: true, annotations: { stage } };
      const flags = ["--key", "ours.pub", "--insecure-ignore-tlog=true", "--annotations", `stage=${stage}`];
      await expectVerdict(image("signed"), attestor, flags, reason);
    });

    test("attestations", async () => {
      const [{ statements }] = await Promise.all([
        byKey("attested", "ours", undefined, "cyclonedx"),
        byKey("attested", "theirs", "made with another key", "cyclonedx"),
        byKey("attested", "ours", "not of type spdxjson", "spdxjson"),
        byKey("attested", "ours", format === "tag" ? "it has no signature" : undefined),
      ]);
      expect(statements).toMatchObject([
        { predicateType: "https://cyclonedx.org/bom", predicate: { bomFormat: "CycloneDX" } },
      ]);
    });
  });

  describe.each(FORMATS)("with a trusted root, in the %s format", (format: Format) => {
    const push = (signing?: Signing, by = sigstore) => by.pushSigned(registry, `keyless-${count++}`, format, signing);
    const identities = [{ issuer: ISSUER, subject: SUBJECT }];

    test.each<{ name: string; signing?: Signing; attestor?: Attestor; reason?: string; isStranger?: boolean }>([
      { name: "keyless" },
      {
        name: "a pattern",
        attestor: { identities: [{ issuerRegExp: "example", subjectRegExp: "^https://ci.*/main$" }] },
      },
      {
        name: "part of the subject",
        attestor: { identities: [{ issuer: ISSUER, subject: "https://ci" }] },
        reason: "the signer is",
      },
      {
        name: "another issuer",
        attestor: { identities: [{ issuer: "other", subject: SUBJECT }] },
        reason: "the signer is",
      },
      { name: "another Sigstore", isStranger: true, reason: "certificate chain" },
      {
        name: "logged after the certificate expired",
        signing: { loggedAt: Date.now() - 60_000 },
        reason: "certificate chain",
      },
      { name: "no SCT", signing: { hasSct: false }, reason: "SCT" },
      { name: "no SCT, by leave", signing: { hasSct: false }, attestor: { insecureIgnoreSCT: true } },
      {
        name: "no log, by leave",
        signing: { loggedAt: null, issuedAt: Date.now() },
        attestor: { insecureIgnoreTlog: true },
      },
      {
        name: "no log, and expired",
        signing: { loggedAt: null },
        attestor: { insecureIgnoreTlog: true },
        reason: "certificate chain",
      },
    ])("$name", async ({ signing, attestor: own, reason, isStranger }) => {
      const attestor = { identities, trustedRoot: sigstore.trustedRoot, ...own };
      const { issuer, issuerRegExp, subject, subjectRegExp } = attestor.identities[0];
      const flags = [
        `--trusted-root=${cosign.file(attestor.trustedRoot)}`,
        issuer ? `--certificate-oidc-issuer=${issuer}` : `--certificate-oidc-issuer-regexp=${issuerRegExp}`,
        subject ? `--certificate-identity=${subject}` : `--certificate-identity-regexp=${subjectRegExp}`,
        `--insecure-ignore-sct=${attestor.insecureIgnoreSCT ?? false}`,
        `--insecure-ignore-tlog=${attestor.insecureIgnoreTlog ?? false}`,
        "--offline",
      ];
      await expectVerdict(await push(signing, isStranger ? stranger : sigstore), attestor, flags, reason);
    });

    test.each([
      { name: "a logged key" },
      { name: "a key in another log", isStranger: true, reason: "could not be verified" },
      { name: "a key in no log", loggedAt: null, reason: "no transparency log entry" },
    ])("$name", async ({ isStranger, loggedAt, reason }) => {
      const key = newKey();
      const attestor = { key: pemOf(key.publicKey), trustedRoot: sigstore.trustedRoot };
      const flags = [
        "--key",
        cosign.file(attestor.key),
        "--trusted-root",
        cosign.file(attestor.trustedRoot),
        "--offline",
      ];
      await expectVerdict(await push({ key, loggedAt }, isStranger ? stranger : sigstore), attestor, flags, reason);
    });

    test("authorities given as PEM need no TUF, and a signature's own chain is not trusted", async () => {
      const chain = format === "tag" ? [sigstore.root] : [sigstore.intermediate, sigstore.root];
      const roots = chain.map(({ certificate }) => certificate.toString()).join("\n");
      const tuf = { mirror: `http://${registry.host}` };
      const logs = (of: TestSigstore) => ({
        rekorPubKey: pemOf(of.rekor.publicKey),
        ctLogPubKey: pemOf(of.ctLog.publicKey),
      });
      const image = await push();
      const attestor = { identities, roots, tuf, ...logs(sigstore) };
      expect(await verify(image, attestor)).toMatchObject({ verified: true });
      expect(await verify(image, { ...attestor, ctLogPubKey: undefined, insecureIgnoreSCT: true })).toMatchObject({
        verified: true,
      });
      expect(await verify(await push({}, stranger), { ...attestor, ...logs(stranger) })).toMatchObject({
        verified: false,
      });
    });
  });

  test("the trusted root comes through TUF, which must be signed by its root", async () => {
    const { root, files } = tufRepository(sigstore.trustedRoot);
    const server = createServer(({ url = "" }, response) =>
      response.writeHead(url in files ? 200 : 404).end(files[url]),
    );
    const mirror = `http://${await listen(server)}`;
    const image = await sigstore.pushSigned(registry, "tuf", "bundle");
    const identities = [{ issuer: ISSUER, subject: SUBJECT }];
    expect(await verify(image, { identities, tuf: { mirror, root } })).toMatchObject({ verified: true });
    await expect(verify(image, { identities, tuf: { mirror, root: tufRepository("{}").root } })).rejects.toThrow(
      `the trusted root cannot be fetched from ${mirror}`,
    );
    server.close();
  });
});
