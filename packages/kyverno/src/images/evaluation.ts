import { ErrorValue, type ValueOrError } from "@pratique/cel";
import { asValue } from "@pratique/cel-policy";
import { type ClusterView, type Context, isPromise, type JsonObject } from "@pratique/core";
import type { Scope } from "../scope.js";
import type { AttestorValue } from "./attestors.js";
import { imagesToJudge } from "./extraction.js";
import { ImageLookups, type ImageOutage, NoSuchImage, wait } from "./image-lookups.js";
import type { ImagePolicy } from "./policy.js";

/** So that one request cannot have a registry asked without end. */
export const MAX_IMAGES = 100;

/** The context of an ImageValidatingPolicy's call. Its scopes carry it, which is how a function finds the evaluation. */
export class ImageContext implements Context {
  readonly cluster: Context["cluster"];
  readonly log: Context["log"];
  readonly trace: Context["trace"];
  readonly allowances: Context["allowances"];

  constructor(
    private readonly outer: Context,
    readonly evaluation: ImageEvaluation,
  ) {
    this.cluster = outer.cluster;
    this.log = outer.log;
    this.trace = outer.trace;
    this.allowances = outer.allowances;
  }

  get signal(): AbortSignal {
    return this.outer.signal;
  }

  skip(reason: string): void {
    this.outer.skip?.(reason);
  }
}

export function evaluationOf({ subject: { context } }: Scope): ImageEvaluation | undefined {
  return context instanceof ImageContext ? context.evaluation : undefined;
}

/** One ImageValidatingPolicy's work on one request: what its functions were asked, and what they found. */
export class ImageEvaluation {
  readonly lookups: ImageLookups;
  /** Those that are being judged. Undefined if the policy does not apply. */
  images: string[] | undefined;
  readonly verified = new Set<string>();
  /** Why each check that failed did so, by image. */
  readonly refusals = new Map<string, Set<string>>();
  /** These images are left out, so that the others are judged all the same. */
  readonly outages = new Map<string, ImageOutage>();
  readonly #statements = new Map<string, JsonObject>();

  constructor(
    readonly policy: ImagePolicy,
    cluster: ClusterView,
  ) {
    this.lookups = new ImageLookups(policy.access, cluster);
  }

  /** Sets `images`, `attestors` and `attestations`. Returns why the validations are not to run, if they are not. */
  prepare(scope: Scope): string | undefined {
    const { policy, outages } = this;
    scope.set("attestors", policy.attestors);
    if (policy.reads.has("attestations")) {
      scope.set("attestations", Object.fromEntries([...policy.attestations.keys()].map((name) => [name, name])));
    }
    const lists = imagesToJudge(policy, scope);
    if (!lists) return "the request brings no new image";
    for (const list of outages.size > 0 ? Object.values(lists) : []) {
      list.splice(0, list.length, ...list.filter((image) => !outages.has(image)));
    }
    this.images = [...new Set(Object.values(lists).flat())];
    scope.set("images", lists);
    if (this.images.length > MAX_IMAGES) return "there are too many images";
    return outages.size > 0 && this.images.length === 0 ? "its images could not be looked up" : undefined;
  }

  /** How many of the attestors have signed the image, or an attestation of it. */
  verify(scope: Scope, image: string, attestors: readonly AttestorValue[], attestationName?: string): ValueOrError {
    const attestation = attestationName === undefined ? undefined : this.policy.attestations.get(attestationName);
    if (attestationName !== undefined && !attestation) return unknownAttestation(attestationName);
    if (attestation?.isReferrer) return new ErrorValue(`${attestationName} is a referrer: cosign verifies only intoto`);
    if (!this.policy.matchesImage(image, scope)) return 0;

    const checks = [];
    for (const value of attestors) {
      const attestor = value.evaluate(scope);
      if (attestor instanceof ErrorValue) return attestor;
      const answer = this.lookups.verify(image, value, attestor, attestation?.type);
      // The next calls are likely to be for the other images, so those lookups run side by side.
      if (isPromise(answer))
        for (const next of this.images ?? []) void this.lookups.verify(next, value, attestor, attestation?.type);
      checks.push({ name: value.name, answer });
    }
    let count = 0;
    for (const { name, answer } of checks) {
      const found = wait(scope, answer);
      if (found instanceof NoSuchImage) this.#refuse(image, found.message);
      else if (found instanceof ErrorValue) return found;
      else if (!found.verified) this.#refuse(image, `${name}: ${found.reason}`);
      else {
        count++;
        this.verified.add(image);
        const latest = found.statements.at(-1);
        if (latest) this.#statements.set(`${attestationName} ${image}`, latest);
      }
    }
    return count;
  }

  payload(scope: Scope, image: string, name: string): ValueOrError {
    const attestation = this.policy.attestations.get(name);
    if (!attestation) return unknownAttestation(name);
    const found = attestation.isReferrer
      ? (this.#refuseUnmatched(scope, image) ?? wait(scope, this.lookups.referrer(image, attestation.type)))
      : this.#statements.get(`${name} ${image}`);
    if (found instanceof ErrorValue) return found;
    return found ? asValue(found) : new ErrorValue(`verifyAttestationSignatures has not verified ${name} for ${image}`);
  }

  metadata(scope: Scope, image: string): ValueOrError {
    const found = this.#refuseUnmatched(scope, image) ?? wait(scope, this.lookups.metadata(image));
    return found instanceof ErrorValue ? found : asValue(found);
  }

  #refuseUnmatched(scope: Scope, image: string): ErrorValue | undefined {
    if (this.policy.matchesImage(image, scope)) return undefined;
    return new ErrorValue(`${image} is not looked up, since matchImageReferences does not select it`);
  }

  #refuse(image: string, reason: string): void {
    this.refusals.set(image, (this.refusals.get(image) ?? new Set<string>()).add(reason));
  }
}

function unknownAttestation(name: string): ErrorValue {
  return new ErrorValue(`spec.attestations has none named ${name}`);
}
