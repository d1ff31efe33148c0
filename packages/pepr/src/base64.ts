import { setOwn } from "@pratique/core";

interface WithData {
  data?: Record<string, string>;
}

/** Printable ASCII and white space. */
export const isAscii = /^[\s -~]*$/;

export function base64Encode(text: string): string {
  return Buffer.from(text).toString("base64");
}

export function base64Decode(encoded: string): string {
  return Buffer.from(encoded, "base64").toString();
}

/** Decodes the values of `data` that are ASCII text, in place. Returns the keys that it left encoded. */
export function convertFromBase64Map(object: WithData): string[] {
  const data = (object.data ??= {});
  const left: string[] = [];
  for (const [key, value] of Object.entries(data)) {
    const text = base64Decode(value);
    if (isAscii.test(text)) setOwn(data, key, text);
    else left.push(key);
  }
  return left;
}

/** Encodes the values of `data`, in place, except those of the keys in `skip`. */
export function convertToBase64Map(object: WithData, skip: readonly string[] = []): void {
  const data = (object.data ??= {});
  for (const [key, value] of Object.entries(data)) if (!skip.includes(key)) setOwn(data, key, base64Encode(value));
}
