import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { checkKeyPair } from "./check.js";
import { CertificateError, type KeyPair } from "./key-pair.js";

export interface WatchKeyPairOptions {
  certFile: string;
  keyFile: string;
  /** Gets each later pair, once it has passed `checkKeyPair`. */
  onChange: (pair: KeyPair) => void;
  /** Told once of each fault that lasts. The last good pair stays in use. */
  onError: (error: Error) => void;
  /** Ends the watch, which never keeps a process alive. */
  signal?: AbortSignal;
  /** DNS names and IP addresses that every pair must cover. */
  names?: readonly string[];
  /** How often the files are read. By default every second. */
  intervalMs?: number;
}

/** Resolves to the pair in the files, or rejects with a `CertificateError`; then follows their changes. */
export async function watchKeyPair(options: WatchKeyPairOptions): Promise<KeyPair> {
  const first = await readKeyPair(options);
  checkFiles(first, options);
  void follow(first, options);
  return first;
}

/** Reads the files again and again: file events miss a symlink swap, and do not cross every kind of mount. */
async function follow(current: KeyPair, options: WatchKeyPairOptions): Promise<void> {
  const { onChange, onError, signal, intervalMs = 1000 } = options;
  let fault = { message: "", times: 0 };
  for (;;) {
    await sleep(intervalMs, undefined, { ref: false });
    try {
      const pair = await readKeyPair(options);
      if (signal?.aborted) return;
      if (pair.cert !== current.cert || pair.key !== current.key) {
        checkFiles(pair, options);
        onChange(pair);
        current = pair;
      }
      fault = { message: "", times: 0 };
    } catch (thrown) {
      if (signal?.aborted) return;
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      fault = { message: error.message, times: error.message === fault.message ? fault.times + 1 : 1 };
      // A fault that is seen only once is a write in progress: one file is new and the other not yet.
      if (fault.times === 2) onError(error);
    }
  }
}

async function readKeyPair({ certFile, keyFile }: WatchKeyPairOptions): Promise<KeyPair> {
  return { cert: await readPem(certFile), key: await readPem(keyFile) };
}

async function readPem(file: string): Promise<string> {
  try {
    return await readFile(file, "utf8");
  } catch (cause) {
    throw new CertificateError(`cannot read ${file}: ${(cause as Error).message}`, { cause });
  }
}

function checkFiles(pair: KeyPair, { certFile, keyFile, names }: WatchKeyPairOptions): void {
  try {
    checkKeyPair(pair, { names });
  } catch (cause) {
    throw new CertificateError(`cannot use ${certFile} with ${keyFile}: ${(cause as Error).message}`, { cause });
  }
}
