import type { RequestOptions } from "node:https";

/** What a request carries to prove who is asking, and to check who answers. Give an `agent` only to reach a proxy. */
export type Credentials = Pick<
  RequestOptions,
  "agent" | "auth" | "ca" | "cert" | "key" | "rejectUnauthorized" | "servername"
> & {
  headers?: Record<string, string | string[]>;
  /** In milliseconds since 1970. From then on they are asked for again. */
  expiresAt?: number;
};

/** An API server, and the way in. */
export interface Endpoint {
  /** A URL, which may have a path. */
  server: string;
  /** Where it was found, in words for a person. */
  source?: string;
  /** Asked again every few seconds, so they can rotate, and with those that the server has just `refused`. */
  credentials(refused?: Credentials): Promise<Credentials>;
}
