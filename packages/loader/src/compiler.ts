import { once } from "node:events";
import { createRequire } from "node:module";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { TransformOptions, TransformResult } from "jiti";

/** Long enough that one thread serves all the loads of a test run. */
const IDLE_MS = 1000;
const ANSWER_MS = 120_000;

/** The compiling thread. It is text, so that no bundler has a file to find. */
const COMPILER = `
  const { parentPort, workerData: { jitiFile, port, answered } } = require("node:worker_threads");
  const compile = (options) => require(jitiFile).createJiti(jitiFile, { fsCache: false }).transform(options);
  port.on("message", (options) => {
    try {
      port.postMessage({ code: compile(options) });
    } catch (error) {
      port.postMessage({ error });
    }
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
  compile({ source: "export {}", filename: "first.ts", ts: true });
  parentPort.postMessage("ready");`;

interface Thread {
  worker: Worker;
  port: MessagePort;
  answered: Int32Array;
  ready: Promise<unknown>;
  idle?: NodeJS.Timeout;
}

let current: Thread | undefined;

/** Waits for the compiler to load, which `compile` would do with the event loop blocked. */
export async function prepareCompiler(): Promise<void> {
  const thread = (current ??= startThread());
  clearTimeout(thread.idle);
  thread.worker.ref();
  await thread.ready.finally(() => release(thread));
}

/**
 * jiti's `transform`, in a thread that ends when it is idle. In the main thread, the compiler would stay in memory for
 * good. It blocks, since `require` does.
 */
export function compile(options: TransformOptions): TransformResult {
  const thread = (current ??= startThread());
  Atomics.store(thread.answered, 0, 0);
  thread.port.postMessage(options);
  Atomics.wait(thread.answered, 0, 0, ANSWER_MS);
  const answer = receiveMessageOnPort(thread.port)?.message as TransformResult | undefined;
  if (!answer) {
    stop(thread);
    throw new Error("the compiler gave no answer");
  }
  release(thread);
  if (answer.error) throw answer.error;
  return answer;
}

function startThread(): Thread {
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { jitiFile: createRequire(import.meta.url).resolve("jiti"), port: port2, answered };
  const worker = new Worker(COMPILER, { eval: true, execArgv: [], workerData, transferList: [port2] });
  const thread = { worker, port, answered, ready: once(worker, "message") };
  // Whoever waits for the thread learns of its failure.
  thread.ready.catch(() => undefined);
  worker.on("error", () => stop(thread));
  return thread;
}

function release(thread: Thread): void {
  thread.worker.unref();
  clearTimeout(thread.idle);
  thread.idle = setTimeout(stop, IDLE_MS, thread).unref();
}

function stop(thread: Thread): void {
  if (current === thread) current = undefined;
  void thread.worker.terminate();
}
