import { RegistryError } from "./registry-error.js";

export const DOCKER_HUB = "index.docker.io";

export interface ImageReference {
  /** The host, with its port if it has one. */
  registry: string;
  repository: string;
  /** `latest` if the reference has neither a tag nor a digest. */
  tag?: string;
  digest?: string;
}

const MAX_LENGTH = 512;
const HOST = /^(?:[a-z\d][a-z\d.-]*|\[[a-f\d:]+\])(?::\d{1,5})?$/;
const PATH_COMPONENT = /^[a-z\d]+(?:(?:\.|__?|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^sha256:[a-f\d]{64}$/;

export function isDigest(text: unknown): text is string {
  return typeof text === "string" && DIGEST.test(text);
}

/** Reads a reference as a container runtime does. Every part goes into a URL, so each is checked. */
export function parseReference(image: string): ImageReference {
  const invalid = (cause: string): RegistryError =>
    new RegistryError("invalid", `${JSON.stringify(image.slice(0, MAX_LENGTH))} is not an image reference: ${cause}`);
  if (image.length > MAX_LENGTH) throw invalid(`it is longer than ${MAX_LENGTH} characters`);

  const [tagged, digest] = splitAt(image, image.indexOf("@"));
  const colon = tagged.lastIndexOf(":");
  const [name, tag] = splitAt(tagged, colon > tagged.lastIndexOf("/") ? colon : -1);
  const [first, rest] = splitAt(name, name.indexOf("/"));
  const hasHost = rest !== undefined && (/[.:A-Z]/.test(first) || first === "localhost");
  const registry = hasHost ? canonicalRegistry(first) : DOCKER_HUB;
  const path = hasHost ? rest : name;

  if (!HOST.test(registry) || !URL.canParse(`https://${registry}`)) throw invalid("its registry is not a host name");
  if (!path.split("/").every((part) => PATH_COMPONENT.test(part))) throw invalid("its repository is malformed");
  if (tag !== undefined && !TAG.test(tag)) throw invalid("its tag is malformed");
  if (digest !== undefined && !isDigest(digest)) throw invalid("its digest must be sha256: and 64 hexadecimal digits");

  const repository = registry === DOCKER_HUB && !path.includes("/") ? `library/${path}` : path;
  return { registry, repository, tag: tag ?? (digest ? undefined : "latest"), digest };
}

export function canonicalRegistry(host: string): string {
  const name = host.toLowerCase();
  return name === "docker.io" || name === "registry-1.docker.io" ? DOCKER_HUB : name;
}

function splitAt(text: string, index: number): [string, string?] {
  return index < 0 ? [text] : [text.slice(0, index), text.slice(index + 1)];
}
