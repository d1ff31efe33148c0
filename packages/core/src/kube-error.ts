/** The body of the API server's refusals. */
export interface KubeStatus {
  code?: number;
  reason?: string;
  message?: string;
  /** Of a list whose snapshot has expired: the token with which it can go on in a newer one. */
  metadata?: { continue?: string };
  details?: { name?: string; kind?: string; causes?: { reason?: string; field?: string; message?: string }[] };
}

export interface KubeFailure {
  /** The HTTP status, or 0 if no reply came. Without a reply, a write may or may not have happened. */
  code: number;
  /**
   * The API server's word (`NotFound`, `AlreadyExists`, `Conflict`, `Forbidden`, `Invalid`, `Expired`, ...), or the
   * client's: `Unreachable`, `DeadlineExceeded`, `KindNotServed`, `BadRequest`, `BadReply`.
   */
  reason: string;
  status?: KubeStatus;
  cause?: unknown;
}

/** A call to the API server failed. */
export class KubeError extends Error {
  override readonly name = "KubeError";
  readonly code: number;
  readonly reason: string;
  readonly status: KubeStatus | undefined;

  constructor(message: string, { code, reason, status, cause }: KubeFailure) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.reason = reason;
    this.status = status;
  }
}

/** With reasons: whether it has one of them. Goes by name, since a policy can bring its own copy of this package. */
export function isKubeError(error: unknown, ...reasons: string[]): error is KubeError {
  if (!(error instanceof Error) || error.name !== "KubeError") return false;
  return reasons.length === 0 || ("reason" in error && reasons.includes(String(error.reason)));
}
