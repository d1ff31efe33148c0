import type { JsonObject } from "@pratique/core";
import { ListOption } from "../../apps/cli/src/policy-flags.js";
import { createProgram } from "../../apps/cli/src/program.js";
import { sections, settingsOf, sharedSettings, takesValue } from "../../apps/cli/src/settings/options.js";
import { closed, listOf } from "./parts.js";

type Option = Parameters<typeof takesValue>[0];

/** From the commands' options, as the reader of the file has its keys. */
export function settingsSchema(): JsonObject {
  const program = createProgram();
  const shared = [...sharedSettings(program)].map(([key, options]) => [key, schemaOf(options)] as const);
  const own = [...sections(program)].map(([name, command]) => {
    const options = [...settingsOf(command)].map(([key, option]) => [key, schemaOf([option])] as const);
    return [name, closed(`Options for pratique ${name} alone.`, Object.fromEntries(options))] as const;
  });
  return closed("Options for every command that has them.", Object.fromEntries([...shared, ...own]));
}

/** `options` are those of one key, in the commands that have it. */
function schemaOf(options: Option[]): JsonObject {
  const [first] = options as [Option];
  const text = first.description.replace(" (repeatable)", "");
  const description = first.negate ? `false: ${text}` : text;
  if (!takesValue(first)) return { description, type: "boolean" };
  const choices = [...new Set(options.flatMap(({ argChoices = [] }) => argChoices))];
  // YAML makes a number of 1.34, or of a name such as 2027.
  const type = first.flags.endsWith("<number>") ? "number" : ["string", "number"];
  const value: JsonObject = choices.length > 0 ? { enum: choices } : { type };
  return { description, ...(first instanceof ListOption ? listOf(value) : value) };
}
