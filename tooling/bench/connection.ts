import { once } from "node:events";
import { connect, type TLSSocket } from "node:tls";

export interface Reply {
  status: number;
  body: string;
}

/**
 * One keep-alive connection, for one request at a time and replies with a Content-Length. Node's own client costs
 * more CPU than the servers under measurement, so it could not keep them busy.
 */
export class Connection {
  #received: Buffer = Buffer.alloc(0);
  #waiting?: { resolve(reply: Reply): void; reject(error: Error): void };

  private constructor(private readonly socket: TLSSocket) {
    socket.setNoDelay().setTimeout(60_000, () => socket.destroy(new Error("the server did not answer")));
    socket.on("data", (chunk: Buffer) => this.#receive(chunk));
    socket.on("error", (error: Error) => this.#waiting?.reject(error));
    socket.on("close", () => this.#waiting?.reject(new Error("the server closed the connection")));
  }

  static async open(port: number, ca: string): Promise<Connection> {
    const socket = connect({ host: "127.0.0.1", port, ca });
    await once(socket, "secureConnect");
    return new Connection(socket);
  }

  request(method: string, path: string, body = ""): Promise<Reply> {
    const headers = `host: 127.0.0.1\r\ncontent-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}`;
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.socket.write(`${method} ${path} HTTP/1.1\r\n${headers}\r\n\r\n${body}`, (error) => error && reject(error));
    });
  }

  close(): void {
    this.socket.end();
  }

  #receive(chunk: Buffer): void {
    const bytes = (this.#received = this.#received.length === 0 ? chunk : Buffer.concat([this.#received, chunk]));
    const headEnd = bytes.indexOf("\r\n\r\n");
    if (headEnd === -1) return;
    const head = bytes.toString("latin1", 0, headEnd);
    const length = /\r\ncontent-length: (\d+)/i.exec(head)?.[1];
    if (length === undefined) {
      this.socket.destroy(new Error(`the reply has no Content-Length:\n${head}`));
    } else if (bytes.length >= headEnd + 4 + Number(length)) {
      this.#received = Buffer.alloc(0);
      this.#waiting?.resolve({ status: Number(head.split(" ", 2)[1]), body: bytes.toString("utf8", headEnd + 4) });
    }
  }
}
