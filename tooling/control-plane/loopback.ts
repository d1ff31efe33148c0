import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PORTS_PER_WORKER = 500;
let offset = Math.floor(Math.random() * PORTS_PER_WORKER);

/** A free port from below the ephemeral range, so that no outgoing connection takes it while its server restarts. */
export async function freePort(): Promise<number> {
  // A port stays unbound for a while, so each test worker has a range of its own, and goes through it in order.
  const first = 10_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 40) * PORTS_PER_WORKER;
  for (let attempt = 0; attempt < PORTS_PER_WORKER; attempt++) {
    const port = first + (offset++ % PORTS_PER_WORKER);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
      await once(server.close(), "close");
      return port;
    } catch {
      continue;
    }
  }
  throw new Error("found no free port");
}

/** Polls until `probe` gives something truthy without throwing. */
export async function eventually<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = 60_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(100);
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}
