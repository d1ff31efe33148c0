import {
  type AdmissionRequest,
  andThen,
  type Context,
  type Finding,
  isDeploymentsReplicaSet,
  isPromise,
  type MaybePromise,
  type Validator,
} from "@pratique/core";
import { findingsOf } from "../validation.js";
import { ImageContext, ImageEvaluation, MAX_IMAGES } from "./evaluation.js";
import { ImageOutage } from "./image-lookups.js";
import { ExpressionError } from "./patterns.js";
import { type ImagePolicy, withEphemeralContainers } from "./policy.js";

type Findings = MaybePromise<readonly Finding[]>;

/** The cluster-scoped policies that verify in a request. A namespaced one's keys are its author's, and vouch for no other policy. */
const witnesses = new WeakMap<AdmissionRequest, { evaluation: ImageEvaluation; done: Findings }[]>();
/** Of the policies that this thread has loaded. One alone need tell nobody, which spares the garbage collector. */
const loadedIds = new Set<string>();

/** Adds `verifyDigest`, `required` and the handling of outages to a validator that runs the policy's expressions. */
export function imageValidator(policy: ImagePolicy, expressions: Validator): Validator {
  const verifies = [...policy.compiler.programs.values()].some(({ source }) => /verify\w+Signatures/.test(source));
  loadedIds.add(policy.id);
  const isWitness = verifies && policy.namespace === undefined;
  return {
    ...expressions,
    ...outageSettings(policy),
    match: withEphemeralContainers(expressions.match),
    // A policy that only requires verification relies on what these have found.
    first: isWitness,
    validate(request, context) {
      const evaluation = new ImageEvaluation(policy, context.cluster);
      const own = new ImageContext(context, evaluation);
      const earlier = witnesses.get(request) ?? [];
      const judge = (): Findings =>
        andThen(
          evaluate(evaluation, () => expressions.validate(request, own)),
          (findings) =>
            andThen(findings.some(isViolation) ? findings : conclude(findings), (all) => {
              if (!evaluation.lookups.mayBeOutdated || !all.some(isViolation)) return all;
              evaluation.lookups.lookAgain();
              return judge();
            }),
        );
      const conclude = (findings: readonly Finding[]): Findings =>
        andThen(unverified(evaluation, earlier), (missing) => [
          ...findings,
          ...missing,
          ...unpinned(evaluation, request, context),
        ]);
      // Audit annotations are findings too, so only a failure or a message of another kind counts.
      const isViolation = (finding: Finding): boolean => !isAnnotation(policy, finding);

      const done = andThen(judge(), (findings) => withOutages(findings, evaluation, context));
      if (isWitness && loadedIds.size > 1) witnesses.set(request, [...earlier, { evaluation, done }]);
      return done;
    },
  };
}

/** A policy that never denies must not do so because a registry is slow. */
export function outageSettings({ ignoresFailures, checks }: ImagePolicy): Pick<Validator, "onError"> {
  return { onError: ignoresFailures ? "ignore" : checks.actions.includes("deny") ? "reject" : "audit" };
}

function isAnnotation({ checks }: ImagePolicy, { action, message, failure }: Finding): boolean {
  return action === "audit" && !failure && checks.annotations.some(({ key }) => message.startsWith(`${key}: `));
}

/** Runs the expressions, and again without each image whose registry is down. */
function evaluate(evaluation: ImageEvaluation, run: () => Findings): Findings {
  const { policy, outages } = evaluation;
  const recover = (error: unknown): Findings => {
    if (error instanceof ExpressionError)
      return findingsOf(policy.checks.actions, { message: error.message, failure: "enforced" });
    if (!(error instanceof ImageOutage)) throw error;
    const isNew = !outages.has(error.image);
    outages.set(error.image, error);
    if (isNew) return evaluate(evaluation, run);
    // The expressions name the image themselves, so they cannot be finished.
    evaluation.images = undefined;
    return [];
  };
  try {
    const findings = run();
    return isPromise(findings) ? findings.catch(recover) : findings;
  } catch (error) {
    return recover(error);
  }
}

function unverified(
  { policy, images = [], verified, refusals }: ImageEvaluation,
  others: readonly { evaluation: ImageEvaluation; done: Findings }[],
): Findings {
  const { actions } = policy.checks;
  if (images.length > MAX_IMAGES) {
    return findingsOf(actions, {
      message: `there are ${images.length} images to verify, and the limit is ${MAX_IMAGES}`,
      code: 403,
    });
  }
  const missing = policy.required ? images.filter((image) => !verified.has(image)) : [];
  if (missing.length === 0) return [];
  const report = (): Finding[] =>
    missing.flatMap((image) => {
      if (others.some(({ evaluation }) => evaluation.verified.has(image))) return [];
      const reasons = refusals.get(image);
      const message = reasons
        ? `image ${image} failed signature or attestation verification (${[...reasons].join("; ")})`
        : `image ${image} is not verified: no policy checked its signatures or attestations`;
      return findingsOf(actions, { message, code: 403 });
    });
  return others.length === 0 ? report() : Promise.allSettled(others.map(async ({ done }) => done)).then(report);
}

function unpinned({ policy, images = [] }: ImageEvaluation, request: AdmissionRequest, context: Context): Finding[] {
  const { verifyDigest, mutateDigest, ignoresFailures, checks } = policy;
  const tagged = verifyDigest ? images.filter((image) => !image.includes("@")) : [];
  if (tagged.length === 0) return [];
  // Pinning is withheld under a mode or an exception, and a Deployment's ReplicaSet must keep its template.
  if (mutateDigest && (context.isAdvisory || isDeploymentsReplicaSet(request.object, request.kind))) return [];
  // Pinning may have met an outage that was over by now.
  const failure = mutateDigest && ignoresFailures && policy.extractors.size === 0 ? "ignorable" : undefined;
  return tagged.flatMap((image) =>
    findingsOf(checks.actions, { message: `image ${image} does not have a digest`, code: 403, failure }),
  );
}

function withOutages(
  findings: readonly Finding[],
  { policy, outages, refusals }: ImageEvaluation,
  context: Context,
): readonly Finding[] {
  for (const [image, reasons] of findings.length > 0 ? refusals : []) {
    const reason = [...reasons].join("; ");
    context.trace?.note(`${image} is not verified: ${reason}`);
    if (!context.trace) context.log.debug({ policy: policy.name, image, reason }, "an image is not verified");
  }
  if (outages.size === 0) return findings;
  const failures = [...outages.values()].flatMap(({ message }) =>
    findingsOf(policy.checks.actions, { message, failure: policy.ignoresFailures ? "ignorable" : "enforced" }),
  );
  return [...findings, ...failures];
}
