import { gunzipSync, gzipSync } from "node:zlib";
import { BYTES, Bytes, ErrorValue, func, type Library, spend, STRING, type ValueOrError } from "@pratique/cel";
import { messageOf } from "@pratique/core";

const MAX_MIB = 8;
const MAX_BYTES = MAX_MIB * 2 ** 20;
/** Each call sets up zlib's tables and buffers. */
const STEPS_PER_CALL = 20_000;

function compress(text: string): Bytes {
  spend(STEPS_PER_CALL + text.length * 10);
  return new Bytes(gzipSync(text));
}

function decompress({ bytes }: Bytes): ValueOrError {
  spend(STEPS_PER_CALL + bytes.length * 2);
  let plain: Buffer;
  try {
    plain = gunzipSync(bytes, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    // Deflate shrinks by about a thousand at most.
    spend(Math.min(bytes.length * 1000, MAX_BYTES) * 3);
    const reason = error instanceof RangeError ? `the result is larger than ${MAX_MIB} MiB` : messageOf(error);
    return new ErrorValue(`gzip.decompress: ${reason}`);
  }
  spend(plain.length * 3);
  return plain.toString();
}

export const gzipLibrary: Library = {
  overloads: [func("gzip.compress", [STRING], BYTES, compress), func("gzip.decompress", [BYTES], STRING, decompress)],
};
