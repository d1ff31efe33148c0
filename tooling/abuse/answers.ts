import { once } from "node:events";
import { request } from "node:https";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Reply } from "../bench/connection.js";
import { PATIENCE_MS, type Subject } from "./subject.js";

export interface Answer {
  /** `allowed`, `denied` by a policy, or the code with which the server itself refused. */
  outcome: string;
  message: string;
  patch?: { path: string; value?: unknown }[];
}

interface Response {
  uid: string;
  allowed: boolean;
  status?: { code: number; message: string };
  patch?: string;
}

/** What the API server would make of a reply. Throws for one that it could not use. */
export function readAnswer({ status, body }: Reply, uid: string): Answer {
  if (status !== 200) return { outcome: `HTTP ${status}`, message: body };
  const { response } = JSON.parse(body) as { response: Response };
  if (response.uid !== uid) throw new Error(`the answer to ${uid} has the uid ${response.uid}`);
  const { code, message = "" } = response.status ?? {};
  return {
    outcome: response.allowed ? "allowed" : message.startsWith("pratique: ") ? `refused ${code ?? ""}` : "denied",
    message,
    get patch() {
      return JSON.parse(Buffer.from(response.patch ?? btoa("[]"), "base64").toString()) as Answer["patch"];
    },
  };
}

/** One call on a connection of its own. As the API server does, it stops sending once it has been answered. */
export async function post({ port, ca }: Subject, path: string, body: Buffer): Promise<Reply> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const outgoing = request({ host: "127.0.0.1", port, ca, path, method: "POST", agent: false, signal });
  try {
    outgoing.setHeader("connection", "keep-alive").setHeader("content-length", body.length);
    Readable.from(piecesOf(body)).pipe(outgoing.on("error", () => undefined));
    const [incoming] = (await once(outgoing, "response")) as [Readable & { statusCode: number }];
    return { status: incoming.statusCode, body: await text(incoming) };
  } finally {
    outgoing.destroy();
  }
}

/** Written whole, each of 200 bodies would be encrypted whole before any answer was read. */
function* piecesOf(body: Buffer): Generator<Buffer> {
  for (let at = 0; at < body.length; at += 65_536) yield body.subarray(at, at + 65_536);
}

/** `3 allowed, 197 HTTP 429` */
export function tally(outcomes: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const outcome of outcomes.toSorted()) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return [...counts].map(([outcome, count]) => (outcomes.length === 1 ? outcome : `${count} ${outcome}`)).join(", ");
}
