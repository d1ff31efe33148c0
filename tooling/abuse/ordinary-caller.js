// The thread that sends ordinary calls. In the abuser's own, they would be timed with its handshakes and its encryption.
import { once } from "node:events";
import { Agent, request } from "node:https";
import { performance } from "node:perf_hooks";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";

const { port, ca, calls } = workerData;
const agent = new Agent({ ca, keepAlive: true, maxSockets: 1 });
let socket;

async function send(method, path, body) {
  const start = performance.now();
  const outgoing = request({ host: "127.0.0.1", port, agent, method, path, timeout: 60_000 });
  outgoing.on("timeout", () => outgoing.destroy(new Error("the server did not answer")));
  const [incoming] = await once(outgoing.end(body), "response");
  if (outgoing.socket !== (socket ??= outgoing.socket)) throw new Error("the server closed the connection");
  return { status: incoming.statusCode, body: await text(incoming), seconds: (performance.now() - start) / 1000 };
}

let hasEnded = false;
parentPort.once("message", () => (hasEnded = true));
await send("GET", "/healthz");
parentPort.postMessage("connected");

const rounds = [];
for (let isLast = false; !isLast;) {
  await sleep(20);
  isLast = hasEnded;
  const replies = [];
  for (const { path, body } of calls) replies.push(await send("POST", path, body));
  rounds.push(replies);
}
parentPort.postMessage(rounds);
agent.destroy();
