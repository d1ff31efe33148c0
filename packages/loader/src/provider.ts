import { readFileSync } from "node:fs";
import { isRecord, type MaybePromise, type Plugin } from "@pratique/core";
import type { Namespace } from "./namespaces.js";

/** A file that has run, for a reader of its code. */
export interface ModuleCode {
  path: string;
  /** JavaScript on the file's own lines, with no `import` or `export` statement. */
  code: string;
  /** By the variable through which the code reads each. */
  imports: ReadonlyMap<string, { specifier: string; namespace: Namespace }>;
}

export interface LoadedFile {
  plugins: Plugin[];
  /** The policy file, and all that it imports but for the libraries that Node loads. */
  files: ModuleCode[];
  isBundle: boolean;
}

/** What `provide` can give under the key `PROVIDER`, beside the modules. */
export interface Provider {
  /** Provided packages that may be installed too. A library that depends on one gets the provided one. */
  replaces?: readonly string[];
  /** Gives the plugins to use in place of those of a policy file. */
  amend?(loaded: LoadedFile): MaybePromise<Plugin[]>;
}

export const PROVIDER = Symbol.for("pratique.provider");

export type Provided = Record<string, unknown> & { [PROVIDER]?: Provider };

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** Whether the installed package that holds the file depends on one of these. */
export function dependsOnAny(file: string, names: readonly string[]): boolean {
  const [folder] = PACKAGE_FOLDER.exec(file) ?? [];
  try {
    const manifest = JSON.parse(readFileSync(`${folder ?? ""}/package.json`, "utf8")) as Record<string, unknown>;
    const lists = [manifest.dependencies, manifest.peerDependencies].filter(isRecord);
    return lists.some((list) => names.some((name) => name in list));
  } catch {
    // Node says better what is wrong with the package.
    return false;
  }
}
