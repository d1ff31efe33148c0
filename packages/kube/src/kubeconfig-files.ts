import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { decodeText, InputError, isRecord, messageOf } from "@pratique/core";

/** A named cluster, user or context, and the file that its relative paths start from. */
export interface Entry<T> {
  name: string;
  file: string;
  value: T;
}

export interface ContextFields {
  cluster?: string;
  user?: string;
}

export interface ClusterFields {
  server?: string;
  "certificate-authority"?: string;
  "certificate-authority-data"?: string;
  "insecure-skip-tls-verify"?: boolean;
  "tls-server-name"?: string;
  "proxy-url"?: string;
  extensions?: { name?: string; extension?: unknown }[];
}

export interface ExecFields {
  apiVersion?: string;
  command?: string;
  args?: string[] | null;
  env?: { name: string; value?: string }[] | null;
  installHint?: string;
  interactiveMode?: string;
  provideClusterInfo?: boolean;
}

export interface UserFields {
  token?: string;
  tokenFile?: string;
  username?: string;
  password?: string;
  "client-certificate"?: string;
  "client-certificate-data"?: string;
  "client-key"?: string;
  "client-key-data"?: string;
  as?: string;
  "as-uid"?: string;
  "as-groups"?: string[];
  "as-user-extra"?: Record<string, string[]>;
  "auth-provider"?: unknown;
  exec?: ExecFields;
}

export interface MergedKubeconfig {
  /** Those that exist. */
  files: string[];
  currentContext: string | undefined;
  contexts: Entry<ContextFields>[];
  clusters: Entry<ClusterFields>[];
  users: Entry<UserFields>[];
}

export const pathFrom = ({ file }: Entry<unknown>, path: string): string => resolve(dirname(file), path);

/**
 * Joins files as kubectl joins those of `KUBECONFIG`: one that is missing is passed over, and the first to give a name
 * or the current context wins. Entries are not checked, so that a stale one harms only whoever uses it.
 */
export async function mergeKubeconfigs(files: readonly string[]): Promise<MergedKubeconfig> {
  const merged: MergedKubeconfig = { files: [], currentContext: undefined, contexts: [], clusters: [], users: [] };
  for (const file of new Set(files)) {
    const config = await readKubeconfig(file);
    if (!config) continue;
    const current = config["current-context"];
    merged.files.push(file);
    if (typeof current === "string" && current !== "") merged.currentContext ??= current;
    merged.contexts.push(...entriesOf<ContextFields>(config, "context", file));
    merged.clusters.push(...entriesOf<ClusterFields>(config, "cluster", file));
    merged.users.push(...entriesOf<UserFields>(config, "user", file));
  }
  return merged;
}

async function readKubeconfig(file: string): Promise<Record<string, unknown> | undefined> {
  const yaml = await import("js-yaml");
  try {
    // For kubectl `yes` is true, `<<` merges, and the last of two equal keys wins.
    const schema = yaml.CORE_SCHEMA.withTags(yaml.boolYaml11Tag, yaml.mergeTag);
    const config = yaml.loadAll(decodeText(await readFile(file)), { schema, json: true })[0] ?? {};
    if (isRecord(config) && (config.kind ?? "Config") === "Config") return config;
    throw new Error("is not a kubeconfig");
  } catch (cause) {
    if (isRecord(cause) && cause.code === "ENOENT") return undefined;
    // The parser's own message quotes the file, which holds secrets.
    const line = isRecord(cause) && isRecord(cause.mark) ? Number(cause.mark.line) + 1 : undefined;
    throw new InputError(`${file}: ${line ? `line ${line} is not valid YAML` : messageOf(cause)}`);
  }
}

function entriesOf<T>(config: Record<string, unknown>, key: string, file: string): Entry<T>[] {
  const list = config[`${key}s`] ?? [];
  if (!Array.isArray(list)) throw new InputError(`${file}: ${key}s must be a list`);
  const names = new Set<string>();
  return list.filter(isRecord).map((item) => {
    const name = typeof item.name === "string" ? item.name : "";
    if (names.has(name)) throw new InputError(`${file}: two ${key}s are named "${name}"`);
    names.add(name);
    return { name, file, value: (item[key] ?? {}) as T };
  });
}
