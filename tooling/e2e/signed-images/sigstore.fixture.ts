import "reflect-metadata";
import { createHash, generateKeyPairSync, KeyObject, sign, webcrypto } from "node:crypto";
import * as x509 from "@peculiar/x509";
import type { Format } from "./cosign.fixture.js";
import { sha256, type TestRegistry } from "./registry.fixture.js";

export const ISSUER = "https://issuer.example.test";
export const SUBJECT = "https://ci.example.test/shop/release.yaml@refs/heads/main";

export interface Signing {
  /** By default an hour ago, so that the ten-minute certificate has expired. */
  issuedAt?: number;
  /** By default a second after `issuedAt`. Null for a signature that is not logged. */
  loggedAt?: number | null;
  hasSct?: boolean;
  /** Signs with this key, and has no certificate. */
  key?: { privateKey: KeyObject; publicKey: KeyObject };
}

interface Authority {
  certificate: x509.X509Certificate;
  keys: webcrypto.CryptoKeyPair;
}

const HOUR = 3_600_000;
const ECDSA = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const LOG_HOST = "rekor.example.test";
const BUNDLE = "application/vnd.dev.sigstore.bundle.v0.3+json";
const IN_TOTO = "application/vnd.in-toto+json";

export const newKey = (): NonNullable<Signing["key"]> => generateKeyPairSync("ec", { namedCurve: "P-256" });
export const pemOf = (key: KeyObject): string => key.export({ type: "spki", format: "pem" }).toString();
const derOf = (key: KeyObject): Buffer => key.export({ type: "spki", format: "der" });
const hash = (...parts: Buffer[]): Buffer => createHash("sha256").update(Buffer.concat(parts)).digest();
const base64 = (content: string | Buffer): string => Buffer.from(content).toString("base64");
const rawOf = ({ rawData }: x509.X509Certificate): { rawBytes: string } => ({ rawBytes: base64(Buffer.from(rawData)) });

/** A private Sigstore with no servers: it makes what Fulcio, Rekor and a certificate log would. */
export class TestSigstore {
  readonly rekor = newKey();
  readonly ctLog = newKey();

  private constructor(
    readonly root: Authority,
    readonly intermediate: Authority,
  ) {}

  static async create(): Promise<TestSigstore> {
    const root = await newAuthority("CN=root");
    return new TestSigstore(root, await newAuthority("CN=intermediate", root));
  }

  get trustedRoot(): string {
    const validFor = { start: new Date(Date.now() - 24 * HOUR).toISOString() };
    const log = (key: KeyObject, host: string): object => ({
      baseUrl: `https://${host}`,
      hashAlgorithm: "SHA2_256",
      publicKey: { rawBytes: base64(derOf(key)), keyDetails: "PKIX_ECDSA_P256_SHA_256", validFor },
      logId: { keyId: base64(hash(derOf(key))) },
    });
    const certChain = { certificates: [this.intermediate, this.root].map(({ certificate }) => rawOf(certificate)) };
    return JSON.stringify({
      mediaType: "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
      tlogs: [log(this.rekor.publicKey, LOG_HOST)],
      ctlogs: [log(this.ctLog.publicKey, "ct.example.test")],
      certificateAuthorities: [{ uri: "https://fulcio.example.test", certChain, validFor }],
    });
  }

  /** Pushes a new image, signs it as `SUBJECT`, and returns its reference. */
  async pushSigned(registry: TestRegistry, repository: string, format: Format, signing: Signing = {}): Promise<string> {
    const { issuedAt = Date.now() - HOUR, loggedAt = issuedAt + 1000, hasSct = true, key } = signing;
    const digest = await registry.push(`${repository}:1`);
    const issued = await this.#issue(issuedAt, hasSct);
    const leaf = key ? undefined : issued;
    const leafKeys = {
      privateKey: KeyObject.from(issued.keys.privateKey),
      publicKey: KeyObject.from(issued.keys.publicKey),
    };
    const { privateKey, publicKey } = key ?? leafKeys;
    const verifier = base64(leaf ? `${leaf.certificate.toString()}\n` : pemOf(publicKey));
    const hashed = (content: string): object => ({ algorithm: "sha256", value: sha256(content) });

    if (format === "tag") {
      const image = { "docker-manifest-digest": digest };
      const content = JSON.stringify({ critical: { identity: {}, image, type: "cosign container image signature" } });
      const signature = base64(sign("sha256", Buffer.from(content), privateKey));
      const spec = {
        data: { hash: hashed(content) },
        signature: { content: signature, publicKey: { content: verifier } },
      };
      const chain = [this.intermediate, this.root].map(({ certificate }) => `${certificate.toString()}\n`).join("");
      const annotations = {
        "dev.cosignproject.cosign/signature": signature,
        ...(leaf && {
          "dev.sigstore.cosign/certificate": leaf.certificate.toString(),
          "dev.sigstore.cosign/chain": chain,
        }),
        ...(loggedAt && {
          "dev.sigstore.cosign/bundle": JSON.stringify(this.#promise("hashedrekord", spec, loggedAt)),
        }),
      };
      const mediaType = "application/vnd.dev.cosign.simplesigning.v1+json";
      await registry.pushArtifact(`${repository}:${digest.replace(":", "-")}.sig`, [
        { mediaType, content, annotations },
      ]);
    } else {
      const statement = JSON.stringify({
        _type: "https://in-toto.io/Statement/v1",
        subject: [{ digest: { sha256: digest.slice(7) } }],
        predicateType: "https://sigstore.dev/cosign/sign/v1",
        predicate: {},
      });
      const signed = `DSSEv1 ${IN_TOTO.length} ${IN_TOTO} ${statement.length} ${statement}`;
      const signature = base64(sign("sha256", Buffer.from(signed), privateKey));
      const dsseEnvelope = { payload: base64(statement), payloadType: IN_TOTO, signatures: [{ sig: signature }] };
      const envelopeHash = hashed(JSON.stringify(dsseEnvelope));
      const spec = { envelopeHash, payloadHash: hashed(statement), signatures: [{ signature, verifier }] };
      const verificationMaterial = {
        ...(leaf ? { certificate: rawOf(leaf.certificate) } : { publicKey: { hint: "key" } }),
        tlogEntries: loggedAt ? [this.#entry(spec, loggedAt)] : [],
      };
      const content = JSON.stringify({ mediaType: BUNDLE, verificationMaterial, dsseEnvelope });
      await registry.attach(repository, digest, { mediaType: BUNDLE, content });
    }
    return `${registry.host}/${repository}:1`;
  }

  #promise(kind: string, spec: object, at: number): { SignedEntryTimestamp: string; Payload: { body: string } } {
    const body = base64(JSON.stringify({ apiVersion: "0.0.1", kind, spec }));
    const Payload = {
      body,
      integratedTime: Math.floor(at / 1000),
      logID: sha256(derOf(this.rekor.publicKey)),
      logIndex: 0,
    };
    return {
      SignedEntryTimestamp: base64(sign("sha256", Buffer.from(JSON.stringify(Payload)), this.rekor.privateKey)),
      Payload,
    };
  }

  /** The only entry of a log, with its proof. */
  #entry(spec: object, at: number): object {
    const { SignedEntryTimestamp: signedEntryTimestamp, Payload } = this.#promise("dsse", spec, at);
    const id = hash(derOf(this.rekor.publicKey));
    const rootHash = base64(hash(Buffer.of(0), Buffer.from(Payload.body, "base64")));
    const note = `${LOG_HOST} - 1\n1\n${rootHash}\n`;
    const signature = Buffer.concat([id.subarray(0, 4), sign("sha256", Buffer.from(note), this.rekor.privateKey)]);
    const checkpoint = { envelope: `${note}\n— ${LOG_HOST} ${base64(signature)}\n` };
    return {
      logIndex: "0",
      logId: { keyId: base64(id) },
      kindVersion: { kind: "dsse", version: "0.0.1" },
      integratedTime: String(Math.floor(at / 1000)),
      inclusionPromise: { signedEntryTimestamp },
      inclusionProof: { logIndex: "0", rootHash, treeSize: "1", hashes: [], checkpoint },
      canonicalizedBody: Payload.body,
    };
  }

  async #issue(at: number, hasSct: boolean): Promise<Authority> {
    const keys = await webcrypto.subtle.generateKey(ECDSA, true, ["sign", "verify"]);
    const create = (...more: x509.Extension[]): Promise<x509.X509Certificate> =>
      x509.X509CertificateGenerator.create({
        serialNumber: "02",
        issuer: this.intermediate.certificate.subject,
        notBefore: new Date(at),
        notAfter: new Date(at + HOUR / 6),
        signingAlgorithm: ECDSA,
        publicKey: keys.publicKey,
        signingKey: this.intermediate.keys.privateKey,
        extensions: [
          new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
          new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.codeSigning]),
          new x509.SubjectAlternativeNameExtension([{ type: "url", value: SUBJECT }], true),
          new x509.Extension("1.3.6.1.4.1.57264.1.1", false, Buffer.from(ISSUER)),
          ...more,
        ],
      });
    const plain = await create();
    return { keys, certificate: hasSct ? await create(this.#sctFor(plain, at)) : plain };
  }

  /** RFC 6962, sections 3.2 and 3.3. */
  #sctFor(precertificate: x509.X509Certificate, at: number): x509.Extension {
    const sized = (width: number, content: Buffer): Buffer =>
      Buffer.concat([Buffer.from(content.length.toString(16).padStart(width * 2, "0"), "hex"), content]);
    const der = Buffer.from(precertificate.rawData);
    const tbs = der.subarray(4, 8 + der.readUInt16BE(6));
    const time = Buffer.from(at.toString(16).padStart(16, "0"), "hex");
    const issuer = hash(Buffer.from(this.intermediate.certificate.publicKey.rawData));
    const signed = Buffer.concat([Buffer.of(0, 0), time, Buffer.of(0, 1), issuer, sized(3, tbs), Buffer.of(0, 0)]);
    const signature = sized(2, sign("sha256", signed, this.ctLog.privateKey));
    const sct = Buffer.concat([
      Buffer.of(0),
      hash(derOf(this.ctLog.publicKey)),
      time,
      Buffer.of(0, 0, 4, 3),
      signature,
    ]);
    const octets = Buffer.concat([Buffer.of(4), sized(1, sized(2, sized(2, sct)))]);
    return new x509.Extension("1.3.6.1.4.1.11129.2.4.2", false, octets);
  }
}

async function newAuthority(subject: string, parent?: Authority): Promise<Authority> {
  const keys = await webcrypto.subtle.generateKey(ECDSA, true, ["sign", "verify"]);
  const certificate = await x509.X509CertificateGenerator.create({
    serialNumber: "01",
    subject,
    issuer: parent?.certificate.subject ?? subject,
    notBefore: new Date(Date.now() - 24 * HOUR),
    notAfter: new Date(Date.now() + 24 * HOUR),
    signingAlgorithm: ECDSA,
    publicKey: keys.publicKey,
    signingKey: (parent?.keys ?? keys).privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  return { certificate, keys };
}

/** The files of a TUF repository that serves this trusted root, by path. One key holds every role. */
export function tufRepository(trustedRoot: string): { root: string; files: Record<string, string> } {
  const { privateKey, publicKey } = newKey();
  const signedAs = (_type: string, fields: object): string => {
    const expires = new Date(Date.now() + HOUR).toISOString().replace(/\.\d+/, "");
    const signed = { _type, expires, spec_version: "1.0", version: 1, ...fields };
    const sorted = JSON.stringify(signed, (_, value: unknown) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value,
    );
    const sig = sign("sha256", Buffer.from(sorted.replaceAll("\\n", "\n")), privateKey).toString("hex");
    return JSON.stringify({ signed, signatures: [{ keyid: "only", sig }] });
  };
  const role = { keyids: ["only"], threshold: 1 };
  const root = signedAs("root", {
    consistent_snapshot: false,
    keys: { only: { keytype: "ecdsa", scheme: "ecdsa-sha2-nistp256", keyval: { public: pemOf(publicKey) } } },
    roles: { root: role, snapshot: role, targets: role, timestamp: role },
  });
  const target = { length: trustedRoot.length, hashes: { sha256: sha256(trustedRoot) } };
  const files = {
    "/timestamp.json": signedAs("timestamp", { meta: { "snapshot.json": { version: 1 } } }),
    "/snapshot.json": signedAs("snapshot", { meta: { "targets.json": { version: 1 } } }),
    "/targets.json": signedAs("targets", { targets: { "trusted_root.json": target } }),
    "/targets/trusted_root.json": trustedRoot,
  };
  return { root, files };
}
