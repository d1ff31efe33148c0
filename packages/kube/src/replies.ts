import { type IncomingMessage, STATUS_CODES } from "node:http";
import { text } from "node:stream/consumers";
import {
  isRecord,
  KubeError,
  type KubeStatus,
  messageOf,
  NestingError,
  parseJson,
  type WatchEvent,
} from "@pratique/core";

const EXACT_DEPTH = 1000;
const QUOTED_LENGTH = 200;

/** `what` names the request in errors: `GET /api/v1/pods`. */
export async function readBody(reply: IncomingMessage, what: string): Promise<unknown> {
  const body = await text(reply);
  return body !== "" && reply.headers["content-type"]?.includes("json") ? parse(body, what) : body;
}

export async function readRefusal(reply: IncomingMessage, what: string): Promise<KubeError> {
  const body = await readBody(reply, what).catch(() => "");
  const code = reply.statusCode ?? 0;
  if (isRecord(body) && body.kind === "Status") return fromStatus({ ...body, code }, what);
  // Not from the API server's own handlers, but from its router or a proxy.
  const words = typeof body === "string" ? body.trim().slice(0, QUOTED_LENGTH) : "";
  return new KubeError(`${what}: HTTP ${code} ${words}`.trimEnd(), { code, reason: reasonFor(code) });
}

export async function* readEvents(reply: IncomingMessage, what: string): AsyncGenerator<WatchEvent> {
  let started = "";
  for await (const chunk of reply.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n");
    lines[0] = started + (lines[0] ?? "");
    started = lines.pop() ?? "";
    for (const line of lines) if (line !== "") yield toEvent(parse(line, what), what);
  }
  if (started !== "") throw badReply(what, "the watch ended inside an event");
}

/** For a request that is refused before it is sent. */
export function badRequest(fault: string): KubeError {
  return new KubeError(fault, { code: 400, reason: "BadRequest" });
}

export function badReply(what: string, fault: string): KubeError {
  return new KubeError(`${what}: ${fault}`, { code: 0, reason: "BadReply" });
}

export function unreachable(what: string, cause: unknown): KubeError {
  return new KubeError(`${what}: ${messageOf(cause)}`, { code: 0, reason: "Unreachable", cause });
}

function toEvent(event: unknown, what: string): WatchEvent {
  if (!isRecord(event) || !isRecord(event.object)) throw badReply(what, "the watch sent a line that is no event");
  if (event.type === "ERROR") throw fromStatus(event.object, what);
  return event as unknown as WatchEvent;
}

function fromStatus(status: KubeStatus, what: string): KubeError {
  const { code = 500, message = `HTTP ${code}` } = status;
  return new KubeError(`${what}: ${message}`, { code, reason: status.reason || reasonFor(code), status });
}

function reasonFor(code: number): string {
  return STATUS_CODES[code]?.replaceAll(" ", "") ?? "Unknown";
}

function parse(json: string, what: string): unknown {
  try {
    return parseJson(json, EXACT_DEPTH);
  } catch (error) {
    // Anyone who may write a custom resource can nest it 10,000 deep. That must not make its whole kind unreadable.
    if (error instanceof NestingError) return JSON.parse(json);
    throw badReply(what, "the reply is not valid JSON");
  }
}
