/** Why the webhook answered for itself, with no verdict from the policies, and the status that says so. */
export const REFUSAL_CODES = {
  malformed: 400,
  too_deep: 400,
  too_slow: 408,
  too_large: 413,
  overloaded: 429,
  error: 500,
  timeout: 504,
} as const;

export type RefusalReason = keyof typeof REFUSAL_CODES;

export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly reason: RefusalReason,
    message: string,
    /** The review's uid, where it is known. */
    readonly uid?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** It has no uid, so it is sent as an HTTP status, after which the API server tries again. */
export function overloaded(): Refusal {
  return new Refusal("overloaded", "too many bytes of other requests are in hand; try again");
}
