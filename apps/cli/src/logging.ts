import { createRequire } from "node:module";
import {
  type Counter,
  type Logger,
  mapJsonLeaves,
  type Metrics,
  parseJson,
  silentLogger,
  stringifyJson,
} from "@pratique/core";
import { hanging, maskLog } from "@pratique/reports";
import { type Command, Option } from "commander";
import type Pino from "pino";
import type PinoPretty from "pino-pretty";
import { dropUnreadOutput } from "./standard-streams.js";

export const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;

export interface LogFlags {
  logLevel: (typeof LEVELS)[number];
  logFormat?: "json" | "text";
}

export function addLogOptions(command: Command, defaultLevel: LogFlags["logLevel"]): Command {
  return command
    .addOption(new Option("--log-level <level>", "the lowest level to log").choices(LEVELS).default(defaultLevel))
    .addOption(
      new Option("--log-format <format>", "the log format; by default text on a terminal, otherwise JSON").choices([
        "json",
        "text",
      ]),
    );
}

/** A server's logger. A reader that falls behind costs it lines, and never time. */
export function createLogger(flags: LogFlags, redact?: (line: string) => string): Logger {
  let counter: Counter | undefined;
  let dropped = 0;
  dropUnreadOutput(() => {
    dropped++;
    counter?.add(1);
  });
  return Object.assign(pinoLogger(flags, redact), {
    registerMetrics(metrics: Metrics): void {
      counter = metrics.counter({ name: "log_lines_dropped_total", help: "Log lines that could not be written" });
      counter.add(dropped);
    },
  });
}

function pinoLogger({ logLevel, logFormat }: LogFlags, redact?: (line: string) => string): Logger {
  const load = createRequire(import.meta.url);
  const { isTTY } = process.stderr;
  const pretty =
    (logFormat ?? (isTTY ? "text" : "json")) === "text" &&
    (load("pino-pretty") as typeof PinoPretty).prettyFactory({
      singleLine: true,
      colorize: isTTY && !process.env.NO_COLOR,
    });
  const write = (line: string): void =>
    void process.stderr.write(pretty ? pretty(mapTexts(line, (text) => hanging(text, 4))) : line);
  return (load("pino") as typeof Pino)({ level: logLevel, base: undefined, hooks: { streamWrite: redact } }, { write });
}

/** Changes the texts in a line of JSON, which stays JSON. */
function mapTexts(line: string, change: (text: string) => string): string {
  const changed = mapJsonLeaves(parseJson(line, Infinity), (leaf) => (typeof leaf === "string" ? change(leaf) : leaf));
  return `${stringifyJson(changed)}\n`;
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
  return defer(() => pinoLogger(flags, (line) => mapTexts(line, maskLog)));
}
