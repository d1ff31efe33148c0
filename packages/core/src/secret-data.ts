import type { AdmissionRequest } from "./admission.js";
import { isRecord } from "./json.js";
import type { KubeObject } from "./objects.js";

export function isForSecret({ kind }: AdmissionRequest): boolean {
  return kind.kind === "Secret" && kind.group === "";
}

/** The text in a value of a Secret's `data`. Undefined for binary data: what is not UTF-8, or holds control characters. */
export function secretText(base64: unknown): string | undefined {
  if (typeof base64 !== "string") return undefined;
  const text = Buffer.from(base64, "base64").toString();
  const survivesRoundTrip = Buffer.from(text).toString("base64") === base64;
  return survivesRoundTrip && !/[^\P{Cc}\t\n\v\f\r]/u.test(text) ? text : undefined;
}

/** A shallow copy of a Secret in which `data` exists and its text values are decoded. Binary values stay base64. */
export function withDecodedData(secret: KubeObject): KubeObject {
  const entries = Object.entries(isRecord(secret.data) ? secret.data : {});
  return { ...secret, data: Object.fromEntries(entries.map(([key, value]) => [key, secretText(value) ?? value])) };
}
