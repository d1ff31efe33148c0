import { X509Certificate } from "node:crypto";
import { CertificateError } from "./key-pair.js";

const BEGIN = "-----BEGIN CERTIFICATE-----";

/** Text between the blocks is skipped, as Go and OpenSSL skip it. `what` names the text in errors. */
export function readCertificates(pem: string, what: string): [X509Certificate, ...X509Certificate[]] {
  if (/-----END [A-Z ]+-----[ \t]*-----BEGIN /.test(pem)) {
    throw new CertificateError(`${what} has PEM blocks that are joined without a newline`);
  }
  const [first, ...rest] = pem
    .split(BEGIN)
    .slice(1)
    .map((block, index) => {
      try {
        return new X509Certificate(BEGIN + block);
      } catch (cause) {
        throw new CertificateError(`${what} is damaged or cut short in PEM block ${index + 1}`, { cause });
      }
    });
  if (!first) throw new CertificateError(`${what} holds no "${BEGIN}" block`);
  return [first, ...rest];
}

/** The certificates of a CA bundle, each as PEM. Throws a `CertificateError` if it is empty or damaged. */
export function splitBundle(bundle: string): string[] {
  return readCertificates(bundle, "the CA bundle").map((certificate) => certificate.toString());
}

/** One `caBundle`, without repeats. It is parsed first: the API server would store junk, then fail every call. */
export function joinBundle(certificates: readonly string[]): string {
  if (certificates.length === 0) throw new CertificateError("a CA bundle needs at least one certificate");
  return [...new Set(certificates.flatMap(splitBundle))].join("");
}
