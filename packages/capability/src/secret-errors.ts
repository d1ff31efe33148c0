import { framesOf, type KubeObject } from "@pratique/core";

/** What may be logged of an error from a callback for this object. A message often quotes the value that caused it. */
export function loggable(error: unknown, { apiVersion, kind }: KubeObject): unknown {
  if (apiVersion !== "v1" || kind !== "Secret") return error;
  const type = error instanceof Error ? error.name : typeof error;
  return new Error([`${type}: withheld, as it may quote the Secret`, ...(framesOf(error) ?? [])].join("; "));
}
