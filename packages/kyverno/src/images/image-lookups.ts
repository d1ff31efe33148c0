import { ErrorValue } from "@pratique/cel";
import {
  andThen,
  type ClusterView,
  FieldError,
  isPromise,
  type JsonObject,
  type MaybePromise,
  messageOf,
} from "@pratique/core";
import {
  type Attestor,
  type ImageMetadata,
  isOutage,
  RegistryError,
  type Verification,
} from "@pratique/image-signatures";
import type { Scope } from "../scope.js";
import type { AttestorValue } from "./attestors.js";
import { type RegistryAccess, sharedVerifier } from "./registry-access.js";

/** A registry could not say anything of this image. It is thrown through CEL, since `||` must not discard it. */
export class ImageOutage extends Error {
  constructor(
    readonly image: string,
    cause: RegistryError,
  ) {
    super(`image ${image} could not be looked up: ${cause.message}`, { cause });
  }
}

type Answer<T> = T | ErrorValue | ImageOutage;

let waits = 0;

/** What one policy asks of registries in one request. Each question is asked once, so a tag has one digest throughout. */
export class ImageLookups {
  /** Whether a "not verified" or an attestation has come from the cache. */
  mayBeOutdated = false;
  #isSecondLook = false;
  readonly #answers = new Map<string, MaybePromise<Answer<unknown>>>();

  constructor(
    private readonly access: RegistryAccess,
    private readonly cluster: ClusterView,
  ) {}

  /** From now on, those are looked up again: the image may have been signed or attested since. */
  lookAgain(): void {
    this.#isSecondLook = true;
    this.mayBeOutdated = false;
  }

  /** Starts the check if it has not begun. Pass what it gives to `wait`. */
  verify(
    image: string,
    { name, access }: AttestorValue,
    attestor: Attestor,
    predicateType?: string,
  ): MaybePromise<Answer<Verification>> {
    const reuseFailures = !this.#isSecondLook;
    const isAttestation = predicateType !== undefined;
    return this.#once(`${reuseFailures} ${name} ${predicateType}`, image, (pinned) => {
      const refresh = isAttestation && !reuseFailures;
      const options = Object.assign(access.optionsFor(this.cluster), { predicateType, reuseFailures, refresh });
      const verification = sharedVerifier().verify(pinned, attestor, options);
      if (!isPromise(verification) && verification.digest && (isAttestation || !verification.verified))
        this.mayBeOutdated = true;
      return verification;
    });
  }

  metadata(image: string): MaybePromise<Answer<ImageMetadata>> {
    return this.#once("metadata", image, (pinned) =>
      andThen(sharedVerifier().metadata(pinned, this.access.optionsFor(this.cluster)), (found) =>
        pinned === image ? found : asTagged(found, image),
      ),
    );
  }

  referrer(image: string, type: string): MaybePromise<Answer<JsonObject>> {
    return this.#once(`referrer ${type}`, image, (pinned) =>
      sharedVerifier().referrer(pinned, type, this.access.optionsFor(this.cluster)),
    );
  }

  /** The image with its digest. */
  pin(image: string): MaybePromise<Answer<string>> {
    if (image.includes("@")) return image;
    const resolve = (): MaybePromise<string> => sharedVerifier().resolve(image, this.access.optionsFor(this.cluster));
    return this.#remember(`pin ${image}`, image, () => andThen(resolve(), (digest) => `${image}@${digest}`));
  }

  #once<T>(question: string, image: string, ask: (pinned: string) => MaybePromise<T>): MaybePromise<Answer<T>> {
    return this.#remember<Answer<T>>(`${question} ${image}`, image, () =>
      andThen(this.pin(image), (pinned) => (typeof pinned === "string" ? ask(pinned) : pinned)),
    );
  }

  #remember<T>(key: string, image: string, ask: () => MaybePromise<T>): MaybePromise<Answer<T>> {
    let answer = this.#answers.get(key) as MaybePromise<Answer<T>> | undefined;
    if (answer !== undefined) return answer;
    const explain = (error: unknown): ErrorValue | ImageOutage => {
      if (isOutage(error)) return new ImageOutage(image, error);
      if (error instanceof RegistryError) return new NoSuchImage(error.message);
      return new ErrorValue(error instanceof FieldError ? `an attestor's ${error.message}` : messageOf(error));
    };
    try {
      const asked = ask();
      answer = isPromise(asked) ? asked.catch(explain).then((late) => (this.#answers.set(key, late), late)) : asked;
    } catch (error) {
      answer = explain(error);
    }
    this.#answers.set(key, answer);
    return answer;
  }
}

/** The registry has answered, and has nothing usable by this name. */
export class NoSuchImage extends ErrorValue {}

/** The answer, for a function. While it is on its way the evaluation ends, and then starts again and finds it kept. */
export function wait<T>(scope: Scope, answer: MaybePromise<Answer<T>>): T | ErrorValue {
  const found = isPromise(answer) ? scope.wait(["image", waits++], () => answer) : answer;
  if (found instanceof ImageOutage) throw found;
  return found;
}

function asTagged(found: ImageMetadata, image: string): ImageMetadata {
  const tag = /:([^:/]+)$/.exec(image)?.[1] ?? "latest";
  return { ...found, image, tag, identifier: tag, resolvedImage: found.resolvedImage.replace("@", `:${tag}@`) };
}
