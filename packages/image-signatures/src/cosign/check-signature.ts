import { type KeyObject, X509Certificate as NodeCertificate } from "node:crypto";
import type { TransparencyLogEntry } from "@sigstore/bundle";
import { crypto, EXTENSION_OID_SCT, type X509Certificate } from "@sigstore/core";
import { type SignedEntity, Verifier } from "@sigstore/verify";
import type { Signature } from "./signature.js";
import type { Authorities, Trust } from "./trust.js";

export interface CheckContext {
  now: number;
  /** Called only for an authority that the check needs and the attestor does not give. */
  fetchAuthorities(): Promise<Authorities>;
}

/** Code signing, and any use. */
const SIGNING_USAGES = ["1.3.6.1.5.5.7.3.3", "2.5.29.37.0"];

/** Throws, with the reason, unless the attestor made this signature. Sigstore's verifier does the checking. */
export async function checkSignature(signature: Signature, trust: Trust, context: CheckContext): Promise<void> {
  const { key, attestor } = trust;
  const certificate = key ? undefined : (trust.certificate ?? signature.certificates[0]);
  const content = contentOf(signature, attestor.hashAlgorithm);
  const signingKey = key ?? (certificate && crypto.createPublicKey(certificate.publicKey));
  if (!signingKey) throw new Error("the signature was made with a key, and has no certificate");
  // These need no trusted root, so a signature that fails them never waits for one.
  if (!content.verifySignature(signingKey)) throw new Error("the signature was made with another key");
  const tlogEntries = logEntriesOf(signature, trust);
  if (!attestor.insecureIgnoreTlog && tlogEntries.length === 0) {
    throw new Error("the signature has no transparency log entry (set insecureIgnoreTlog if it is signed without one)");
  }

  const needsSct = certificate !== undefined && !attestor.insecureIgnoreSCT;
  const authorities = await authoritiesFor(trust, context, {
    tlogs: tlogEntries.length > 0,
    certificateAuthorities: certificate !== undefined,
    ctlogs: needsSct,
  });
  const timestamps = timestampsOf(signature, trust, authorities, tlogEntries, context.now);
  const { identity } = new Verifier(
    {
      ...authorities,
      certificateAuthorities: authorities.certificateAuthorities.map((authority) => ({
        ...authority,
        certChain: withIntermediates(authority.certChain, signature.certificates.slice(1)),
      })),
      publicKey: () => ({ publicKey: signingKey, validFor: () => true }),
    },
    {
      tlogThreshold: attestor.insecureIgnoreTlog ? 0 : 1,
      ctlogThreshold: needsSct ? 1 : 0,
      timestampThreshold: certificate || attestor.tsaCertChain ? 1 : 0,
    },
  ).verify({
    signature: content,
    key: certificate
      ? { $case: "certificate", certificate: needsSct ? certificate : hidingScts(certificate) }
      : { $case: "public-key", hint: "" },
    tlogEntries,
    timestamps,
  });
  if (!certificate) return;
  const usages = new NodeCertificate(certificate.root.toDER()).keyUsage as string[] | undefined;
  if (usages?.every((usage) => !SIGNING_USAGES.includes(usage)))
    throw new Error("the certificate is not for code signing");
  trust.checkIdentity?.(certificate, identity?.extensions?.issuer);
}

function contentOf({ payload, signed, signature, timestamped }: Signature, hash = "sha256"): SignedEntity["signature"] {
  return {
    signature: timestamped,
    compareSignature: (logged) => crypto.bufferEqual(logged, signature),
    // A log has an envelope either as such, by its payload, or as a plain signature, by what was signed.
    compareDigest: (logged) =>
      [payload, signed].some((data) => crypto.bufferEqual(logged, crypto.digest("sha256", data))),
    verifySignature: (key: KeyObject) =>
      crypto.verify(signed, key, signature, key.asymmetricKeyType === "ed25519" ? undefined : hash),
  };
}

function logEntriesOf({ logEntries }: Signature, { attestor }: Trust): TransparencyLogEntry[] {
  if (attestor.insecureIgnoreTlog) return [];
  // The library finds a proof's log by its URL. For a log that is known by its key alone, its signed promise must do.
  return attestor.rekorPubKey ? logEntries.map((entry) => ({ ...entry, inclusionProof: undefined })) : logEntries;
}

async function authoritiesFor(
  { authorities: own }: Trust,
  context: CheckContext,
  needed: Partial<Record<keyof Authorities, boolean>>,
): Promise<Authorities> {
  const isMissing = Object.entries(needed).some(([name, isNeeded]) => isNeeded && !(name in own));
  const none = { certificateAuthorities: [], timestampAuthorities: [], tlogs: [], ctlogs: [] };
  return { ...(isMissing ? await context.fetchAuthorities() : none), ...own };
}

/** The times at which the certificate must have been valid. */
function timestampsOf(
  signature: Signature,
  { attestor, key, certificate }: Trust,
  { timestampAuthorities }: Authorities,
  entries: readonly TransparencyLogEntry[],
  now: number,
): SignedEntity["timestamps"] {
  const signed = signature.timestamps.map((timestamp) => ({ $case: "timestamp-authority" as const, timestamp }));
  if (attestor.tsaCertChain) return signed;
  if (key) return [];
  const promised = entries.filter((entry) => entry.inclusionPromise !== undefined);
  if (promised.length > 0) return promised.map((tlogEntry) => ({ $case: "transparency-log", tlogEntry }));
  if (entries.length > 0 || (signed.length > 0 && timestampAuthorities.length > 0)) return signed;
  // With no log, cosign goes by the clock. The library takes a time only in the form of a log entry.
  const integratedTime = String(Math.floor((certificate?.notBefore.getTime() ?? now) / 1000));
  const entry = {
    integratedTime,
    logId: { keyId: Buffer.of() },
    inclusionPromise: { signedEntryTimestamp: Buffer.of() },
  };
  return [{ $case: "transparency-log", tlogEntry: entry as TransparencyLogEntry }];
}

/** The library trusts every certificate that it is given, so one from a signature joins only if a trusted one issued it. */
function withIntermediates(trusted: X509Certificate[], offered: readonly X509Certificate[]): X509Certificate[] {
  const chain = [...trusted];
  for (const certificate of offered.toReversed()) {
    const isNew = !chain.some(({ subject }) => subject.equals(certificate.subject));
    if (isNew && certificate.isCA && chain.some((issuer) => certificate.verify(issuer))) chain.unshift(certificate);
  }
  return chain;
}

/** The library checks any SCT that it finds in a clone of the certificate, even when it is asked for none. */
function hidingScts(certificate: X509Certificate): X509Certificate {
  const stripped = certificate.clone();
  const index = stripped.extensions.findIndex(({ subs }) => subs[0]?.toOID() === EXTENSION_OID_SCT);
  if (index >= 0) stripped.extensions.splice(index, 1);
  return Object.assign(certificate.clone(), { clone: () => stripped });
}
