import { InputError } from "./errors.js";

/** By byte-order mark, as in kubectl. Windows PowerShell's `>` writes the first. */
const ENCODINGS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** The text of a file. The error says what is wrong with it, and leaves naming it to the caller. */
export function decodeText(bytes: Buffer): string {
  const encoding = ENCODINGS[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`is not ${encoding.toUpperCase()} text; save it with the encoding UTF-8`);
  }
}
