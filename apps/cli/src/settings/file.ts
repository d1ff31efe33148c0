import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { didYouMean, FieldError, InputError, isRecord, messageOf, within } from "@pratique/core";
import { readRecords } from "@pratique/loader";
import { printNotice } from "@pratique/reports";
import type { Command, Option } from "commander";
import { ListOption } from "../policy-flags.js";
import { parseValues, sections, settingsOf, sharedSettings, sharedSettingsOf, takesValue } from "./options.js";

type Settings = Record<string, unknown>;

/** Sets each option that no flag or variable has set. The whole file is checked, whichever command runs. */
export async function readOptionsFromFile(
  file: string,
  isNamed: boolean,
  command: Command,
  program: Command,
): Promise<void> {
  const settings = await readSettings(file, isNamed);
  const folder = dirname(file);
  within(file, () => {
    checkSettings(settings, program);
    const section = sections(program).has(command.name()) ? settings[command.name()] : undefined;
    const shared = sharedSettingsOf(command);
    for (const [key, option] of settingsOf(command)) {
      const name = option.attributeName();
      if (["cli", "env"].includes(command.getOptionValueSource(name) ?? "")) continue;
      const own = isRecord(section) ? section[key] : undefined;
      const value = own ?? (shared.has(key) && offers(option, settings[key]) ? settings[key] : undefined);
      if (value != null) command.setOptionValueWithSource(name, parse(option, value, key, folder), "config");
    }
  });
}

async function readSettings(file: string, isNamed: boolean): Promise<Settings> {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${file} is a folder; --config takes a file`);
  }
  const [first, second] = await readRecords([file], { wanted: () => true, listField: "policies" });
  // Pratique's own rendered chart, or a policy, may well have this name.
  if (!isNamed && isManifest(first?.value)) {
    printNotice(`${file} holds Kubernetes objects, so no settings are read from it`);
    return {};
  }
  if (second) throw new InputError(`${second.source}: the settings must be one YAML document`);
  if (!first) return {};
  if (isRecord(first.value)) return first.value;
  throw new InputError(`${first.source}: the settings must be a map, such as "presets: [recommended]"`);
}

function isManifest(value: unknown): boolean {
  return isRecord(value) && "apiVersion" in value && "kind" in value && ("metadata" in value || "items" in value);
}

/** A shared `output: sarif` is for the commands that have that format. */
function offers(option: Option, value: unknown): boolean {
  return option.attributeName() !== "output" || option.argChoices?.includes(value as string) === true;
}

function checkSettings(settings: Settings, program: Command): void {
  const [shared, commands] = [sharedSettings(program), sections(program)];
  for (const [key, value] of Object.entries(settings)) {
    const [options, command] = [shared.get(key), commands.get(key)];
    if (options) checkValue(options, value, key);
    else if (command) checkSection(command, value);
    else throw unknownKey(key, key, [...shared.keys(), ...commands.keys()], "COMMAND");
  }
}

function checkSection(command: Command, section: unknown): void {
  if (section === null) return;
  if (!isRecord(section)) throw new FieldError(command.name(), "must be a map of that command's options");
  const settings = settingsOf(command);
  for (const [key, value] of Object.entries(section)) {
    const [option, field] = [settings.get(key), `${command.name()}.${key}`];
    if (!option) throw unknownKey(field, key, [...settings.keys()], command.name());
    checkValue([option], value, field);
  }
}

function unknownKey(field: string, key: string, known: string[], command: string): FieldError {
  const hint = didYouMean(key, known) || `; the keys are the options of "pratique ${command} --help", in camelCase`;
  return new FieldError(field, `unknown key${hint}`);
}

/** Commands differ in what they take, so one that accepts the value is enough. */
function checkValue(options: readonly Option[], value: unknown, field: string): void {
  if (value === null) return;
  const errors: unknown[] = [];
  for (const option of options) {
    try {
      return void parse(option, value, field);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

/** By the option's own parser, so that the file takes exactly what the flag takes. Paths start at `folder`. */
function parse(option: Option, value: unknown, field: string, folder = "."): unknown {
  if (typeof value === "boolean" && !option.required) return value;
  if (!takesValue(option)) throw new FieldError(field, "must be true or false");
  const isList = option instanceof ListOption;
  const isPath = /<(path|file|folder)>/.test(option.flags);
  const texts = (isList && Array.isArray(value) ? (value as unknown[]) : [value]).map((item) => {
    // YAML reads a bare `off` as false.
    if (item === false && option.argChoices?.includes("off")) return "off";
    if (typeof item === "boolean") throw new FieldError(field, `is read as ${item}; put the value in quotes`);
    if (typeof item !== "number" && (typeof item !== "string" || item === "")) {
      throw new FieldError(field, isList ? "must be a list of texts" : "must be one text or number");
    }
    const text = String(item);
    if (!isPath || text === "-" || isAbsolute(text)) return text;
    return text.startsWith("~/") ? join(homedir(), text.slice(2)) : join(folder, text);
  });
  try {
    return parseValues(option, texts);
  } catch (cause) {
    throw new FieldError(field, `${JSON.stringify(value)} is invalid. ${messageOf(cause)}`);
  }
}
