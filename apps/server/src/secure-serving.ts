import type { Host } from "@pratique/core";
import { Registration, type RegistrationOptions } from "@pratique/registration";
import { checkKeyPair, followBundleFile, type KeyPair, readBundleFile } from "@pratique/tls";
import { type CertificateFiles, followFiles, issueOwn } from "./serving-certificate.js";

export interface SecureServingOptions extends Pick<RegistrationOptions, "workloads"> {
  /** Without these, the server makes a certificate: with `register` a shared one, or else one for loopback and `host`. */
  tls?: CertificateFiles;
  /** A file of CAs. Admission calls then need a client certificate from one of them. */
  clientCaFile?: string;
  /** Keep the webhook configurations and their credentials in order. */
  register?: Omit<
    RegistrationOptions,
    "isReady" | "onKeyPair" | "onUninstall" | "ownCa" | "leaseSeconds" | "workloads"
  >;
  /** How long other replicas wait for a leader that has fallen silent. By default 15. */
  leaseSeconds?: number;
}

/** How the server proves who it is, and whom it lets in. */
export interface SecureServing {
  keyPair: KeyPair;
  /** Gives `use` the pair of the moment, and each later one. */
  serveWith(use: (keyPair: KeyPair) => void): void;
  caFile?: string;
  clientCa?: string;
  registration?: Registration;
  close(): Promise<void>;
}

export async function startSecureServing(
  options: SecureServingOptions,
  host: Host,
  address: string,
  isReady: () => boolean,
  onUninstall?: () => Promise<void>,
): Promise<SecureServing> {
  const { tls, register, clientCaFile, leaseSeconds, workloads } = options;
  const clientCa = clientCaFile === undefined ? undefined : readBundleFile(clientCaFile);
  const expiry = host.metrics.gauge({
    name: "certificate_expiry_timestamp_seconds",
    help: "When the serving certificate expires",
  });
  let latest: KeyPair | undefined;
  let listener: ((keyPair: KeyPair) => void) | undefined;
  const onKeyPair = (keyPair: KeyPair): void => {
    expiry.set(checkKeyPair(keyPair).notAfter / 1000);
    latest = keyPair;
    listener?.(keyPair);
  };
  const onCaError = ({ message }: Error): void => host.log.error({ reason: message }, "kept the last good CA bundle");
  const ownCa = tls?.caFile === undefined ? tls && (() => undefined) : followBundleFile(tls.caFile, onCaError);
  const registration =
    register &&
    new Registration(host, { ...register, workloads, leaseSeconds, isReady, onKeyPair, onUninstall, ownCa });
  const use = tls && registration ? (keyPair: KeyPair): void => registration.offer(keyPair) : onKeyPair;

  // Until the shared certificate is in, one of its own answers the probes.
  const names = registration && [registration.serverName];
  const first = await (tls ? followFiles({ ...tls, names }, host.log, use) : issueOwn(address));
  if (!latest) use(first.keyPair);
  const close = async (): Promise<void> => {
    await registration?.stop();
    await first.release();
  };
  const caFile = registration ? undefined : first.caFile;
  const serveWith: SecureServing["serveWith"] = (serve) => (listener = serve)(latest ?? first.keyPair);
  return { keyPair: first.keyPair, serveWith, caFile, clientCa, registration, close };
}
