import { stringifyJson } from "@pratique/core";
import { type Command, Option } from "commander";

export interface OutputFlags {
  output: "text" | "json";
}

export function addOutputOption(command: Command): Command {
  const option = new Option("-o, --output <format>", "text for people, json for programs");
  return command.addOption(option.choices(["text", "json"]).default("text"));
}

export function printJson(report: object): void {
  process.stdout.write(`${stringifyJson(report, process.stdout.isTTY ? 2 : undefined)}\n`);
}
