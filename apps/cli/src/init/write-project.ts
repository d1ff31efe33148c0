import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "@pratique/core";
import { editorTypes } from "./editor-types.js";
import { STARTER_FILES } from "./starter-files.js";

/** Writes all of the starter project or, if any of its files exists, none of it. Gives the paths within the folder. */
export async function writeProject(folder: string): Promise<string[]> {
  const files = Object.entries({ ...STARTER_FILES, ...(await editorTypes()) });
  const taken = files.map(([path]) => join(folder, path)).find((path) => existsSync(path));
  if (taken) throw new InputError(`${taken} exists already, so nothing was written; name a new folder`);
  for (const [path, text] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text, { flag: "wx" });
  }
  return files.map(([path]) => path);
}
