import { X509Certificate } from "@sigstore/core";

const MAX_CERTIFICATES = 12;

export function certificatesIn(pem: string): X509Certificate[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  if (blocks.length > MAX_CERTIFICATES) throw new Error(`a chain may have at most ${MAX_CERTIFICATES} certificates`);
  return blocks.map((block) => X509Certificate.parse(block));
}
