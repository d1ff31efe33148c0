import { createRequire } from "node:module";
import { type Logger, silentLogger } from "@pratique/core";
import { type Command, Option } from "commander";
import type Pino from "pino";
import type PinoPretty from "pino-pretty";

export const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;

export interface LogFlags {
  logLevel: (typeof LEVELS)[number];
  logFormat?: "json" | "text";
}

export function addLogOptions(command: Command, defaultLevel: LogFlags["logLevel"]): Command {
  return command
    .addOption(new Option("--log-level <level>", "the least that is logged").choices(LEVELS).default(defaultLevel))
    .addOption(new Option("--log-format <format>", "by default text on a terminal").choices(["json", "text"]));
}

/** Writes to standard error, and at once, so that no line is lost when the process ends. */
export function createLogger({ logLevel, logFormat }: LogFlags, redact?: (line: string) => string): Logger {
  const load = createRequire(import.meta.url);
  const pino = load("pino") as typeof Pino;
  const { isTTY } = process.stderr;
  const destination =
    (logFormat ?? (isTTY ? "text" : "json")) === "json"
      ? pino.destination({ dest: 2, sync: true })
      : (load("pino-pretty") as typeof PinoPretty)({
          destination: 2,
          sync: true,
          singleLine: true,
          colorize: isTTY && !process.env.NO_COLOR,
        });
  return pino({ level: logLevel, base: undefined, hooks: { streamWrite: redact } }, destination);
}

/** For commands that seldom log: pino is loaded for the first line that is written. */
export function deferredLogger(flags: LogFlags): Logger {
  const unwritten: readonly unknown[] = LEVELS.slice(0, LEVELS.indexOf(flags.logLevel));
  function defer(create: () => Logger): Logger {
    let logger: Logger | undefined;
    const real = (): Logger => (logger ??= create());
    const child = (...args: Parameters<Logger["child"]>): Logger => defer(() => real().child(...args));
    // Policies may use any of pino's members.
    return new Proxy(silentLogger, {
      get(silent, name: keyof Logger): unknown {
        if (name === "child") return child;
        if (unwritten.includes(name)) return Reflect.get(silent, name);
        const member: unknown = Reflect.get(real(), name);
        return typeof member === "function" ? member.bind(real()) : member;
      },
    });
  }
  return defer(() => createLogger(flags));
}
