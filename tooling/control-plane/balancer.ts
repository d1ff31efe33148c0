import { once } from "node:events";
import { get } from "node:https";
import { connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./loopback.js";
import { joinSockets } from "./proxy.js";

const PROBE_MS = 100;

/** Whether a replica says that it is ready. Like the kubelet, it does not check the certificate. */
export function isReady(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { host: "127.0.0.1", port, path: "/readyz", rejectUnauthorized: false, agent: false };
    get(options, (response) => resolve(response.resume().statusCode === 200)).on("error", () => resolve(false));
  });
}

/** Stands in for a Service on loopback: each new connection goes to the next replica that is ready, and stays there. */
export class Balancer {
  /** The ports of the replicas that get new connections. */
  readonly ready = new Set<number>();
  readonly #members = new Set<number>();
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((near) => this.#pass(near));
  #turn = 0;

  private constructor(readonly port: number) {}

  static async start(): Promise<Balancer> {
    const balancer = new Balancer(await freePort());
    await once(balancer.#server.listen(balancer.port, "127.0.0.1"), "listening");
    return balancer;
  }

  get url(): string {
    return `https://127.0.0.1:${this.port}`;
  }

  /** Follows the readiness of the replica on this port, until it is removed. */
  add(port: number): void {
    this.#members.add(port);
    void (async () => {
      while (this.#members.has(port)) {
        this.ready[(await isReady(port)) && this.#members.has(port) ? "add" : "delete"](port);
        await sleep(this.ready.has(port) ? 2 * PROBE_MS : PROBE_MS);
      }
    })();
  }

  remove(port: number): void {
    this.#members.delete(port);
    this.ready.delete(port);
  }

  async stop(): Promise<void> {
    this.#members.clear();
    for (const socket of this.#sockets) socket.destroy();
    await once(this.#server.close(), "close");
  }

  #pass(near: Socket): void {
    const port = [...this.ready][this.#turn++ % this.ready.size];
    if (port === undefined) near.destroy();
    else joinSockets(near, connect(port, "127.0.0.1"), this.#sockets);
  }
}
