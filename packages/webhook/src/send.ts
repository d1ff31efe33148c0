import type { OutgoingHttpHeaders, ServerResponse } from "node:http";

/** Sends one line of plain text, unless the server that we are part of has answered already. */
export function sendText(response: ServerResponse, code: number, line: string, headers?: OutgoingHttpHeaders): void {
  if (response.headersSent) return;
  const body = `${line}\n`;
  response.writeHead(code, {
    "content-type": "text/plain; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    ...headers,
  });
  response.end(body);
}
