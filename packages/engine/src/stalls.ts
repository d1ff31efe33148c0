import { type Logger, messageOf, nameOfFrame, onAbort } from "@pratique/core";

export interface StallOptions {
  /** It must write at once, as pino does with `sync: true`: a line that waits for the event loop would never appear. */
  log: Logger;
  /** Ends the watch. */
  signal?: AbortSignal;
  /** How long the process may be blocked before that is logged. By default 3 s. */
  afterMs?: number;
}

const BEATS_TO_A_STALL = 3;
const FRAMES_LOGGED = 5;

/**
 * The watching thread. It is text, so that no bundler has a file to find. It counts its own beats and reads no clock,
 * so a process that was suspended has not stalled. The inspector can run an expression on top of whatever the main
 * thread is doing; it is loaded only then, and opens no port.
 */
const WATCHER = `
  const { beats, beatMs, key } = require("node:worker_threads").workerData;
  for (let missed = 0, reportAt = ${BEATS_TO_A_STALL}; ; ) {
    const seen = Atomics.load(beats, 0);
    Atomics.wait(beats, 0, seen, beatMs);
    if (Atomics.load(beats, 0) !== seen) {
      missed = 0;
      reportAt = ${BEATS_TO_A_STALL};
    } else if (++missed === reportAt) {
      reportAt *= 2;
      const session = new (require("node:inspector").Session)();
      session.connectToMainThread();
      session.post("Runtime.evaluate", { expression: "globalThis[Symbol.for('" + key + "')](" + seen + ")" });
      session.disconnect();
    }
  }`;

/**
 * Logs which policy blocks the process, and where, while it still does; and again each time the stall has doubled in
 * length. It cannot end the stall. It costs one small thread, and keeps no process alive.
 */
export async function logStalls({ log, signal, afterMs = 3000 }: StallOptions): Promise<void> {
  // Imported here, so that an offline check does not pay for them.
  const [{ Worker }, { promiseHooks }] = await Promise.all([import("node:worker_threads"), import("node:v8")]);
  const beats = new Int32Array(new SharedArrayBuffer(4));
  const beatMs = afterMs / BEATS_TO_A_STALL;
  const key = `stall-${crypto.randomUUID()}`;
  let beatAt = performance.now();

  const heart = setInterval(() => {
    beatAt = performance.now();
    Atomics.add(beats, 0, 1);
  }, beatMs).unref();
  /** Whether it found code to blame. */
  const report = (seen: number): boolean => {
    if (seen !== Atomics.load(beats, 0)) return false;
    const culprit = culpritIn(framesBelow(report).slice(1));
    const blockedMs = Math.round(performance.now() - beatAt);
    log.error({ ...culprit, blockedMs }, "the process is blocked, and answers no call or probe");
    return culprit.at.length > 0;
  };
  const onStall = (seen: number): void => {
    if (report(seen)) return;
    // A loop of awaits is interrupted between two of its steps, with no stack. It shows itself by its next promise.
    const stop = promiseHooks.onInit(() => {
      stop();
      report(seen);
    }) as () => void;
  };
  Reflect.set(globalThis, Symbol.for(key), onStall);

  const watcher = new Worker(WATCHER, {
    eval: true,
    workerData: { beats, beatMs, key },
    // Without the process's preloaded modules, and with the least heap.
    execArgv: [],
    env: {},
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  watcher.on("error", (error) => log.warn({ reason: messageOf(error) }, "cannot watch for a blocked process")).unref();
  if (!signal) return;
  onAbort(signal, () => {
    clearInterval(heart);
    Reflect.deleteProperty(globalThis, Symbol.for(key));
    void watcher.terminate();
  });
}

/** Every frame below a function that is running, then those of the functions that await them. */
function framesBelow(top: (seen: number) => unknown): NodeJS.CallSite[] {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is only put back.
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Object.assign(Error, { prepareStackTrace: (_: Error, frames: unknown) => frames, stackTraceLimit: Infinity });
    const trace = { stack: [] };
    Error.captureStackTrace(trace, top);
    return trace.stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function culpritIn(frames: NodeJS.CallSite[]): { policy: string | undefined; at: string[] } {
  const names = frames.map((frame) => nameOfFrame(frame.getFunctionName()));
  const depth = names.findIndex((name) => name !== undefined);
  const places = (depth === -1 ? frames : frames.slice(0, depth))
    .filter((frame) => !/^(node:|$)/.test(frame.getFileName() ?? ""))
    .map((frame) => `${frame.getFileName() ?? ""}:${frame.getLineNumber() ?? 0}`);
  return { policy: names[depth], at: places.slice(0, FRAMES_LOGGED) };
}
