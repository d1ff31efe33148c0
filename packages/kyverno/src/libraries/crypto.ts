import { createHash, randomInt } from "node:crypto";
import { func, type Library, sampleOf, spend, STRING, type ValueOrError } from "@pratique/cel";
import { withPrefix } from "./names.js";

const hashes = ["md5", "sha1", "sha256"].map((algorithm) =>
  func(algorithm, [STRING], STRING, (text: string) => {
    spend(400 + text.length * 2);
    return createHash(algorithm).update(text).digest("hex");
  }),
);

// People make passwords with it.
const random = (pattern = "[0-9a-z]{8}"): ValueOrError => sampleOf(pattern, (count) => randomInt(count));

/** Hashes and random strings. */
export const cryptoLibrary: Library = {
  overloads: [
    ...withPrefix("hash", hashes),
    ...withPrefix("random", [func("random", [], STRING, random), func("random", [STRING], STRING, random)]),
  ],
};
