import { func, type Library } from "../library.js";
import { spend } from "../meter.js";
import { Bytes } from "../values/text.js";
import { BYTES, STRING } from "../values/types.js";
import { fail, type ValueOrError } from "../values/value.js";

/** Node's decoder skips what is not base64. Go's skips only line breaks, and takes either full padding or none. */
function decode(given: string): ValueOrError {
  spend(20 + given.length * 3);
  const text = given.replace(/[\r\n]/g, "");
  const isWhole = text.endsWith("=") ? text.length % 4 === 0 : text.length % 4 !== 1;
  return isWhole && /^[A-Za-z\d+/]*={0,2}$/.test(text)
    ? new Bytes(Buffer.from(text, "base64"))
    : fail("illegal base64 data");
}

/** cel-go's `base64`, which Kubernetes lacks. */
export const encodersLibrary: Library = {
  overloads: [
    func("base64.encode", [BYTES], STRING, (bytes: Bytes) => bytes.toJson()),
    func("base64.decode", [STRING], BYTES, decode),
  ],
};
