import { isRecord, type Logger } from "@pratique/core";
import type { ChannelToThread } from "../protocol.js";
import type { SharedMemory } from "../shared-memory.js";

const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal"] as const;

/** The members of pino that `Logger` leaves out. */
type Pino = Record<string, (...args: unknown[]) => void> & { child(bindings: object, options?: object): Pino };

export function levelOf(log: Logger): string {
  return LEVELS.find((level) => log.isLevelEnabled?.(level) !== false) ?? "silent";
}

/** Writes what a thread logs and prints. */
export function relayLog(channel: ChannelToThread, memory: SharedMemory, log: Logger): void {
  const root = log as unknown as Pino;
  channel.handle({
    log(level, args, child) {
      memory.noteLineRead();
      const [fields] = args;
      // pino takes an error's type from its class, which the copy has lost, or else from its name.
      if (isRecord(fields) && isRecord(fields.err) && "type" in fields.err)
        Object.defineProperties(fields.err, { constructor: { value: undefined }, name: { value: fields.err.type } });
      const options = child?.level === undefined ? undefined : { level: child.level };
      (child ? root.child(child.bindings, options) : root)[level]?.(...args);
    },
    print(text, isError) {
      memory.noteLineRead();
      console[isError ? "error" : "log"]("%s", text.replace(/\n$/, ""));
    },
  });
}
