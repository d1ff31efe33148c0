import {
  type AdmissionRequest,
  endOfJsonString,
  FieldError,
  isRecord,
  MAX_DEPTH,
  NestingError,
  parseJson,
  readAdmissionReview,
} from "@pratique/core";
import { Refusal } from "./refusal.js";

/** The review and its request, which hold the object. */
const ENVELOPE_DEPTH = 2;

/** The API server writes the uid well within this many bytes. */
export const HEAD_LENGTH = 1024;

/**
 * For one object. JSON has two marks in three bytes at most, so this covers all that fits in the 1.5 MiB that etcd
 * stores. Without it, 32 MiB of `{},` would fill 700 MB of heap.
 */
const MAX_MARKS = 1_100_000;

/** About as much heap as a value takes. */
const CHARACTERS_PER_MARK = 64;

/** A long integer is dear too. At this rate `0,` is as dense as `{},`. */
const DIGITS_PER_MARK = 3;

/**
 * What a review will cost in heap and time, by its length and its marks: the `{`, `[`, `,`, `:` and digits outside its
 * strings. Throws a `Refusal` if that is too much.
 */
export function weighReview(text: string): number {
  let [marks, limit, depth] = [0, MAX_MARKS, 0];
  for (let i = 0; i < text.length; i++) {
    const char = text.charAt(i);
    if (char === '"') i = endOfJsonString(text, i);
    else if (char === "}" || char === "]") depth--;
    else if (char === "," || char === ":") marks++;
    else if (char >= "0" && char <= "9") marks += 1 / DIGITS_PER_MARK;
    else if (char === "{" || char === "[") {
      // Each member of the request has the limit to itself, and there are two objects at most.
      if (depth++ === ENVELOPE_DEPTH) limit = Math.min(marks + MAX_MARKS, 2 * MAX_MARKS);
      marks++;
    }
    if (marks > limit) {
      throw new Refusal("too_large", "the AdmissionReview holds more values than a cluster can store", uidInHead(text));
    }
  }
  return Math.ceil(marks + text.length / CHARACTERS_PER_MARK);
}

/** The request in a review's text. Throws a `Refusal`. */
export function parseReview(text: string): AdmissionRequest {
  let review: unknown;
  try {
    review = parseJson(text, MAX_DEPTH + ENVELOPE_DEPTH);
    return readAdmissionReview(review);
  } catch (error) {
    const uid = uidIn(review) ?? uidInHead(text);
    if (error instanceof NestingError) {
      throw new Refusal("too_deep", `the object is nested more than ${MAX_DEPTH} levels deep`, uid);
    }
    // JSON.parse quotes the text around a fault, which can be a secret.
    const cause = error instanceof FieldError ? error.message : "it is not valid JSON";
    throw new Refusal("malformed", `cannot read the AdmissionReview: ${cause}`, uid);
  }
}

/** The uid of a review that cannot be parsed. A refusal without it is a failed call, which `Ignore` admits. */
export function uidInHead(text: string): string | undefined {
  return /"request"\s*:\s*\{\s*"uid"\s*:\s*"([^"\\]+)"/.exec(text.slice(0, HEAD_LENGTH))?.[1];
}

function uidIn(review: unknown): string | undefined {
  const uid = isRecord(review) && isRecord(review.request) ? review.request.uid : undefined;
  return typeof uid === "string" && uid !== "" ? uid : undefined;
}
