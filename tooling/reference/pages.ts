import { PRESET_NAMES, presetPlugins } from "@pratique/presets";
import type { Command, Option } from "commander";

const GENERATED = "<!-- Generated from the code by `npm run docs`. -->";

const cell = (text: string): string => text.replace(/[|<*_]/g, "\\$&");
const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const code = (text: string): string => `\`${text.replaceAll("|", "\\|")}\``;

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "-"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function leavesOf(command: Command, path: string[] = []): [name: string, Command][] {
  if (command.commands.length === 0) return [[path.join(" "), command]];
  return command.commands.flatMap((child) => leavesOf(child, [...path, child.name()]));
}

function meaningOf({ description, argChoices, defaultValue, mandatory, required }: Option): string {
  const isShown = required && ["string", "number"].includes(typeof defaultValue);
  return [
    cell(sentence(description)),
    ...(argChoices ? [`One of ${argChoices.map(code).join(", ")}`] : []),
    ...(isShown ? [`Default: ${code(String(defaultValue))}`] : []),
    ...(mandatory ? ["Required"] : []),
  ].join(". ");
}

export function optionReference(program: Command): string {
  const commands = leavesOf(program);
  const options = new Map<string, { option: Option; takenBy: string[] }>();
  for (const [name, command] of commands) {
    for (const option of command.options.filter(({ hidden }) => !hidden)) {
      const key = `${option.long ?? ""} ${meaningOf(option)}`;
      options.set(key, { option, takenBy: [...(options.get(key)?.takenBy ?? []), name] });
    }
  }
  const rows = [...options]
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([, { option, takenBy }]) => [code(option.flags), takenBy.join(", "), meaningOf(option)]);
  const usages = commands.map(([name, command]) => [
    code(`pratique ${name} ${command.usage().replace("[options]", "").trim()}`.trim()),
    cell(sentence(command.description())),
  ]);
  return [
    GENERATED,
    "# Commands and options",
    "[The command line](command-line.md) explains inputs, output and exit status.",
    table(["Command", "Does"], usages),
    table(["Option", "Commands", "Meaning"], rows),
  ].join("\n\n");
}

export function presetReference(): string {
  const listed = new Set<string | undefined>();
  const sections = PRESET_NAMES.flatMap((preset) => {
    const rows = presetPlugins([preset])
      .flatMap(({ validators = [], mutators = [] }) => [
        ...validators.map((policy) => ({ policy, action: policy.mode === "warn" ? "Warns" : "Denies" })),
        ...mutators.map((policy) => ({ policy, action: "Changes" })),
      ])
      .filter(({ policy }) => !listed.has(policy.id) && listed.add(policy.id))
      .map(({ policy: { id = "", severity = "", description = "" }, action }) => [
        code(id),
        action,
        severity,
        cell(description),
      ]);
    return [`## ${preset}`, table(["Id", "Action", "Severity", "Description"], rows)];
  });
  const intro =
    "[Presets](presets.md) shows how to use them. The restricted Pod Security preset includes the baseline.";
  return [GENERATED, "# The policies of each preset", intro, ...sections].join("\n\n");
}
