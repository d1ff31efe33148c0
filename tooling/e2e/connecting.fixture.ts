import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { joinSockets } from "../control-plane/index.js";

/** An HTTP proxy that leads to one loopback port, whatever it is asked for. `asked` has each HOST:PORT. */
export async function startTunnel(port) {
  const [asked, sockets] = [[], new Set()];
  const server = createServer().on("connect", ({ url }, near) => {
    asked.push(url);
    near.write("HTTP/1.1 200 OK\r\n\r\n");
    joinSockets(near, connect(port, "127.0.0.1"), sockets);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function stop() {
    for (const socket of sockets) socket.destroy();
    server.close();
  }
  return { url: `http://127.0.0.1:${server.address().port}`, asked, stop };
}

/** An exec plugin that prints the lines of the file `answers` beside it in turn, and notes what it was told in `calls`. */
export const EXEC_PLUGIN = `#!/bin/sh
cd "$(dirname "$0")"
echo "$KUBERNETES_EXEC_INFO" >> calls
sed -n "$(wc -l < calls | tr -d ' ')p" answers
`;

export const EXEC_VERSION = "client.authentication.k8s.io/v1";

export const execAnswers = (...statuses) =>
  statuses
    .map((status) => `${JSON.stringify({ apiVersion: EXEC_VERSION, kind: "ExecCredential", status })}\n`)
    .join("");

/** From maps by name. */
export function kubeconfigOf({ current, ...maps }) {
  const list = (key) => Object.entries(maps[`${key}s`] ?? {}).map(([name, value]) => ({ name, [key]: value }));
  const lists = { clusters: list("cluster"), users: list("user"), contexts: list("context") };
  return { apiVersion: "v1", kind: "Config", "current-context": current, ...lists };
}
