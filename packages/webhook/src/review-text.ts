import {
  type AdmissionRequest,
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
 * More brackets and commas than two objects of 3 MiB, the most that the API server takes, can hold. Only its escapes
 * make a review larger. Without this bound, 32 MiB of `{},` would be parsed into twenty times as much heap.
 */
const MAX_PUNCTUATION = 7_000_000;

/** The request in a review's text. Throws a `Refusal`. */
export function parseReview(text: string): AdmissionRequest {
  if (text.length > MAX_PUNCTUATION && hasTooMuchPunctuation(text)) {
    throw new Refusal("too_large", "the AdmissionReview holds more values than an API server sends", uidInHead(text));
  }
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

function hasTooMuchPunctuation(text: string): boolean {
  let count = 0;
  for (const mark of "{}[],") {
    for (let at = text.indexOf(mark); at !== -1; at = text.indexOf(mark, at + 1)) {
      if (++count > MAX_PUNCTUATION) return true;
    }
  }
  return false;
}
