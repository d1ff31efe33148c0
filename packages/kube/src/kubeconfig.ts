import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { InputError, isRecord, messageOf } from "@pratique/core";
import type { Credentials, Endpoint } from "./endpoint.js";
import { bearerFrom } from "./in-cluster.js";

interface RawConfig {
  users?: { name?: string; user?: { tokenFile?: string; "as-groups"?: string[] } }[];
}

/** The cluster and user of one context of a kubeconfig file: by default, the current one. */
export async function loadKubeconfig(file: string, context?: string): Promise<Endpoint> {
  try {
    return await load(file, context);
  } catch (cause) {
    // The parser's own message quotes the file, which holds secrets.
    const line = isRecord(cause) && isRecord(cause.mark) ? Number(cause.mark.line) + 1 : undefined;
    throw new InputError(`${file}: ${line ? `line ${line} is not valid YAML` : messageOf(cause)}`);
  }
}

async function load(file: string, context: string | undefined): Promise<Endpoint> {
  const text = await readFile(file, "utf8");
  // Imported only now, since client-node costs most of a second and 60 MB.
  const [{ KubeConfig }, yaml] = await Promise.all([import("@kubernetes/client-node"), import("js-yaml")]);
  const [raw] = yaml.loadAll(text);
  if (!isRecord(raw)) throw new Error("is not a kubeconfig");
  const config = new KubeConfig();
  config.loadFromString(text);
  config.makePathsAbsolute(dirname(resolve(file)));
  if (context !== undefined) config.setCurrentContext(context);

  if (!config.currentContext) throw new Error("current-context is not set");
  const chosen = config.getContextObject(config.currentContext);
  if (!chosen) throw new Error(`there is no context named "${config.currentContext}"`);
  const cluster = config.getCurrentCluster();
  if (!cluster) throw new Error(`there is no cluster named "${chosen.cluster}"`);
  if (!/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
    throw new Error(`the server of cluster "${cluster.name}" must be a URL such as https://HOST:6443`);
  }
  if (!config.getCurrentUser()) throw new Error(`there is no user named "${chosen.user}"`);

  // KubeConfig drops these two fields.
  const { tokenFile, "as-groups": groups } =
    (raw as RawConfig).users?.find(({ name }) => name === chosen.user)?.user ?? {};

  const credentials = async (): Promise<Credentials> => {
    const headers: Record<string, string | string[]> = {};
    const applied: Credentials = { headers };
    await config.applyToHTTPSOptions(applied);
    if (tokenFile) headers.Authorization = await bearerFrom(resolve(dirname(file), tokenFile));
    if (groups) headers["Impersonate-Group"] = groups;
    // Its agents keep no connection alive, so one is used only where it leads through a proxy.
    return { ...applied, agent: cluster.proxyUrl ? applied.agent : undefined };
  };
  await credentials();
  return { server: cluster.server, credentials };
}
