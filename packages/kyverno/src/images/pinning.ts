import { CONDITIONS_UNMET } from "@pratique/cel-policy";
import {
  type AdmissionRequest,
  andThen,
  type Context,
  type Draft,
  type Finding,
  isDeploymentsReplicaSet,
  type KubeObject,
  type MatchResources,
  type Mutator,
  sleep,
  systemClock,
} from "@pratique/core";
import { fieldsOf } from "../policy.js";
import { withScope } from "../scope.js";
import { MAX_IMAGES } from "./evaluation.js";
import { imageUsesOf, isPod, setImage, storedImageOf } from "./extraction.js";
import { ImageLookups, ImageOutage } from "./image-lookups.js";
import { ExpressionError } from "./patterns.js";
import { type ImagePolicy, withEphemeralContainers } from "./policy.js";
import { outageSettings } from "./validator.js";

/** How long a tag that is applied again waits for its registry, before it keeps the digest that it had. */
const REAPPLY_WAIT_MS = 2000;

/** `mutateDigest`: adds to each selected tag its digest, which is then what the validator verifies and the node runs. */
export function pinningMutator(
  policy: ImagePolicy,
  constraints: MatchResources,
  present: (object: KubeObject) => KubeObject = (object) => object,
): Mutator {
  const fields = fieldsOf(policy, constraints);
  return {
    ...fields,
    ...outageSettings(policy),
    match: withEphemeralContainers(fields.match),
    // Other mutators may add containers, or move images to another registry.
    last: true,
    mutate(draft, request, context) {
      const object = draft.partial ?? draft.object;
      const isWrite = request.operation === "CREATE" || request.operation === "UPDATE";
      if (!isWrite || isDeploymentsReplicaSet(object, request.kind)) return undefined;
      const uses = imageUsesOf(object, request);
      if (uses.every(({ image }) => image.includes("@"))) return undefined;

      const stored = imageUsesOf(request.oldObject, request);
      const selection = withScope(policy, { request, context, present }, (scope) => {
        scope.set("object", scope.view.read(present(object)));
        // The validator reports what cannot be evaluated.
        if (scope.test(policy.conditions) !== true) return undefined;
        try {
          return uses.map(({ image }) => policy.matchesImage(image, scope));
        } catch (error) {
          if (error instanceof ExpressionError) return undefined;
          throw error;
        }
      });
      return andThen(selection, (isSelected) => {
        if (!isSelected) {
          context.skip?.(CONDITIONS_UNMET);
          return [];
        }
        const selected = uses.flatMap((use, index) =>
          isSelected[index] ? { index, image: use.image, before: storedImageOf(use, stored) } : [],
        );
        // To pin an image that has not changed would restart its container, or roll its workload out.
        const changed = selected.filter(({ image, before }) => image !== before);
        const tags = (isPod(request) || changed.length === 0 ? changed : selected).filter(
          ({ image }) => !image.includes("@"),
        );
        const count = new Set(tags.map(({ image }) => image)).size;
        return count === 0 || count > MAX_IMAGES ? [] : pin(policy, tags, draft, request, context);
      });
    },
  };
}

async function pin(
  { access, checks, ignoresFailures }: ImagePolicy,
  tags: readonly { index: number; image: string; before: string | undefined }[],
  draft: Draft,
  request: AdmissionRequest,
  context: Context,
): Promise<Finding[]> {
  const lookups = new ImageLookups(access, context.cluster);
  const finished = new AbortController();
  const answers = await Promise.all(
    tags.map(async ({ image, before }) => {
      if (!before?.startsWith(`${image}@`)) return lookups.pin(image);
      const answer = await Promise.race([lookups.pin(image), sleep(systemClock, REAPPLY_WAIT_MS, finished.signal)]);
      return typeof answer === "string" ? answer : before;
    }),
  );
  finished.abort();
  context.signal.throwIfAborted();

  const uses = imageUsesOf(draft.object, request);
  tags.forEach(({ index }, i) => {
    const [use, answer] = [uses[index], answers[i]];
    if (use && typeof answer === "string") setImage(use, answer);
  });
  // Anything but a denial is left to the validator, which meets the same tag.
  const outage = answers.find((answer) => answer instanceof ImageOutage);
  const denies = outage && !context.isAdvisory && !ignoresFailures && checks.actions.includes("deny");
  return denies ? [{ action: "deny", message: outage.message, failure: "ignorable" }] : [];
}
