import type { Server, Socket } from "node:net";

/** Each takes a millisecond or two. */
const HANDSHAKES_PER_TURN = 2;

/**
 * Holds each new connection back from the server's TLS until its first bytes have come and its turn with them. Node
 * would answer every greeting that is waiting in one turn of the event loop, and calls on open connections wait for that.
 */
export function paceHandshakes(server: Server, firstBytesWithinMs: number): void {
  const listeners = server.listeners("connection") as ((socket: Socket) => void)[];
  const waiting: Socket[] = [];

  function takeTurn(): void {
    for (const socket of waiting.splice(0, HANDSHAKES_PER_TURN)) {
      if (!socket.destroyed) for (const listener of listeners) listener.call(server, socket);
    }
    if (waiting.length > 0) setImmediate(takeTurn);
  }

  server.removeAllListeners("connection").on("connection", (socket) => {
    const timer = setTimeout(() => socket.destroy(), firstBytesWithinMs).unref();
    socket.on("error", () => socket.destroy()).once("close", () => clearTimeout(timer));
    socket.once("readable", () => {
      clearTimeout(timer);
      // A TCP health check hangs up without a word.
      if (socket.readableLength === 0) socket.destroy();
      else if (waiting.push(socket) === 1) setImmediate(takeTurn);
    });
  });
}
