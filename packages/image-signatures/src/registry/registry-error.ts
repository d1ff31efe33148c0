/**
 * `unavailable` and `unauthorized` say nothing of the image, so they are thrown. `not-found` and `invalid` are answers:
 * whoever can push could cause them, so they must never pass for an outage.
 */
export type RegistryFailure = "unavailable" | "unauthorized" | "not-found" | "invalid";

export class RegistryError extends Error {
  override readonly name = "RegistryError";

  constructor(
    readonly code: RegistryFailure,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function isOutage(error: unknown): error is RegistryError & { code: "unavailable" | "unauthorized" } {
  return error instanceof RegistryError && (error.code === "unavailable" || error.code === "unauthorized");
}
