// A server of your own whose policies run in worker threads: `server.ts CERT_FILE KEY_FILE PORT`.
import { watchKeyPair } from "@pratique/tls";
import { startWebhookServer } from "@pratique/webhook";
import { WorkerPool } from "@pratique/worker-pool";
import { pino } from "pino";

const [certFile = "tls.crt", keyFile = "tls.key", port = "8443"] = process.argv.slice(2);
const log = pino();

const pool = new WorkerPool<{ pattern: string }>({ module: new URL("thread.js", import.meta.url), log });
await pool.load({ pattern: process.env.NAME_PATTERN ?? "^[a-z-]+$" });

const keyPair = await watchKeyPair({
  certFile,
  keyFile,
  onChange: (next) => server.setKeyPair(next),
  onError: (error) => log.error(error, "kept the last good certificate"),
});
const server = await startWebhookServer({
  admitter: pool,
  keyPair,
  port: Number(port),
  log,
  isReady: () => pool.isReady,
});
log.info({ port: server.port }, "listening");
process.once("SIGTERM", () => void server.drain().then(() => pool.stop()));
