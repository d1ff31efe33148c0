import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Bench } from "./suite.js";

/** The path of a module in `inputs/`. */
export function inputPath(name: string): string {
  return fileURLToPath(new URL(`inputs/${name}.ts`, import.meta.url));
}

/** Writes a file into the suite's folder, and gives its path. */
export function save({ folder }: Bench, name: string, text: string): string {
  const path = join(folder, name);
  writeFileSync(path, text);
  return path;
}

export function saveList(bench: Bench, name: string, items: readonly object[]): string {
  return save(bench, name, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
}
