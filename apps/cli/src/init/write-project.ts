import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@pratique/core";
import { withSettings } from "../settings/starter.js";
import { writeTextFile } from "../write-file.js";
import { editorTypes } from "./editor-types.js";
import { STARTER_FILES } from "./starter-files.js";

/** Writes all of the starter project or, if any of its files exists, none of it. Gives the paths within the folder. */
export async function writeProject(folder: string, presets: readonly string[] = []): Promise<string[]> {
  const files = Object.entries({ ...(await withSettings(STARTER_FILES, presets)), ...editorTypes() });
  const taken = files.map(([path]) => join(folder, path)).find((path) => existsSync(path));
  if (taken) throw new InputError(`${taken} exists already, so nothing was written; name a new folder`);
  for (const [path, text] of files) await writeTextFile(join(folder, path), text, "wx");
  return files.map(([path]) => path);
}
