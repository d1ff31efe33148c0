import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type KubeObject, recordOf } from "@pratique/core";
import { canonicalRegistry, DOCKER_HUB, type ImageReference } from "./reference.js";
import { RegistryError } from "./registry-error.js";

export interface Credential {
  /** `USER:PASSWORD` in base64. */
  basic?: string;
  /** An OAuth refresh token, to exchange at the registry's token service. */
  identityToken?: string;
  /** A bearer token for the registry itself. */
  registryToken?: string;
}

type Entries = Readonly<Record<string, unknown>>;

const HUB_SERVER = "https://index.docker.io/v1/";

/** From Secrets of the types `kubernetes.io/dockerconfigjson` and `kubernetes.io/dockercfg`. */
export function credentialInSecrets(secrets: readonly KubeObject[], image: ImageReference): Credential | undefined {
  return secrets.map((secret) => toCredential(entryFor(authsOf(secret), image))).find(Boolean);
}

/** From `config.json` in `DOCKER_CONFIG` or `~/.docker`, or from the credential helper that it names. */
export async function credentialInDockerConfig(
  image: ImageReference,
  signal: AbortSignal,
): Promise<Credential | undefined> {
  const path = join(process.env.DOCKER_CONFIG || join(homedir(), ".docker"), "config.json");
  const text = await readFile(path).then(
    (bytes) => new TextDecoder().decode(bytes),
    (error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
      throw new RegistryError("unauthorized", `${path} cannot be read`, { cause: error });
    },
  );
  const config = parseConfig(text.trim() || "{}", path);
  const helper = entryFor(recordOf(config.credHelpers), image) ?? config.credsStore;
  const written = toCredential(entryFor(recordOf(config.auths), image));
  return (typeof helper === "string" && helper ? await askHelper(helper, image, signal) : undefined) ?? written;
}

function authsOf(secret: KubeObject): Entries {
  const textOf = (key: string): string | undefined => {
    const [plain, encoded] = [recordOf(secret.stringData)[key], recordOf(secret.data)[key]];
    if (typeof plain === "string") return plain;
    return typeof encoded === "string" ? Buffer.from(encoded, "base64").toString() : undefined;
  };
  const source = `the Secret ${secret.metadata?.name ?? ""}`;
  const [current, older] = [textOf(".dockerconfigjson"), textOf(".dockercfg")];
  if (current !== undefined) return recordOf(parseConfig(current, source).auths);
  if (older !== undefined) return parseConfig(older, source);
  throw new RegistryError("unauthorized", `${source} is not a pull Secret: it has no key .dockerconfigjson`);
}

function parseConfig(text: string, source: string): Entries {
  try {
    return recordOf(JSON.parse(text));
  } catch {
    // The parser's message would quote the credentials.
    throw new RegistryError("unauthorized", `${source} does not hold valid JSON`);
  }
}

/** As for the kubelet, `*` in a key stands for one label of the host, and the longest matching path wins. */
function entryFor(entries: Entries, { registry, repository }: ImageReference): unknown {
  const labels = registry.split(/(?=[.:])/);
  const matching = Object.keys(entries).flatMap((key) => {
    const [host = "", ...parts] = key.replace(/^https?:\/\//, "").split("/");
    const path = parts.filter((part, index) => part && (index > 0 || !/^v[12]$/.test(part))).join("/");
    const wanted = canonicalRegistry(host).split(/(?=[.:])/);
    const isHost =
      wanted.length === labels.length &&
      wanted.every(
        (label, index) => label === labels[index] || label === labels[index]?.replace(/^(\.?)[^.:]+$/, "$1*"),
      );
    const isPath = !path || `${repository}/`.startsWith(`${path}/`);
    return isHost && isPath ? [{ key, rank: path.length * 2 + (host.includes("*") ? 0 : 1) }] : [];
  });
  const [best] = matching.sort((a, b) => b.rank - a.rank);
  return best && entries[best.key];
}

function toCredential(entry: unknown): Credential | undefined {
  const textOf = (key: string): string | undefined => {
    const value = recordOf(entry)[key];
    return typeof value === "string" && value ? value : undefined;
  };
  const [auth, username, password = ""] = ["auth", "username", "password"].map(textOf);
  const pair = auth ? Buffer.from(auth, "base64") : username && Buffer.from(`${username}:${password}`);
  const credential = {
    basic: pair ? pair.toString("base64") : undefined,
    identityToken: textOf("identitytoken"),
    registryToken: textOf("registrytoken"),
  };
  return Object.values(credential).some(Boolean) ? credential : undefined;
}

async function askHelper(name: string, image: ImageReference, signal: AbortSignal): Promise<Credential | undefined> {
  const program = `docker-credential-${name}`;
  const running = promisify(execFile)(program, ["get"], { signal });
  running.child.stdin?.on("error", () => undefined).end(image.registry === DOCKER_HUB ? HUB_SERVER : image.registry);
  try {
    const { Username: username, Secret: secret } = parseConfig((await running).stdout, `the answer of ${program}`);
    return toCredential(username === "<token>" ? { identitytoken: secret } : { username, password: secret });
  } catch (error) {
    if (String(recordOf(error).stdout).includes("credentials not found")) return undefined;
    const cause = recordOf(error).code === "ENOENT" ? "is not on PATH" : "failed";
    throw new RegistryError("unauthorized", `${program}, which Docker's config names, ${cause}`);
  }
}
