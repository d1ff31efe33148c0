import { InputError, messageOf } from "@pratique/core";
import type { Command, Option } from "commander";
import { ListOption } from "./policy-flags.js";
import { parseValues, settingsOf, takesValue } from "./settings/options.js";

/** Lets a `PRATIQUE_*` variable stand in for each option that the command line leaves out. */
export function readOptionsFromEnvironment(command: Command, variables: NodeJS.ProcessEnv): void {
  for (const option of settingsOf(command).values()) {
    const key = option.attributeName();
    const variable = `PRATIQUE_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
    const text = variables[variable];
    // For a Service named pratique, the kubelet sets PRATIQUE_PORT=tcp://… in every Pod of its namespace.
    if (!text || text.startsWith("tcp://") || command.getOptionValueSource(key) === "cli") continue;
    try {
      command.setOptionValueWithSource(key, parse(option, text), "env");
    } catch (cause) {
      throw new InputError(`${variable}=${text} is invalid. ${messageOf(cause)}`, { cause });
    }
  }
}

function parse(option: Option, text: string): unknown {
  if (!takesValue(option)) {
    if (!/^(true|false|1|0)$/i.test(text)) throw new Error("It must be true or false.");
    return /^(true|1)$/i.test(text);
  }
  const values = option instanceof ListOption ? text.split(",").map((value) => value.trim()) : [text];
  return parseValues(option, values.filter(Boolean));
}
