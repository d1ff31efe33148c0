import { createPrivateKey, type KeyObject, type X509Certificate } from "node:crypto";

/** A certificate, with any intermediates after it, and its private key. Both are PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

/** A certificate, key or bundle that cannot be used. The message says why, and never holds a key. */
export class CertificateError extends Error {
  override readonly name = "CertificateError";
}

/** Parses the private key that belongs to `certificate`. */
export function readKeyOf(certificate: X509Certificate, pem: string): KeyObject {
  let key: KeyObject;
  try {
    // Without a passphrase, OpenSSL would ask the terminal for one.
    key = createPrivateKey({ key: pem, passphrase: "" });
  } catch (cause) {
    const reason = pem.includes("ENCRYPTED")
      ? "is encrypted; give it without a passphrase"
      : "is not a PEM private key";
    throw new CertificateError(`the key ${reason}`, { cause });
  }
  if (!certificate.checkPrivateKey(key)) throw new CertificateError("the key does not belong to the certificate");
  return key;
}
