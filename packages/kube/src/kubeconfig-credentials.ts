import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Cluster, User } from "@kubernetes/client-node";
import type { Credentials, Endpoint } from "./endpoint.js";
import { ExecPlugin, type ExecStatus } from "./exec-plugin.js";
import { bearerFrom } from "./in-cluster.js";
import { type ClusterFields, type Entry, pathFrom, type UserFields } from "./kubeconfig-files.js";

export type ClusterEntry = Entry<ClusterFields & { server: string }>;

const optionalPath = (entry: Entry<unknown>, path: string | undefined): string | undefined =>
  path ? pathFrom(entry, path) : undefined;

/** What requests carry for this cluster and user. Files are read at each call, so they can rotate. */
export async function credentialsFor(cluster: ClusterEntry, user: Entry<UserFields>): Promise<Endpoint["credentials"]> {
  // Imported only now, since client-node costs most of a second and 60 MB.
  const config = new (await import("@kubernetes/client-node")).KubeConfig();
  config.loadFromClusterAndUser(toCluster(cluster), toUser(user));
  const plugin = execPluginOf(user, cluster);
  const tokenFile = optionalPath(user, user.value.tokenFile);
  const sources = new WeakMap<Credentials, ExecStatus | undefined>();

  return async (refused) => {
    const status = await plugin?.status(refused && sources.get(refused));
    const headers = impersonationOf(user.value);
    const credentials: Credentials = { headers };
    if (status?.token) headers.Authorization = `Bearer ${status.token}`;
    if (status?.clientKeyData)
      [credentials.cert, credentials.key] = [status.clientCertificateData, status.clientKeyData];
    if (status?.expirationTimestamp) credentials.expiresAt = Date.parse(status.expirationTimestamp);
    await config.applyToHTTPSOptions(credentials);
    if (tokenFile) headers.Authorization = await bearerFrom(tokenFile);
    // Its agents keep no connection alive, so one is used only where it leads through a proxy.
    if (!cluster.value["proxy-url"]) delete credentials.agent;
    sources.set(credentials, status);
    return credentials;
  };
}

function toCluster(entry: ClusterEntry): Cluster {
  const { name, value } = entry;
  return {
    name,
    server: value.server,
    caData: value["certificate-authority-data"],
    caFile: optionalPath(entry, value["certificate-authority"]),
    // client-node takes plain HTTP, as `kubectl proxy` serves it, only with this set.
    skipTLSVerify: value["insecure-skip-tls-verify"] === true || value.server.startsWith("http:"),
    tlsServerName: value["tls-server-name"],
    proxyUrl: value["proxy-url"],
  };
}

function toUser(entry: Entry<UserFields>): User {
  const { name, value } = entry;
  return {
    name,
    token: value.token,
    username: value.username,
    password: value.password,
    certData: value["client-certificate-data"],
    certFile: optionalPath(entry, value["client-certificate"]),
    keyData: value["client-key-data"],
    keyFile: optionalPath(entry, value["client-key"]),
    authProvider: value["auth-provider"],
  };
}

function impersonationOf(user: UserFields): Record<string, string | string[]> {
  const extras = Object.entries(user["as-user-extra"] ?? {});
  const headers = [
    ["User", user.as],
    ["Uid", user["as-uid"]],
    ["Group", user["as-groups"]],
    ...extras.map(([key, values]) => [`Extra-${encodeURIComponent(key)}`, values] as const),
  ] as const;
  return Object.fromEntries(
    headers.flatMap(([name, value]) => (value?.length ? [[`Impersonate-${name}`, value]] : [])),
  );
}

/** As for kubectl, a user who has other credentials too needs no plugin. */
function execPluginOf(user: Entry<UserFields>, cluster: ClusterEntry): ExecPlugin | undefined {
  const { exec, token, tokenFile, username, "client-key": key, "client-key-data": keyData } = user.value;
  if (!exec || [token, tokenFile, username, key, keyData].some(Boolean)) return undefined;
  if (!exec.command) throw new Error("exec.command is not set");
  const command = basename(exec.command) === exec.command ? exec.command : pathFrom(user, exec.command);
  return new ExecPlugin({ ...exec, command }, () => clusterInfoOf(cluster));
}

async function clusterInfoOf(cluster: ClusterEntry): Promise<object> {
  const { "certificate-authority": file, extensions, ...fields } = cluster.value;
  const config = extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension;
  const fromFile = file ? { "certificate-authority-data": await readFile(pathFrom(cluster, file), "base64") } : {};
  return { ...fields, ...fromFile, config };
}
