import type { Logger } from "@pratique/core";
import { type Command, Option } from "commander";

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
export async function createLogger(
  { logLevel, logFormat }: LogFlags,
  redact?: (line: string) => string,
): Promise<Logger> {
  const { default: pino } = await import("pino");
  const { isTTY } = process.stderr;
  const destination =
    (logFormat ?? (isTTY ? "text" : "json")) === "json"
      ? pino.destination({ dest: 2, sync: true })
      : (await import("pino-pretty")).default({
          destination: 2,
          sync: true,
          singleLine: true,
          colorize: isTTY && !process.env.NO_COLOR,
        });
  const logger = pino({ level: logLevel, base: undefined, hooks: { streamWrite: redact } }, destination);
  return logger;
}
