import { Console } from "node:console";
import { Writable } from "node:stream";
import { type Logger, MAX_DEPTH } from "@pratique/core";
import type { ChannelToFront } from "../protocol.js";
import type { SharedMemory } from "../shared-memory.js";

const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

/** Has the front write its lines. Each is sent at once, so it appears even if the thread never yields again. */
export function threadLogger(channel: ChannelToFront, memory: SharedMemory, frontLevel: string): Logger {
  function loggerAt(level: string, bindings?: Record<string, unknown>): Logger {
    const least = LEVELS.indexOf(level);
    const isLevelEnabled = (name: string): boolean => LEVELS.indexOf(name) >= least;
    const at =
      (name: string) =>
      (...args: unknown[]): void => {
        if (!isLevelEnabled(name)) return;
        const [first, message, ...rest] = args;
        const given = first instanceof Error ? [{ err: first }, message ?? first.message, ...rest] : args;
        const line = given.map((arg) => copyOf(arg));
        const child = bindings && {
          bindings: copyOf(bindings) as typeof bindings,
          level: level === frontLevel ? undefined : level,
        };
        memory.awaitRoomForLine();
        channel.post("log", name, line, child);
      };
    const logger = {
      ...{ trace: at("trace"), debug: at("debug"), info: at("info") },
      ...{ warn: at("warn"), error: at("error"), fatal: at("fatal") },
      level,
      isLevelEnabled,
      bindings: () => ({ ...bindings }),
      child: (more: Record<string, unknown>, options?: { level?: string }) =>
        loggerAt(options?.level ?? level, { ...bindings, ...more }),
    };
    return logger;
  }
  return loggerAt(frontLevel);
}

/** A worker's own console needs its event loop to write, and goes round that of the process. */
export function threadConsole(channel: ChannelToFront, memory: SharedMemory): Console {
  const streamOf = (isError: boolean): Writable =>
    new Writable({
      decodeStrings: false,
      write(text: string, _encoding, done): void {
        memory.awaitRoomForLine();
        channel.post("print", text, isError);
        done();
      },
    });
  return new Console(streamOf(false), streamOf(true));
}

/** What pino would write of a value. A structured clone refuses functions, and drops `toJSON` and an error's fields. */
function copyOf(given: unknown, ancestors: readonly unknown[] = []): unknown {
  const toJson: unknown = (given as { toJSON?: unknown } | null | undefined)?.toJSON;
  const value: unknown = typeof toJson === "function" ? toJson.call(given) : given;
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (ancestors.includes(given)) return "[Circular]";
  if (ancestors.length > MAX_DEPTH) return "[Object]";
  const path = [...ancestors, given];
  if (Array.isArray(value)) return value.map((item) => copyOf(item, path));
  const fields =
    value instanceof Error
      ? { type: value.constructor.name, ...{ message: value.message, stack: value.stack }, cause: value.cause }
      : {};
  return Object.fromEntries(Object.entries({ ...fields, ...value }).map(([key, one]) => [key, copyOf(one, path)]));
}
