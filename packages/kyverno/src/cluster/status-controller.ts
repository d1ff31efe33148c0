import { addressOf, type Connection, type Host, isKubeError } from "@pratique/core";
import { needsOf, type Outcome, WorkQueue } from "@pratique/watch-queue";
import { isKyvernos, WEBHOOKS_KIND } from "./kyverno-webhooks.js";
import { questionsFor, type Right } from "./rights.js";
import { readinessOf, statusPatch } from "./status.js";
import { activitiesOf, type StoredPolicies } from "./stored-policies.js";
import type { StoredPolicy } from "./stored-policy.js";

/** The least time between two writes of one status, which also lets the webhooks' rules follow before the first. */
const PAUSE_MS = 1000;
const REFUSAL_KEPT_MS = 5000;
const PERMISSION_KEPT_MS = 60_000;

/** Says in each stored policy's status whether it works, unless Kyverno runs and keeps that. Resolves when it has stopped. */
export function keepStatuses(stored: StoredPolicies, host: Host, { client, informers }: Connection): Promise<void> {
  const { clock, log, signal } = host;
  const webhooks = informers.hold(WEBHOOKS_KIND, signal);
  const answers = new Map<string, { isAllowed: boolean; until: number }>();
  const seen = new WeakMap<StoredPolicy, { restsUntil: number; reason?: string }>();

  async function mayDo(resourceAttributes: Right): Promise<boolean> {
    const key = JSON.stringify(resourceAttributes);
    for (const [other, { until }] of answers) if (until <= clock.now()) answers.delete(other);
    const known = answers.get(key);
    if (known) return known.isAllowed;
    const review = {
      apiVersion: "authorization.k8s.io/v1",
      kind: "SelfSubjectAccessReview",
      spec: { resourceAttributes },
    };
    const isAllowed =
      (await client.create<{ status?: { allowed?: boolean } }>(review, { signal })).status?.allowed === true;
    answers.set(key, { isAllowed, until: clock.now() + (isAllowed ? PERMISSION_KEPT_MS : REFUSAL_KEPT_MS) });
    return isAllowed;
  }

  async function handle(id: string): Promise<Outcome> {
    const policy = stored.get(id);
    if (!policy) return undefined;
    const state = seen.get(policy) ?? { restsUntil: clock.now() + PAUSE_MS };
    seen.set(policy, state);
    if (clock.now() < state.restsUntil) return { requeueAfterMs: state.restsUntil - clock.now() };

    const lacking: Right[] = [];
    for (const question of await questionsFor(needsOf(policy.plugins), host.cluster, host.namespace))
      if (!(await mayDo(question))) lacking.push(question);
    const readiness = readinessOf(policy, { isOverridden: stored.isOverridden(id), lacking, id: host.id });
    if (readiness.reason !== state.reason && ["MissingRights", "Overridden"].includes(readiness.reason))
      log.warn({ policy: id, reason: readiness.message }, "a policy from the cluster is not ready");
    state.reason = readiness.reason;

    await webhooks.settled();
    const latest = stored.latestOf(policy);
    const body = latest && !webhooks.list().some(isKyvernos) && statusPatch(policy, latest, readiness, clock.now());
    if (body) {
      state.restsUntil = clock.now() + PAUSE_MS;
      // After a conflict the cache brings the newer version, and with it another turn.
      await client
        .patch(addressOf(latest), { type: "merge", body }, { subresource: "status", signal })
        .catch((error: unknown) => {
          if (!isKubeError(error, "Conflict", "NotFound")) throw error;
        });
    }
    return { requeueAfterMs: lacking.length > 0 ? REFUSAL_KEPT_MS : PERMISSION_KEPT_MS };
  }

  const queue = new WorkQueue<string>({
    ...host,
    name: "policy-status",
    key: (id) => id,
    handle,
    concurrency: 4,
    drainMs: 0,
  });
  stored.subscribe(signal, (id) => {
    const policy = stored.get(id);
    for (const activity of policy ? activitiesOf(policy) : []) activity.onChange = () => queue.add(id);
    queue.add(id);
  });
  webhooks.subscribe(({ type, object }) => {
    if (type === "DELETED" && isKyvernos(object)) for (const { id } of stored.running) queue.add(id);
  });
  return queue.stopped;
}
