import {
  type AdmissionRequest,
  type Admitter,
  type Call,
  type Clock,
  Deadline,
  type KubeObject,
  type MaybePromise,
  parseJson,
  stringifyJson,
  type Verdict,
} from "@pratique/core";
import type { Mutate } from "@pratique/mutate";
import type { PodSteps } from "./workloads/pod-steps.js";
import { PODS } from "./workloads/pod-request.js";

/** Of the call's time. The rest is for the validators. */
const TIME_SHARE = 0.4;

/** Through text, as over the wire: a draft can hold `undefined`, a Date, or a constant that its policy goes on using. */
export function asSent(draft: KubeObject): KubeObject {
  return parseJson(stringifyJson(draft), Infinity) as KubeObject;
}

/**
 * For the modes that change nothing: shows validators the object that `enforce` would, or a rule that relies on a
 * mutator would report every object. The mutating call may have gone to another replica, so the mutators run again.
 */
export class WithheldChanges implements Admitter {
  constructor(
    private readonly set: Admitter,
    /** The set's mutators, with no log and no metrics, since the mutating call has had those. */
    private readonly mutateQuietly: Mutate,
    private readonly podSteps: () => PodSteps,
    private readonly clock: Clock,
  ) {}

  mutate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    return this.set.mutate(request, call);
  }

  validate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    const isWrite = request.operation === "CREATE" || request.operation === "UPDATE";
    return isWrite && !call.hasWithheldChanges
      ? this.#validateMutated(request, call)
      : this.set.validate(request, call);
  }

  async #validateMutated(request: AdmissionRequest, call: Call): Promise<Verdict> {
    const deadline = new Deadline(call, this.clock);
    const { signal, versions, results, explain, withoutPods } = call;
    const timeoutMs = call.timeoutMs * TIME_SHARE;
    const { withheld } = await this.mutateQuietly({ ...request, dryRun: true }, { timeoutMs, signal });
    let object = withheld && asSent(withheld);
    if (object && request.operation === "CREATE" && isForPod(request)) {
      // The API server would give an added container its defaults.
      const defaulting = this.podSteps().beforeMutation({ ...request, object });
      object = (await deadline.limit(defaulting, timeoutMs / 2).catch(() => undefined))?.object ?? object;
    }
    const rest = { timeoutMs: deadline.remainingMs, signal, versions, results, explain, withoutPods };
    return this.set.validate(object ? { ...request, object } : request, rest);
  }
}

function isForPod({ resource, subResource }: AdmissionRequest): boolean {
  return resource.group === PODS.group && resource.resource === PODS.resource && !subResource;
}
