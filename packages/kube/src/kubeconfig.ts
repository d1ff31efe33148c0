import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { didYouMean, InputError, messageOf } from "@pratique/core";
import { proxyFromVariables, type Variables } from "@pratique/core/proxy-variables";
import type { Endpoint } from "./endpoint.js";
import { inCluster, type InClusterOptions } from "./in-cluster.js";
import { type ClusterEntry, credentialsFor } from "./kubeconfig-credentials.js";
import { type ClusterFields, type Entry, type MergedKubeconfig, mergeKubeconfigs } from "./kubeconfig-files.js";

export interface FindClusterOptions extends InClusterOptions {
  /** By default the current one. */
  context?: string;
}

const split = (list: string): string[] => list.split(delimiter).filter(Boolean);

/** The cluster and user of one context, by default the current one. `file` may be a list, written as in `KUBECONFIG`. */
export async function loadKubeconfig(file: string, context?: string): Promise<Endpoint> {
  const config = await mergeKubeconfigs(existsSync(file) ? [file] : split(file));
  if (config.files.length === 0) throw new InputError(`there is no kubeconfig at "${file}"`);
  return endpointOf(config, context, process.env);
}

/** The cluster that kubectl would use: that of `KUBECONFIG` or else `~/.kube/config`, and failing those, the Pod's own. */
export async function findCluster({ env, context, folder }: FindClusterOptions): Promise<Endpoint> {
  const files = env.KUBECONFIG ? split(env.KUBECONFIG) : [join(env.HOME ?? homedir(), ".kube", "config")];
  const config = await mergeKubeconfigs(files);
  if (env.KUBERNETES_SERVICE_HOST && (context ?? config.currentContext) === undefined)
    return inCluster({ env, folder });
  if (config.files.length > 0) return endpointOf(config, context, env);
  throw new InputError(`there is no kubeconfig at ${files.join(" or ")}; name one with --kubeconfig or KUBECONFIG`);
}

async function endpointOf(config: MergedKubeconfig, wanted: string | undefined, env: Variables): Promise<Endpoint> {
  const files = config.files.join(delimiter);
  function named<T>(entries: Entry<T>[], what: string, name = ""): Entry<T> {
    const entry = entries.find((one) => one.name === name);
    if (entry) return entry;
    const names = entries.map((one) => one.name);
    throw new InputError(`${files}: there is no ${what} named "${name}"${didYouMean(name, names)}`);
  }
  const name = wanted ?? config.currentContext;
  if (name === undefined) throw new InputError(`${files}: current-context is not set; name one with --context`);
  const context = named(config.contexts, "context", name);
  const cluster = checked(named(config.clusters, "cluster", context.value.cluster), env);
  const { server } = cluster.value;
  // Like kubectl, it sends no credentials over plain HTTP.
  const isAnonymous = !context.value.user || server.startsWith("http:");
  const user = isAnonymous ? { ...cluster, value: {} } : named(config.users, "user", context.value.user);
  try {
    const credentials = await credentialsFor(cluster, user);
    await credentials();
    return { server, credentials, source: `context "${name}" in ${context.file}` };
  } catch (cause) {
    throw new InputError(`${user.file}: ${messageOf(cause)} (context "${name}")`);
  }
}

/** With the proxy that the variables choose, if it names none itself. */
function checked(cluster: Entry<ClusterFields>, env: Variables): ClusterEntry {
  const { name, file, value } = cluster;
  const fault = (field: string, cause: string): InputError =>
    new InputError(`${file}: the ${field} of cluster "${name}" ${cause}`);
  const { server = "", "proxy-url": ownProxy = "" } = value;
  if (!/^https?:\/\//.test(server) || !URL.canParse(server))
    throw fault("server", "must be a URL such as https://HOST:6443");
  const proxy = ownProxy || proxyFromVariables(new URL(server), env);
  if (proxy !== undefined && !(/^(https?|socks5h?):\/\//.test(proxy) && URL.canParse(proxy)))
    throw fault(ownProxy ? "proxy-url" : "proxy in HTTPS_PROXY", "must be an http://, https:// or socks5:// URL");
  if (
    value["insecure-skip-tls-verify"] &&
    [value["certificate-authority"], value["certificate-authority-data"]].some(Boolean)
  )
    throw fault("certificate-authority", "cannot be given with insecure-skip-tls-verify");
  // For kubectl a SOCKS proxy resolves the server's name, which client-node's agent does only when told so.
  return { name, file, value: { ...value, server, "proxy-url": proxy?.replace(/^socks5:/, "socks5h:") } };
}
