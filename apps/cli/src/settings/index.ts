import { existsSync } from "node:fs";
import { InputError } from "@pratique/core";
import type { Command } from "commander";
import type { AccessFlags } from "../access-flags.js";
import { readOptionsFromEnvironment } from "../environment.js";
import { commandsWithSettings } from "./options.js";

const FILE_NAMES = ["pratique.yaml", "pratique.yml"];

/**
 * Lets variables, and after them the settings file, stand in for flags. Call it once every command has its options.
 * The file is checked against `wholeProgram`, which has all the commands.
 */
export function addSettings(program: Command, wholeProgram: () => Command): void {
  for (const command of commandsWithSettings(program)) {
    // Commander would miss a required option before the file is read.
    const mandatory = command.options.filter((option) => option.mandatory);
    for (const option of mandatory) option.makeOptionMandatory(false);

    command
      .option("--config <file>", "the settings file; by default pratique.yaml in the working folder")
      .option("--no-config", "read no settings file")
      .hook("preAction", async () => {
        // `serve` has read its variables by now, Pepr's among them.
        if (command.name() !== "serve") readOptionsFromEnvironment(command, process.env);
        const named = namedFile(command);
        const file = named ?? findFile();
        if (file) await (await import("./file.js")).readOptionsFromFile(file, file === named, command, wholeProgram());
        dropUnusedCluster(command);

        const missing = mandatory.find((option) => command.getOptionValue(option.attributeName()) === undefined);
        if (missing) command.error(`error: required option '${missing.flags}' not specified`);
      });
  }
}

/** False under `--no-config`. */
function namedFile(command: Command): string | false | undefined {
  const flag = command.getOptionValue("config") as string | false | undefined;
  if (flag === "") throw new InputError("--config is empty; name a file, or give --no-config");
  return flag ?? (process.env.PRATIQUE_CONFIG === "" ? undefined : process.env.PRATIQUE_CONFIG);
}

function findFile(): string | undefined {
  const found = FILE_NAMES.filter((name) => existsSync(name));
  if (found.length > 1) throw new InputError(`there are two settings files, ${found.join(" and ")}; remove one`);
  return found[0];
}

/** The `cluster` files stand in for a real cluster, so settings that name them also suit the commands that have one. */
function dropUnusedCluster(command: Command): void {
  const { kubeconfig, context, inCluster } = command.opts<AccessFlags>();
  const isConnected = command.name() === "serve" && ((kubeconfig ?? context) !== undefined || inCluster);
  if ((command.name() === "build" || isConnected) && command.getOptionValueSource("cluster") !== "cli") {
    command.setOptionValue("cluster", undefined);
  }
}
