import { connect as connectPlainly, type Socket } from "node:net";
import { connect } from "node:tls";
import { readAnswer } from "../answers.js";
import { reviewOf, UID } from "../inputs/reviews.js";
import { chosen, type Part } from "../part.js";
import { LoadTest, LOAD_TEST_COLUMNS } from "../load-test.js";
import { PATIENCE_MS, type Subject } from "../subject.js";

/** The server allows 10 s and looks once a second, and 200 handshakes take some seconds more. */
const HELD_SECONDS = 20;

const KiB = 1024;
const review = reviewOf({});
const head = (framing: string, seconds = 2): string =>
  `POST /validate?timeout=${seconds}s HTTP/1.1\r\nhost: 127.0.0.1\r\n${framing}\r\n\r\n`;
const allButOneOf = (bytes: number): Buffer =>
  Buffer.from(head(`content-length: ${bytes}`, 5) + review.padEnd(bytes - 1));

interface SlowClient {
  name: string;
  /** Speaks no TLS. */
  isPlain?: boolean;
  /** What the callers send at once. The last goes for all the rest. */
  sends(): (string | Buffer)[];
  /** What each then sends five times a second. */
  drips?: string;
  outcomes: string[];
  inShortForm?: boolean;
}

/** The start of a TLS record of 16 KiB. */
const HELLO = Buffer.from([0x16, 3, 1, 0x40, 0, 1, 0, 0x3f, 0xfc]);
const TOO_SLOW = ["refused 408", "HTTP 408"];

const SLOW_CLIENTS: SlowClient[] = [
  { name: "no handshake", isPlain: true, sends: () => [""], outcomes: ["closed"] },
  { name: "a dripping handshake", isPlain: true, sends: () => [HELLO], drips: "x", outcomes: ["closed"] },
  { name: "half of the headers", sends: () => ["POST /validate HTTP/1.1\r\nhost"], outcomes: ["HTTP 408"] },
  {
    name: "dripping headers",
    sends: () => ["POST /validate HTTP/1.1\r\nx: "],
    drips: "x",
    outcomes: ["HTTP 408", "closed"],
  },
  {
    name: "headers of 20 KiB",
    sends: () => [head(`x: ${"x".repeat(20 * KiB)}`)],
    outcomes: ["HTTP 431", "closed"],
    inShortForm: true,
  },
  { name: "no body", sends: () => [head("content-length: 5000")], outcomes: ["HTTP 408"] },
  {
    name: "half of the body",
    sends: () => [head("content-length: 5000") + review.slice(0, 1000)],
    outcomes: TOO_SLOW,
    inShortForm: true,
  },
  {
    name: "endless dripping chunks",
    sends: () => [head("transfer-encoding: chunked")],
    drips: "1\r\n \r\n",
    outcomes: ["HTTP 408", "closed"],
  },
  {
    name: "bodies that lack a byte, to fill the memory",
    sends: () => [...Array<Buffer>(3).fill(allButOneOf(31 * KiB * KiB)), allButOneOf(255 * KiB)],
    outcomes: [...TOO_SLOW, "HTTP 429"],
  },
];

export const slow: Part = {
  description: "200 clients at once that are slow in the handshake, the headers or the body",
  async run(trial) {
    const loadTest = new LoadTest(trial);
    for (const slowClient of chosen(SLOW_CLIENTS, trial)) {
      const sent = slowClient.sends();
      const call = async (subject: Subject, i: number): Promise<string> => {
        const outcome = outcomeOf(await sendSlowly(subject, slowClient, sent[i] ?? sent.at(-1) ?? ""));
        if (!slowClient.outcomes.includes(outcome)) trial.fault(slowClient.name, `a caller got "${outcome}"`);
        return outcome;
      };
      const count = trial.isShort ? 20 : 200;
      await loadTest.during(
        slowClient.name,
        (subject) => Promise.all(Array.from({ length: count }, (_, i) => call(subject, i))),
        { own: HELD_SECONDS, others: 2 },
      );
    }
    return { title: "Slow and half-sent requests", columns: LOAD_TEST_COLUMNS, rows: loadTest.rows };
  },
};

/** All that the server says before it hangs up. */
function sendSlowly({ port, ca }: Subject, { isPlain, drips }: SlowClient, first: string | Buffer): Promise<string> {
  const socket: Socket = isPlain ? connectPlainly(port, "127.0.0.1") : connect({ host: "127.0.0.1", port, ca });
  return new Promise((resolve, reject) => {
    let said = "";
    const dripping = setInterval(() => drips && said === "" && socket.write(drips), 200);
    const patience = setTimeout(() => {
      reject(new Error(`a caller was kept for ${PATIENCE_MS / 1000} s`));
      socket.destroy();
    }, PATIENCE_MS);
    socket.on("data", (chunk: Buffer) => (said += chunk.toString())).on("error", () => undefined);
    socket.on("close", () => {
      clearInterval(dripping);
      clearTimeout(patience);
      resolve(said);
    });
    socket.write(first);
  });
}

/** A caller that is still writing can be reset before it has read its answer. */
function outcomeOf(said: string): string {
  const [, status, body = ""] = /^HTTP\/1\.1 (\d+).*?\r\n\r\n(.*)$/s.exec(said) ?? [];
  return status === undefined ? "closed" : readAnswer({ status: Number(status), body }, UID).outcome;
}
