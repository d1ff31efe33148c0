import type { ServerResponse } from "node:http";
import type { Server, Socket } from "node:net";

/**
 * A server's open connections and the calls on them. Node's own `close` would wait for connections that have never
 * carried a call, and the API server keeps some of those for 90 s.
 */
export class Connections {
  readonly #sockets = new Set<Socket>();
  readonly #unanswered = new Set<ServerResponse>();
  #keepAlive = true;
  #onIdle?: () => void;

  constructor(server: Server) {
    server.on("connection", (socket) => {
      this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
    });
  }

  track(response: ServerResponse): void {
    if (!this.#keepAlive) response.shouldKeepAlive = false;
    this.#unanswered.add(response);
    response.on("close", () => {
      this.#unanswered.delete(response);
      if (this.#unanswered.size === 0) this.#onIdle?.();
    });
  }

  /** Every reply from now on says `Connection: close`, which moves callers away without losing a call. */
  stopKeepingAlive(): void {
    this.#keepAlive = false;
    for (const response of this.#unanswered) response.shouldKeepAlive = false;
  }

  /** Cuts every connection, once no call is in flight or the time is up. Resolves to the number of calls cut. */
  async closeWhenIdle(timeoutMs: number): Promise<number> {
    let timer: NodeJS.Timeout | undefined;
    if (this.#unanswered.size > 0) {
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
        timer = setTimeout(resolve, timeoutMs);
      });
    }
    clearTimeout(timer);
    const cut = this.#unanswered.size;
    for (const socket of this.#sockets) socket.destroy();
    return cut;
  }
}
