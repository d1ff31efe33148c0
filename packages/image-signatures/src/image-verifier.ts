import { createHash } from "node:crypto";
import {
  andThen,
  type Clock,
  isPromise,
  type JsonObject,
  type KubeObject,
  type MaybePromise,
  messageOf,
  systemClock,
  unlessAborted,
} from "@pratique/core";
import { LRUCache } from "lru-cache";
import type { Attestor } from "./attestor.js";
import { type Authorities, compileTrust, readTrustedRoot, type Trust } from "./cosign/trust.js";
import { fetchTrustedRoot } from "./cosign/trusted-root.js";
import { type Outcome, verifyDigest } from "./cosign/verify-digest.js";
import { LookupCache } from "./lookup-cache.js";
import { credentialInDockerConfig, credentialInSecrets } from "./registry/credentials.js";
import { fetchImageContent, fetchReferrer, type ImageContent } from "./registry/image-content.js";
import { type ImageReference, parseReference } from "./registry/reference.js";
import { isOutage, RegistryError } from "./registry/registry-error.js";
import { Repository, type Session } from "./registry/repository.js";

export interface RegistryOptions {
  /** Pull Secrets. A function is called only if a registry asks for credentials. */
  pullSecrets?: readonly KubeObject[] | (() => MaybePromise<readonly KubeObject[]>);
  /** Whether Docker's config is read, for a registry that no pull Secret names. By default true. */
  dockerConfig?: boolean;
  /** Use plain HTTP with a registry that has no HTTPS. One on loopback needs no such leave. */
  allowInsecureRegistry?: boolean;
  /** For each lookup. By default 5,000. */
  timeoutMs?: number;
  /** Results and tokens are shared only within a scope. Give one to each caller that must not see what another may. */
  scope?: string;
}

export interface VerifyOptions extends RegistryOptions {
  /** Asks for an attestation in place of a signature: a URI, or a name that `cosign attest --type` takes. */
  predicateType?: string;
  /** Take a kept "not verified" too. By default the registry is asked again, since the image may be signed by now. */
  reuseFailures?: boolean;
  /** Ask the registry whatever is kept, since there may be a newer attestation. */
  refresh?: boolean;
}

export interface Verification extends Outcome {
  /** The reference as given, with the digest that was checked. Run this one: a tag can move. */
  image: string;
  /** Absent if the registry has no such image. */
  digest?: string;
}

export interface ImageMetadata extends ImageContent {
  image: string;
  /** In full, with its digest. */
  resolvedImage: string;
  registry: string;
  repository: string;
  /** Absent if the reference has a digest. */
  tag?: string;
  digest: string;
  /** The digest if the reference has one, or else the tag. */
  identifier: string;
}

export interface ImageVerifierOptions {
  clock?: Clock;
  /** Verifiers with the same name here, in any thread of this process, share their lookups and results. */
  channel?: string;
}

const TIMEOUT_MS = 5000;
const HOUR_MS = 3_600_000;

/**
 * Looks images up in their registries. What it learns of a digest it keeps for an hour, and then answers with no
 * promise. A tag is resolved each time. A registry that is down or refuses access is a thrown `RegistryError`.
 */
export class ImageVerifier {
  readonly #clock: Clock;
  readonly #cache: LookupCache;
  readonly #references = new LRUCache<string, ImageReference>({
    max: 10_000,
    memoMethod: (image) => parseReference(image),
  });
  readonly #sessions = new LRUCache<string, Session>({ max: 1000, memoMethod: () => ({}) });
  readonly #trusts = new LRUCache<string, Trust>({ max: 200 });
  /** Only for frozen attestors, which are hashed once. */
  readonly #attestorIds = new WeakMap<Attestor, string>();

  constructor({ clock = systemClock, channel }: ImageVerifierOptions = {}) {
    this.#clock = clock;
    this.#cache = new LookupCache(clock, channel);
  }

  /** The image's digest. */
  resolve(image: string, options: RegistryOptions = {}): MaybePromise<string> {
    const reference = this.#references.memo(image);
    const { digest, tag = "" } = reference;
    if (digest) return digest;
    const resolved = this.#cache.get({
      key: keyOf(reference, options, `:${tag}`),
      lifetimeMs: 0,
      run: () =>
        this.#inRepository(reference, options, async (repository) => ({ digest: await repository.resolve(tag) })),
    });
    return andThen(resolved, (found) => found.digest);
  }

  /** Throws a `FieldError` if the attestor is malformed. */
  verify(image: string, attestor: Attestor, options: VerifyOptions = {}): MaybePromise<Verification> {
    const [id, trust] = this.#trustOf(attestor);
    const { predicateType, reuseFailures = false, refresh = false } = options;
    const check = (digest: string): MaybePromise<Verification> => {
      const reference = this.#references.memo(attestor.repository ?? image);
      const outcome = this.#cache.get<Outcome>({
        key: keyOf(reference, options, `@${digest} ${id}${predicateType === undefined ? "" : ` ${predicateType}`}`),
        lifetimeMs: HOUR_MS,
        accepts: ({ verified }) => !refresh && (verified || reuseFailures),
        run: () =>
          this.#inRepository(reference, options, (repository) =>
            verifyDigest(repository, { digest, predicateType }, trust, {
              now: this.#clock.now(),
              fetchAuthorities: () => this.#fetchAuthorities(attestor),
            }),
          ),
      });
      return andThen(outcome, (found) => ({ ...found, image: pinned(image, digest), digest }));
    };
    const refuse = (error: unknown): Verification => {
      if (!(error instanceof RegistryError) || isOutage(error)) throw error;
      return { verified: false, reason: error.message, statements: [], image };
    };
    try {
      const result = andThen(this.resolve(image, options), check);
      return isPromise(result) ? result.catch(refuse) : result;
    } catch (error) {
      return refuse(error);
    }
  }

  /** The image's manifest and config. */
  metadata(image: string, options: RegistryOptions = {}): MaybePromise<ImageMetadata> {
    const reference = this.#references.memo(image);
    const { registry, repository } = reference;
    const tag = reference.digest ? undefined : reference.tag;
    return andThen(this.resolve(image, options), (digest) => {
      const content = this.#cache.get({
        key: keyOf(reference, options, `@${digest} content`),
        lifetimeMs: HOUR_MS,
        run: () => this.#inRepository(reference, options, (source) => fetchImageContent(source, digest)),
      });
      const resolvedImage = `${registry}/${repository}${tag ? `:${tag}` : ""}@${digest}`;
      const names = {
        image,
        resolvedImage,
        registry,
        repository,
        ...(tag && { tag }),
        digest,
        identifier: tag ?? digest,
      };
      return andThen(content, (found) => ({ ...names, ...found }));
    });
  }

  /** The JSON of an artifact that is attached to the image. It is not verified. */
  referrer(image: string, artifactType: string, options: RegistryOptions = {}): MaybePromise<JsonObject> {
    const reference = this.#references.memo(image);
    return andThen(this.resolve(image, options), (digest) =>
      this.#cache.get({
        key: keyOf(reference, options, `@${digest} referrer ${artifactType}`),
        lifetimeMs: HOUR_MS,
        run: () => this.#inRepository(reference, options, (source) => fetchReferrer(source, digest, artifactType)),
      }),
    );
  }

  /** Leaves the channel. */
  close(): void {
    this.#cache.close();
  }

  #trustOf(attestor: Attestor): [id: string, trust: Trust] {
    const id = this.#attestorIds.get(attestor) ?? hashOf(attestor);
    if (Object.isFrozen(attestor)) this.#attestorIds.set(attestor, id);
    let trust = this.#trusts.get(id);
    if (!trust) this.#trusts.set(id, (trust = compileTrust(structuredClone(attestor))));
    return [id, trust];
  }

  async #fetchAuthorities({ tuf = {} }: Attestor): Promise<Authorities> {
    const run = async (): Promise<{ text: string }> => ({ text: await fetchTrustedRoot(tuf) });
    return readTrustedRoot((await this.#cache.get({ key: `tuf ${hashOf(tuf)}`, lifetimeMs: HOUR_MS, run })).text);
  }

  async #inRepository<T>(
    reference: ImageReference,
    options: RegistryOptions,
    work: (repository: Repository) => Promise<T>,
  ): Promise<T> {
    const {
      pullSecrets = [],
      dockerConfig = true,
      allowInsecureRegistry: insecure = false,
      timeoutMs = TIMEOUT_MS,
    } = options;
    const controller = new AbortController();
    const { signal } = controller;
    const cancel = this.#clock.setTimer(timeoutMs, () =>
      controller.abort(
        new RegistryError("unavailable", `the lookup in ${reference.registry} took over ${timeoutMs} ms`),
      ),
    );
    const repository = new Repository(reference, {
      session: this.#sessions.memo(keyOf(reference, options, "")),
      insecure,
      signal,
      credential: async () =>
        credentialInSecrets(await secretsOf(pullSecrets), reference) ??
        (dockerConfig ? credentialInDockerConfig(reference, signal) : undefined),
    });
    try {
      return await unlessAborted(work(repository), signal);
    } finally {
      cancel();
    }
  }
}

/** Throws a `FieldError` that says what is wrong with the attestor, if anything is. */
export function checkAttestor(attestor: Attestor): void {
  compileTrust(attestor);
}

async function secretsOf(given: NonNullable<RegistryOptions["pullSecrets"]>): Promise<readonly KubeObject[]> {
  try {
    return typeof given === "function" ? await given() : given;
  } catch (error) {
    throw new RegistryError("unauthorized", `the pull Secrets cannot be read: ${messageOf(error)}`, { cause: error });
  }
}

function keyOf({ registry, repository }: ImageReference, options: RegistryOptions, subject: string): string {
  const { scope = "", allowInsecureRegistry } = options;
  return `${scope.length} ${scope} ${allowInsecureRegistry ? "http" : "https"} ${registry}/${repository}${subject}`;
}

function pinned(image: string, digest: string): string {
  return image.includes("@") ? image : `${image}@${digest}`;
}

function hashOf(value: object): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url");
}
