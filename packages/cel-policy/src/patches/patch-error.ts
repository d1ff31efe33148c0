/** Why a mutation was not made. */
export class PatchError extends Error {
  override readonly name = "PatchError";

  constructor(
    message: string,
    /**
     * A `failure` follows the `failurePolicy`. What is `fatal` denies even under `Ignore`, as on the API server. What is
     * `unsupported` the API server would have managed, so under `Ignore` it still warns.
     */
    readonly severity: "failure" | "fatal" | "unsupported" = "failure",
  ) {
    super(message);
  }
}
