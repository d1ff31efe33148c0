import { createPublicKey, type KeyObject } from "node:crypto";
import { FieldError, messageOf } from "@pratique/core";
import { crypto, type X509Certificate } from "@sigstore/core";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { toTrustMaterial, type TrustMaterial } from "@sigstore/verify";
import type { Attestor } from "../attestor.js";
import { parseReference } from "../registry/reference.js";
import { compileIdentities, type IdentityCheck } from "./identities.js";
import { certificatesIn } from "./pem.js";

export type Authorities = Omit<TrustMaterial, "publicKey">;

/** An attestor with its keys and patterns parsed. */
export interface Trust {
  attestor: Attestor;
  /** If absent, a certificate vouches for the key. */
  key?: KeyObject;
  /** Stands in for the signature's own certificate. */
  certificate?: X509Certificate;
  checkIdentity?: IdentityCheck;
  /** Those that the attestor gives itself. The rest come from TUF. */
  authorities: Partial<Authorities>;
}

const ALWAYS = { start: new Date(0), end: new Date(8.64e15) };
const HASH_ALGORITHMS = ["sha224", "sha256", "sha384", "sha512"];

/** Throws a FieldError for an attestor that nothing could satisfy, or that anyone could. */
export function compileTrust(attestor: Attestor): Trust {
  const parse = <T>(field: keyof Attestor, read: (text: string) => T): T | undefined => {
    const text = attestor[field];
    try {
      if (text !== undefined && typeof text !== "string") throw new Error("must be a string");
      return text === undefined ? undefined : read(text);
    } catch (error) {
      throw new FieldError(field, messageOf(error));
    }
  };
  const ways = [attestor.key, attestor.identities, attestor.certificate].filter((way) => way !== undefined);
  if (ways.length > 1 || (ways.length === 0 && attestor.roots === undefined)) {
    throw new FieldError("key", "give exactly one of key, identities and certificate");
  }
  parse("repository", parseReference);
  parse("tagPrefix", (text) => parseReference(`image:${text}sha256`));
  parse("hashAlgorithm", (name) => {
    if (!HASH_ALGORITHMS.includes(name)) throw new Error(`must be one of ${HASH_ALGORITHMS.join(", ")}`);
  });

  const certificate = parse("certificate", readChain)?.[0];
  const roots = parse("roots", readChain);
  const timestampChain = parse("tsaCertChain", readChain);
  const [rekor, ctLog] = [parse("rekorPubKey", readLog), parse("ctLogPubKey", readLog)];
  return {
    attestor,
    key: parse("key", readKey) ?? (certificate && !roots ? crypto.createPublicKey(certificate.publicKey) : undefined),
    certificate,
    checkIdentity: attestor.identities && compileIdentities(attestor.identities),
    authorities: {
      ...parse("trustedRoot", readTrustedRoot),
      ...(roots && { certificateAuthorities: [{ certChain: roots, validFor: ALWAYS }] }),
      ...(timestampChain && { timestampAuthorities: [{ certChain: timestampChain, validFor: ALWAYS }] }),
      ...(rekor && { tlogs: [rekor] }),
      ...(ctLog && { ctlogs: [ctLog] }),
    },
  };
}

export function readTrustedRoot(text: string): Authorities {
  const authorities = toTrustMaterial(TrustedRoot.fromJSON(JSON.parse(text)));
  const { certificateAuthorities, timestampAuthorities, tlogs, ctlogs } = authorities;
  if ([certificateAuthorities, timestampAuthorities, tlogs, ctlogs].every((list) => list.length === 0)) {
    throw new Error("is not a trusted_root.json: it names no authority and no log");
  }
  return authorities;
}

function readKey(pem: string): KeyObject {
  const scheme = /^\s*([a-z\d]+):\/\//.exec(pem)?.[1];
  if (scheme) throw new Error(`KMS keys (${scheme}://) are not supported: export it with "cosign public-key --key"`);
  if (pem.includes("PRIVATE KEY")) throw new Error("is a private key: give the public one, such as cosign.pub");
  try {
    return createPublicKey(pem.replace(/^[ \t]+/gm, ""));
  } catch (error) {
    throw new Error("is not a public key in PEM", { cause: error });
  }
}

function readLog(pem: string): Authorities["tlogs"][number] {
  const publicKey = readKey(pem);
  const logID = crypto.digest("sha256", publicKey.export({ type: "spki", format: "der" }));
  return { logID, publicKey, baseURL: "", validFor: ALWAYS };
}

function readChain(pem: string): X509Certificate[] {
  const chain = certificatesIn(pem);
  if (chain.length === 0) throw new Error("holds no certificate in PEM");
  return chain;
}
