import { readFileSync } from "node:fs";
import { joinBundle } from "./bundle.js";
import { CertificateError } from "./key-pair.js";

/** The CA bundle in a file. Throws a `CertificateError` that names the file. */
export function readBundleFile(file: string): string {
  try {
    return joinBundle([readFileSync(file, "utf8")]);
  } catch (cause) {
    throw new CertificateError(`cannot use ${file}: ${(cause as Error).message}`, { cause });
  }
}

/** Reads the file now, and at each call. While it is unusable, a call gives the last good bundle; `onError` is told once. */
export function followBundleFile(file: string, onError: (error: Error) => void): () => string {
  let bundle = readBundleFile(file);
  let fault: string | undefined;
  return () => {
    try {
      bundle = readBundleFile(file);
      fault = undefined;
    } catch (thrown) {
      const error = thrown as CertificateError;
      if (fault !== error.message) onError(error);
      fault = error.message;
    }
    return bundle;
  };
}
