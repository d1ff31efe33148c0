import { messageOf } from "@pratique/core";
import picocolors from "picocolors";

export type Colors = ReturnType<typeof picocolors.createColors>;

export const NO_COLORS: Colors = picocolors.createColors(false);

/** Colour on a terminal, or wherever FORCE_COLOR asks for it, but never under NO_COLOR. */
export function outputColors(): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY && TERM !== "dumb";
  return picocolors.createColors(!NO_COLOR && wanted);
}

/**
 * One character of each command that a CI runner obeys in a job's output: GitHub's `::name` at the start of a line,
 * however indented, and `##[name]`, `##vso[` or `##teamcity[` anywhere. No command's name starts as `::1` or `::/0` do.
 */
const CI_COMMAND = /:(?=:(?![\d/]))(?<=^\s*:)|#(?<=##)(?=\w*\[)/gm;

const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** By default with an escape that keeps the meaning of a JSON string, and of a YAML one in double quotes. */
export function withoutCiCommands(text: string, escape = unicodeEscape): string {
  return text.replace(CI_COMMAND, escape);
}

/** Shows control characters as escapes. Line breaks stay. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, unicodeEscape);
}

/** Users' text, such that it can drive neither a terminal nor a CI runner. */
export function printable(text: string): string {
  return withoutCiCommands(withoutControls(text));
}

/** Printable text whose later lines are indented, so that none can pass for a line of the report. */
export function hanging(text: string, indent: number): string {
  return printable(text).replaceAll("\n", `\n${" ".repeat(indent)}`);
}

export function printNotice(message: string): void {
  process.stderr.write(`notice: ${hanging(message, 8)}\n`);
}

export function printError(error: unknown): void {
  process.stderr.write(`error: ${printable(messageOf(error))}\n`);
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
