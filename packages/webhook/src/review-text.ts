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
