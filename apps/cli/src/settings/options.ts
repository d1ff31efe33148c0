import type { Command, Option } from "commander";

/** No file may break or redirect `uninstall`, which unlocks a cluster, or `migrate`. `init` is what writes the file, and `convert` needs none. */
const WITHOUT_SETTINGS = ["init", "convert", "migrate", "uninstall", "help"];
/** Whoever runs the command must ask for these, since a file can come with a pull request. */
const FLAGS_ONLY = ["config", "showSecrets"];
/** In these, `--namespace` is Pratique's own, which its webhooks skip. Elsewhere it is that of the manifests. */
const INSTALLING = ["serve", "build"];
const READING = ["check", "scan"];

export function commandsWithSettings(program: Command): Command[] {
  return program.commands.filter((command) => !WITHOUT_SETTINGS.includes(command.name()));
}

/** The options that a variable or the settings file can stand in for, by their key in that file. */
export function settingsOf(command: Command): Map<string, Option> {
  const options = command.options.filter((option) => !FLAGS_ONLY.includes(option.attributeName()));
  return new Map(options.map((option) => [option.long === "--preset" ? "presets" : option.attributeName(), option]));
}

/** Those of a command's settings that it takes from the top of the file, as well as from its own section. */
export function sharedSettingsOf(command: Command): Map<string, Option> {
  const settings = settingsOf(command);
  if (INSTALLING.includes(command.name())) settings.delete("namespace");
  // A cluster that is there for `scan` must not be one that a trial of `serve`, or any other command, writes to.
  if (!READING.includes(command.name())) for (const key of ["kubeconfig", "context"]) settings.delete(key);
  return settings;
}

/** Each key at the top of the file, with its option in every command that takes it. */
export function sharedSettings(program: Command): Map<string, Option[]> {
  const shared = new Map<string, Option[]>();
  for (const [key, option] of commandsWithSettings(program).flatMap((command) => [...sharedSettingsOf(command)])) {
    shared.set(key, [...(shared.get(key) ?? []), option]);
  }
  return shared;
}

/** The commands that have a section. `policies` has none, as that key lists the policies. */
export function sections(program: Command): Map<string, Command> {
  const shared = sharedSettings(program);
  const commands = commandsWithSettings(program).filter((command) => !shared.has(command.name()));
  return new Map(commands.map((command) => [command.name(), command]));
}

export function takesValue({ required, optional }: Option): boolean {
  return required || optional;
}

/** What the option holds once it is given these values on the command line. Throws if it would refuse one. */
export function parseValues(option: Option, values: readonly string[]): unknown {
  return values.reduce<unknown>(
    (earlier, value) => (option.parseArg ? option.parseArg(value, earlier) : value),
    undefined,
  );
}
