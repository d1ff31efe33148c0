import { Console } from "node:console";
import { writeFileSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { Writable } from "node:stream";
import { maskLog, printable, withoutCiCommands } from "@pratique/reports";
import { LogBacklog } from "./log-backlog.js";

type StandardStream = NodeJS.WriteStream & { fd: number; _handle?: { setBlocking?(blocking: boolean): unknown } };

const streams = (): StandardStream[] => [process.stdout, process.stderr];

let failure: Error | undefined;
let readerMayLeave = false;

/** Makes every write whole or a known failure, and keeps whatever reaches standard error from driving a CI runner. */
export function guardStandardStreams(): void {
  for (const stream of streams()) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE" && readerMayLeave) return;
      const name = stream === process.stdout ? "standard output" : "standard error";
      failure ??= new Error(`cannot write to ${name}, so it is incomplete: ${error.message}`);
    });
    // Node writes to a file once and ignores how much was taken, so a disk that fills up gives no error.
    if (!((stream as object) instanceof Socket)) redirect(stream, (bytes) => writeFileSync(stream.fd, bytes));
  }

  const write = process.stderr.write.bind(process.stderr) as (chunk: unknown, ...rest: unknown[]) => boolean;
  process.stderr.write = (chunk: unknown, ...rest: unknown[]): boolean =>
    write(typeof chunk === "string" ? withoutCiCommands(chunk) : chunk, ...rest);

  // Standard output holds results alone, whatever a policy prints.
  const printed = new Writable({
    decodeStrings: false,
    write(text: string, _encoding, done): void {
      process.stderr.write(printable(maskLog(text)));
      done();
    },
  });
  globalThis.console = new Console(printed);
}

/** For a report that people read: one who stops after the first lines, as with `head`, changes no verdict. */
export function letReaderLeave(): void {
  readerMayLeave = true;
}

/** Waits until all output is out. Gives the first write that failed. */
export async function flushStandardStreams(): Promise<Error | undefined> {
  for (const stream of streams()) {
    // An empty write to a closed socket would fail, though nothing was lost.
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write("", resolve));
  }
  // A stream tells of its error after the write's callback.
  await new Promise((resolve) => setImmediate(resolve));
  return failure;
}

/** For a server, which must go on whether or not its output is read. */
export function dropUnreadOutput(onDrop: () => void): void {
  for (const stream of streams()) {
    const backlog = new LogBacklog((bytes) => {
      // Node makes a terminal blocking, as it does a pipe that any child inherits, and has no public way back.
      stream._handle?.setBlocking?.(false);
      return writeSync(stream.fd, bytes);
    }, onDrop);
    redirect(stream, (bytes) => backlog.add(bytes));
    process.once("exit", () => backlog.drain());
  }
}

function redirect(stream: StandardStream, write: (bytes: Buffer) => void): void {
  stream._writev = undefined;
  stream._write = (chunk: Buffer | string, encoding, done): void => {
    try {
      write(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);
    } catch (error) {
      done(error as Error);
      return;
    }
    done();
  };
}
