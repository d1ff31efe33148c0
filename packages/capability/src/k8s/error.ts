import { STATUS_CODES } from "node:http";
import { isKubeError, type KubeError, type KubeStatus } from "@pratique/core";

/** What a failed `K8s()` call rejects with. It has the members of a failed `fetch`. */
export class K8sError extends Error {
  override readonly name = "K8sError";
  readonly ok = false;
  /** The HTTP status. 400 if no reply came. */
  readonly status: number;
  readonly statusText: string;
  readonly data: KubeStatus & { message: string; reason: string };

  constructor(cause: KubeError) {
    super(cause.message, { cause });
    this.status = cause.code || 400;
    this.statusText = STATUS_CODES[cause.code] ?? cause.reason;
    this.data = { code: this.status, message: cause.message, ...cause.status, reason: cause.reason };
  }
}

export async function withK8sErrors<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw isKubeError(error) ? new K8sError(error) : error;
  }
}
