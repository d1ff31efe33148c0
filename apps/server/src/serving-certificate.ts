import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Logger, type MaybePromise, messageOf } from "@pratique/core";
import { issueAuthority, issueServingCertificate, type KeyPair, watchKeyPair } from "@pratique/tls";

export interface CertificateFiles {
  certFile: string;
  keyFile: string;
  /** The CA bundle to register. By default the certificate itself. */
  caFile?: string;
}

export interface ServingCertificate {
  keyPair: KeyPair;
  /** Where the CA of a self-made certificate is. */
  caFile?: string;
  release(): MaybePromise<void>;
}

/** The user's own files, followed as they change. */
export async function followFiles(
  files: CertificateFiles & { names?: readonly string[] },
  log: Logger,
  use: (keyPair: KeyPair) => void,
): Promise<ServingCertificate> {
  const watch = new AbortController();
  const keyPair = await watchKeyPair({
    ...files,
    signal: watch.signal,
    onChange(next) {
      use(next);
      log.info({ certFile: files.certFile }, "reloaded the certificate");
    },
    onError: (error) => log.error({ reason: messageOf(error) }, "kept the last good certificate"),
  });
  return { keyPair, release: () => watch.abort() };
}

/** A certificate for this machine alone. Only its CA's public half is written down, for callers to trust. */
export async function issueOwn(host: string): Promise<ServingCertificate> {
  const authority = await issueAuthority();
  const names = [...new Set(["localhost", "127.0.0.1", "::1", host])];
  const keyPair = await issueServingCertificate(authority, { names });
  const folder = await mkdtemp(join(tmpdir(), "pratique-"));
  const caFile = join(folder, "ca.crt");
  await writeFile(caFile, authority.cert);
  return { keyPair, caFile, release: () => rm(folder, { recursive: true, force: true }) };
}
