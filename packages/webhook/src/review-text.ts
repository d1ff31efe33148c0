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
 * The most structure in one object: its characters, less white space and the text within strings. That covers all the
 * JSON that fits in the 1.5 MiB that etcd stores, and a usual Pod of 5 MB; 32 MiB of `{},` would fill 700 MB of heap.
 */
const MAX_STRUCTURE = 1_600_000;

/** So many characters of text take about the heap that one of structure does. */
const TEXT_PER_STRUCTURE = 48;

/** What a review will cost in heap and time, in characters of structure. Throws a `Refusal` if that is too much, or it is too deep. */
export function weighReview(text: string): number {
  let [structure, limit, depth, deepest] = [0, MAX_STRUCTURE, 0, 0];
  for (let i = 0; i < text.length; i++) {
    const char = text.charAt(i);
    if (char === '"') {
      i = endOfJsonString(text, i);
      structure += 2;
    } else if (char > " ") {
      structure++;
      if (char === "}" || char === "]") depth--;
      else if (char === "{" || char === "[") {
        // Each member of the request has the limit to itself, and there are two objects at most.
        if (depth === ENVELOPE_DEPTH) limit = Math.min(structure + MAX_STRUCTURE, 2 * MAX_STRUCTURE);
        deepest = Math.max(deepest, ++depth);
      }
    }
    if (structure > limit) {
      throw new Refusal("too_large", "the AdmissionReview holds more values than a cluster can store", uidInHead(text));
    }
  }
  if (deepest > MAX_DEPTH + ENVELOPE_DEPTH) throw tooDeep(uidInHead(text));
  return structure + Math.ceil(text.length / TEXT_PER_STRUCTURE);
}

/** The request in a review's text. Throws a `Refusal`. One that has been weighed is not scanned again. */
export function parseReview(text: string, isWeighed = false): AdmissionRequest {
  let review: unknown;
  try {
    review = parseJson(text, isWeighed ? Infinity : MAX_DEPTH + ENVELOPE_DEPTH);
    return readAdmissionReview(review);
  } catch (error) {
    const uid = uidIn(review) ?? uidInHead(text);
    if (error instanceof NestingError) throw tooDeep(uid);
    // JSON.parse quotes the text around a fault, which can be a secret.
    const cause = error instanceof FieldError ? error.message : "it is not valid JSON";
    throw new Refusal("malformed", `cannot read the AdmissionReview: ${cause}`, uid);
  }
}

/** The uid of a review that cannot be parsed. A refusal without it is a failed call, which `Ignore` admits. */
export function uidInHead(text: string): string | undefined {
  return /"request"\s*:\s*\{\s*"uid"\s*:\s*"([^"\\]+)"/.exec(text.slice(0, HEAD_LENGTH))?.[1];
}

function tooDeep(uid: string | undefined): Refusal {
  return new Refusal("too_deep", `the object is nested more than ${MAX_DEPTH} levels deep`, uid);
}

function uidIn(review: unknown): string | undefined {
  const uid = isRecord(review) && isRecord(review.request) ? review.request.uid : undefined;
  return typeof uid === "string" && uid !== "" ? uid : undefined;
}
