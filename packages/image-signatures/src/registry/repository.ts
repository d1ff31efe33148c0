import { createHash } from "node:crypto";
import { isRecord, type JsonObject, listOf, parseJson } from "@pratique/core";
import { isLoopback } from "./addresses.js";
import { authorize } from "./authorization.js";
import type { Credential } from "./credentials.js";
import { type HttpRequest, type HttpResponse, onwardUrl, send } from "./http.js";
import { type ImageReference, isDigest } from "./reference.js";
import { RegistryError } from "./registry-error.js";

/** What one lookup has learnt of a repository, and the next with the same credentials may start from. */
export interface Session {
  origin?: string;
  authorization?: Promise<string | undefined>;
}

export interface Access {
  /** Called only if the registry asks who is calling. */
  credential(): Promise<Credential | undefined>;
  session: Session;
  insecure: boolean;
  signal: AbortSignal;
}

/** Says where content is, in a manifest or an index. */
export interface Descriptor {
  digest: string;
  size?: unknown;
  mediaType?: unknown;
  artifactType?: unknown;
  annotations?: unknown;
  platform?: unknown;
}

const MEBIBYTE = 2 ** 20;
const MAX_MANIFEST_BYTES = 4 * MEBIBYTE;
const MAX_BLOB_BYTES = 16 * MEBIBYTE;
const MAX_LOOKUP_BYTES = 64 * MEBIBYTE;
const MAX_PAGES = 10;
const INDEX = "application/vnd.oci.image.index.v1+json";
const MANIFESTS = [
  INDEX,
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");
/** The specification says 404. Some older registries give the others. */
const NO_REFERRERS_API = [400, 404, 405, 406];
/** Amazon's registries answer an expired token with these, and with no challenge. */
const EXPIRED_TOKEN = [400, 403];

type Call = Pick<HttpRequest, "method" | "accept" | "maxBytes">;

/** The reading half of the OCI distribution API, for one lookup in one repository. */
export class Repository {
  readonly name: string;
  #bytesLeft = MAX_LOOKUP_BYTES;

  constructor(
    private readonly reference: ImageReference,
    private readonly access: Access,
  ) {
    this.name = `${reference.registry}/${reference.repository}`;
  }

  /** For an image of several platforms, the digest of its index. */
  async resolve(tag: string): Promise<string> {
    // Docker Hub counts a GET as a pull, and a HEAD as none.
    const head = await this.#call(`manifests/${tag}`, { method: "HEAD", accept: MANIFESTS, maxBytes: 0 });
    const digest = head.headers["docker-content-digest"];
    if (head.status === 200 && isDigest(digest)) return digest;
    if (head.status !== 200 && head.status !== 405) throw this.#failure(head, `:${tag}`);
    return digestOf(await this.#read("manifests", tag, MAX_MANIFEST_BYTES));
  }

  async manifest(tagOrDigest: string): Promise<JsonObject> {
    return parseObject(await this.#read("manifests", tagOrDigest, MAX_MANIFEST_BYTES), `a manifest of ${this.name}`);
  }

  /** An empty object if there is no such tag. */
  async optionalManifest(tag: string): Promise<JsonObject> {
    return this.manifest(tag).catch((error: unknown) => {
      if (error instanceof RegistryError && error.code === "not-found") return {};
      throw error;
    });
  }

  async blob({ digest, size }: Descriptor): Promise<Buffer> {
    if (typeof size !== "number" || size < 0 || size > MAX_BLOB_BYTES) {
      throw new RegistryError("invalid", `${this.name}@${digest} must have a size of at most ${MAX_BLOB_BYTES} bytes`);
    }
    this.#spend(size);
    return this.#read("blobs", digest, size);
  }

  /** The manifests whose subject is this digest. */
  async referrers(digest: string): Promise<Descriptor[]> {
    const found: Descriptor[] = [];
    let path = `referrers/${digest}`;
    for (let page = 0; page < MAX_PAGES; page++) {
      const response = await this.#call(path, { accept: INDEX, maxBytes: MAX_MANIFEST_BYTES });
      const isPage = response.status === 200 && response.headers["content-type"]?.includes("json");
      if (page === 0 && (NO_REFERRERS_API.includes(response.status) || (response.status === 200 && !isPage))) {
        return descriptorsIn((await this.optionalManifest(digest.replace(":", "-"))).manifests);
      }
      if (!isPage) throw this.#failure(response, `@${digest}`);
      found.push(...descriptorsIn(parseObject(response.body, `the referrers of ${this.name}`).manifests));
      const next = /<([^<>]*)>\s?;\s?rel="?next/.exec(String(response.headers.link))?.[1];
      if (next === undefined) return found;
      path = onwardUrl(next, response.url, this.access.insecure).href;
    }
    throw new RegistryError("invalid", `${this.name}@${digest} has more than ${MAX_PAGES} pages of referrers`);
  }

  async #read(endpoint: "manifests" | "blobs", id: string, maxBytes: number): Promise<Buffer> {
    const isManifest = endpoint === "manifests";
    const response = await this.#call(`${endpoint}/${id}`, { accept: isManifest ? MANIFESTS : undefined, maxBytes });
    if (response.status !== 200) throw this.#failure(response, `${isDigest(id) ? "@" : ":"}${id}`);
    if (isManifest) this.#spend(response.body.length);
    if (isDigest(id) && digestOf(response.body) !== id) {
      throw new RegistryError("invalid", `what ${this.name} sent for ${id} has another digest`);
    }
    return response.body;
  }

  #spend(bytes: number): void {
    if (bytes > this.#bytesLeft) {
      throw new RegistryError("invalid", `one lookup in ${this.name} may read at most ${MAX_LOOKUP_BYTES} bytes`);
    }
    this.#bytesLeft -= bytes;
  }

  async #call(path: string, call: Call): Promise<HttpResponse> {
    const { session } = this.access;
    const tried = session.authorization;
    const kept = await tried?.catch(() => undefined);
    let response = await this.#send(path, call, kept);
    if (kept && EXPIRED_TOKEN.includes(response.status)) response = await this.#send(path, call, undefined);
    // A challenge from wherever a redirect has led must not draw the registry's credentials.
    if (response.status !== 401 || response.url.origin !== session.origin) return response;
    // Parallel calls share one token.
    if (session.authorization === tried) session.authorization = this.#authorize(response);
    const authorization = await session.authorization;
    return authorization === undefined ? response : this.#send(path, call, authorization);
  }

  async #authorize(refusal: HttpResponse): Promise<string | undefined> {
    return authorize(refusal, this.reference.repository, await this.access.credential(), this.access);
  }

  async #send(path: string, call: Call, authorization: string | undefined): Promise<HttpResponse> {
    const { session, insecure, signal } = this.access;
    const { registry, repository } = this.reference;
    const sendTo = async (origin: string): Promise<HttpResponse> => {
      const url = new URL(path, `${origin}/v2/${repository}/`);
      const own = url.origin === origin ? authorization : undefined;
      const response = await send({ ...call, url, authorization: own, insecure, signal });
      session.origin = origin;
      return response;
    };
    if (session.origin) return sendTo(session.origin);
    const secure = new URL(`https://${registry}`);
    return sendTo(secure.origin).catch((error: unknown) => {
      if (!(insecure || isLoopback(secure.hostname)) || !mayBePlainHttp(error)) throw error;
      return sendTo(new URL(`http://${registry}`).origin);
    });
  }

  #failure({ status, url }: HttpResponse, suffix: string): RegistryError {
    if (status === 404) return new RegistryError("not-found", `${this.name}${suffix} is not in the registry`);
    if (status === 401 || status === 403) {
      const advice = "check the pull Secret or Docker's config";
      return new RegistryError(
        "unauthorized",
        `${url.host} refused access to ${this.name} (status ${status}): ${advice}`,
      );
    }
    return new RegistryError("unavailable", `${url.host} answered with status ${status} for ${this.name}${suffix}`);
  }
}

/** A certificate that is not trusted is no reason to go without one. */
function mayBePlainHttp(error: unknown): boolean {
  const { code = "" } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
  return ["EPROTO", "ECONNREFUSED", "ECONNRESET"].includes(code);
}

export function descriptorsIn(list: unknown): Descriptor[] {
  return listOf(list).filter((entry): entry is Descriptor => isRecord(entry) && isDigest(entry.digest));
}

export function parseObject(content: Buffer | string, what: string): JsonObject {
  let value: unknown;
  try {
    value = parseJson(content.toString());
  } catch (error) {
    throw new RegistryError("invalid", `${what} is not JSON`, { cause: error });
  }
  if (!isRecord(value)) throw new RegistryError("invalid", `${what} is not a JSON object`);
  return value as JsonObject;
}

function digestOf(content: Buffer): string {
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}
