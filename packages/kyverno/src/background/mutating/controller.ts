import {
  addressOf,
  type AdmissionRequest,
  type ApiResource,
  backoffDelay,
  isKubeError,
  type KubeObject,
} from "@pratique/core";
import type { Outcome } from "@pratique/watch-queue";
import { titleOf } from "../content.js";
import { isAmong } from "../object-kinds.js";
import type { Setting } from "../policy.js";
import { servedResources } from "../resources.js";
import { Runtime } from "../runtime.js";
import { storedRequest } from "../selection.js";
import { forEachStored, hasFailed } from "../stored-objects.js";
import { RecordedTriggers } from "../triggers/recorded.js";
import { needsRequest, storedOperations, storedRules } from "../triggers/routes.js";
import { WatchedTriggers } from "../triggers/watched.js";
import { ignoresTrigger, mutateTarget, resourceOfTarget, testTrigger } from "./evaluate.js";
import type { ExistingPolicy } from "./read.js";

const PERIOD_MS = 3_600_000;
const BACKOFF = { firstMs: 2000, maxMs: PERIOD_MS };
const MAX_CONFLICTS = 5;
/** After going over all targets it rests for this many times as long, however many triggers come. */
const REST = 4;

export function runMutating(policy: ExistingPolicy, setting: Setting): Promise<void> {
  return Runtime.run(policy, setting, (runtime) => new ExistingMutator(policy, runtime).start());
}

/** A stored object has no user and no old version, so a policy that reads those waits for requests, if it takes any. */
const takesStoredTriggers = (policy: ExistingPolicy): boolean => !policy.evaluation.admission || !needsRequest(policy);

/** Runs one policy's `mutateExisting` on the leader. */
class ExistingMutator {
  #restsUntil = 0;
  #failures = 0;
  /** Counts the triggers that ask for a run over all targets. */
  #requests = 0;

  constructor(
    private readonly policy: ExistingPolicy,
    private readonly runtime: Runtime,
  ) {}

  start(): void {
    const { policy, runtime } = this;
    const options = { skipsOwnWrites: policy.skipsOwnWrites, fire: (request: AdmissionRequest) => this.#fire(request) };
    if (policy.evaluation.admission) {
      new RecordedTriggers(runtime, options);
      new WatchedTriggers(runtime, options);
    }
    if (runtime.isEdited) runtime.progress.state.ranAt = undefined;
    if (!policy.targetExpression) this.#queueRun();
    else if (takesStoredTriggers(policy) && runtime.progress.state.ranAt === undefined) this.#queueStoredTriggers();
  }

  /** An expression needs a trigger, so after an edit each stored object that fits the rules is one, once. */
  #queueStoredTriggers(): void {
    const { policy, runtime } = this;
    const constraints = storedRules(policy);
    // A trigger that keeps failing must not have the others' targets mutated again.
    const done = new Set<string | undefined>();
    const visit = async (resource: ApiResource, object: KubeObject): Promise<void> => {
      if (object.metadata?.deletionTimestamp || done.has(object.metadata?.uid)) return;
      for (const operation of storedOperations(policy).reverse())
        if (await this.#mutateChosen(storedRequest(resource, object, operation))) break;
      done.add(object.metadata?.uid);
    };
    const run = async (): Promise<Outcome> => {
      const resources = await servedResources(runtime.client, constraints, policy.namespace);
      await forEachStored(runtime, resources, constraints, visit);
      if (hasFailed(runtime)) return { requeueAfterMs: backoffDelay(++this.#failures, BACKOFF) };
      runtime.progress.state.ranAt = runtime.host.clock.now();
      runtime.progress.saveSoon();
      return undefined;
    };
    runtime.add({ key: "run", subject: "its run", run });
  }

  /** Mutates the targets that the expression gives. False if the request does not set the policy off. */
  async #mutateChosen(request: AdmissionRequest): Promise<boolean> {
    const { policy, runtime } = this;
    const { skipped, targets = [] } = await testTrigger(policy, request, runtime.surroundings);
    for (const address of targets) {
      const resource = await resourceOfTarget(policy, address, runtime.surroundings);
      await this.#mutate(resource, await runtime.client.get(address), request);
    }
    return skipped === undefined;
  }

  async #fire(request: AdmissionRequest): Promise<false> {
    const { policy, runtime } = this;
    if (policy.targetExpression) return this.#mutateChosen(request).then(() => false);
    if ((await testTrigger(policy, request, runtime.surroundings)).skipped !== undefined) return false;
    if (!ignoresTrigger(policy)) return this.#mutateAll(request).then(() => false);
    // Many triggers share one run. It is due until it has been done, by this leader or the next.
    this.#requests++;
    runtime.progress.state.ranAt = undefined;
    runtime.progress.saveSoon();
    this.#queueRun();
    return false;
  }

  #queueRun(): void {
    const { host, progress } = this.runtime;
    const run = async (): Promise<Outcome> => {
      const [startedAt, requests] = [host.clock.now(), this.#requests];
      const dueAt = Math.max(this.#restsUntil, (progress.state.ranAt ?? -PERIOD_MS) + PERIOD_MS);
      if (startedAt < dueAt) return { requeueAfterMs: dueAt - startedAt };
      await this.#mutateAll();
      const now = host.clock.now();
      this.#restsUntil = now + (now - startedAt) * REST;
      this.#failures = hasFailed(this.runtime) ? this.#failures + 1 : 0;
      if (this.#failures > 0) return { requeueAfterMs: backoffDelay(this.#failures, BACKOFF) };
      if (requests === this.#requests) progress.state.ranAt = now;
      progress.saveSoon();
      return { requeueAfterMs: 0 };
    };
    this.runtime.add({ key: "run", subject: "its run", run });
  }

  async #mutateAll(trigger?: AdmissionRequest): Promise<void> {
    const { policy, runtime } = this;
    const resources = await servedResources(runtime.client, policy.targetConstraints, policy.namespace);
    await forEachStored(runtime, resources, policy.targetConstraints, (resource, object) =>
      this.#mutate(resource, object, trigger),
    );
  }

  /** A target that changes meanwhile is read and mutated again, so that nobody's write is lost. */
  async #mutate(resource: ApiResource, given: KubeObject | undefined, trigger?: AdmissionRequest): Promise<void> {
    const { policy } = this;
    const { client, writer, host, surroundings } = this.runtime;
    const { subresource } = policy.targetKinds.find((one) => isAmong([one], resource)) ?? {};
    for (let [target, conflicts] = [given, 0]; target; target = await client.get(addressOf(target))) {
      const mutated = await mutateTarget(policy, [resource, target], trigger, surroundings);
      if (!mutated) return;
      try {
        host.signal.throwIfAborted();
        await writer.put(mutated, target, { subresource });
        host.log.info({ policy: policy.id, object: titleOf(target) }, "mutated a stored object");
        return;
      } catch (error) {
        if (!isKubeError(error, "Conflict", "NotFound") || ++conflicts === MAX_CONFLICTS) throw error;
      }
    }
  }
}
