import { type Format, FORMATS, outputColors, renderReport, type Report } from "@pratique/reports";
import { type Command, Option } from "commander";
import { letReaderLeave } from "./standard-streams.js";

export interface OutputFlags<More = never> {
  output: Format | More;
}

export function addOutputOption(command: Command, formats: readonly string[] = FORMATS): Command {
  const option = new Option("-o, --output <format>", "the output format");
  return command.addOption(option.choices(formats).default("text"));
}

export async function printReport(report: Report, format: Format): Promise<void> {
  if (format === "text") letReaderLeave();
  process.stdout.write(
    await renderReport(report, format, { colors: outputColors(), indent: process.stdout.isTTY ? 2 : 0 }),
  );
}
