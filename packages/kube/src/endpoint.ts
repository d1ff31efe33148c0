import type { RequestOptions } from "node:https";

/** What a request carries to prove who is asking, and to check who answers. Give an `agent` only to reach a proxy. */
export type Credentials = Pick<
  RequestOptions,
  "agent" | "auth" | "ca" | "cert" | "key" | "rejectUnauthorized" | "servername"
> & { headers?: Record<string, string | string[]> };

/** An API server, and the way in. */
export interface Endpoint {
  /** A URL, which may have a path. */
  server: string;
  /** Asked again every few seconds and after a refusal, so they can rotate. */
  credentials(): Promise<Credentials>;
}
