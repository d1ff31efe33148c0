import { randomBytes, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import type * as X509 from "@peculiar/x509";
import { readCertificates } from "./bundle.js";
import { checkAuthority } from "./check.js";
import { CertificateError, type KeyPair, readKeyOf } from "./key-pair.js";

export interface AuthorityOptions {
  /** By default `Pratique CA`. */
  commonName?: string;
  /** By default ten years. */
  lifetimeMs?: number;
  /** Milliseconds since the epoch. By default, the present. */
  now?: number;
}

export interface ServingOptions {
  /** DNS names and IP addresses. The API server calls a Service as `NAME.NAMESPACE.svc`. */
  names: readonly string[];
  /** By default a year. It never outlives its CA. */
  lifetimeMs?: number;
  /** Milliseconds since the epoch. By default, the present. */
  now?: number;
}

const HOUR_MS = 3_600_000;
const YEAR_MS = 365 * 24 * HOUR_MS;
const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DNS_NAME = /^(\*\.)?[\w-]{1,63}(\.[\w-]{1,63})*$/;

/** A new self-signed CA, with a P-256 key. */
export async function issueAuthority(options: AuthorityOptions = {}): Promise<KeyPair> {
  const { commonName = "Pratique CA", lifetimeMs = 10 * YEAR_MS, now = Date.now() } = options;
  const x509 = await loadX509();
  const keys = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    ...serialAndDates(now, lifetimeMs),
    name: [{ CN: [commonName] }],
    keys,
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return toKeyPair(x509, certificate, keys.privateKey);
}

/** A new serving certificate, with a P-256 key, signed by a CA from `issueAuthority`. */
export async function issueServingCertificate(authority: KeyPair, options: ServingOptions): Promise<KeyPair> {
  const { names, lifetimeMs = YEAR_MS, now = Date.now() } = options;
  const alternativeNames = toAlternativeNames(names);
  const { notAfter } = checkAuthority(authority, now);
  const [ca] = readCertificates(authority.cert, "the CA's certificate");
  const caKey = readKeyOf(ca, authority.key);

  const x509 = await loadX509();
  const keys = await generateKeys();
  const issuer = new x509.X509Certificate(ca.toString());
  // It tells apart the CAs of one bundle, which share their subject during a rotation.
  const issuerKeyId = issuer.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
  const pkcs8 = caKey.export({ type: "pkcs8", format: "der" });
  const certificate = await x509.X509CertificateGenerator.create({
    ...serialAndDates(now, Math.min(lifetimeMs, notAfter - now)),
    subject: [{ CN: ["Pratique webhook"] }],
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await webcrypto.subtle.importKey("pkcs8", pkcs8, ALGORITHM, false, ["sign"]),
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(alternativeNames),
      ...(issuerKeyId ? [new x509.AuthorityKeyIdentifierExtension(issuerKeyId)] : []),
    ],
  });
  return toKeyPair(x509, certificate, keys.privateKey);
}

/** Loaded late, so that a server whose certificate comes from files never pays for it. */
async function loadX509(): Promise<typeof X509> {
  await import("reflect-metadata");
  return import("@peculiar/x509");
}

function generateKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}

function toAlternativeNames(names: readonly string[]): { type: "ip" | "dns"; value: string }[] {
  if (names.length === 0) throw new CertificateError('"names" is empty; list at least one, such as ["localhost"]');
  // The API server never dials a Service by its fully qualified name.
  const dialled = names.flatMap((name) => [name, name.replace(/\.svc\.cluster\.local$/, ".svc")]);
  return [...new Set(dialled)].map((value) => {
    if (isIP(value) && !value.includes("%")) return { type: "ip", value };
    if (DNS_NAME.test(value)) return { type: "dns", value };
    throw new CertificateError(`${JSON.stringify(value)} is neither a DNS name nor an IP address`);
  });
}

function serialAndDates(now: number, lifetimeMs: number): { serialNumber: string; notBefore: Date; notAfter: Date } {
  if (!(lifetimeMs > 0 && Number.isFinite(lifetimeMs))) {
    throw new CertificateError(`"lifetimeMs" must be a positive number, not ${lifetimeMs}`);
  }
  return {
    // The first byte keeps it positive. Go refuses a negative serial.
    serialNumber: `01${randomBytes(16).toString("hex")}`,
    // The API server's clock may be behind ours.
    notBefore: new Date(now - HOUR_MS),
    notAfter: new Date(now + lifetimeMs),
  };
}

async function toKeyPair(
  x509: typeof X509,
  certificate: X509.X509Certificate,
  privateKey: webcrypto.CryptoKey,
): Promise<KeyPair> {
  const key = x509.PemConverter.encode(await webcrypto.subtle.exportKey("pkcs8", privateKey), "PRIVATE KEY");
  return { cert: `${certificate.toString("pem")}\n`, key: `${key}\n` };
}
