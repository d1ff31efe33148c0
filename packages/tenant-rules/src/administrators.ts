import { type Clock, type ClusterView, isPromise, type MaybePromise, systemClock, type UserInfo } from "@pratique/core";

/** For refusals, since the requester may think that they are one. */
export const WHO_ADMINISTERS =
  "administrators are those who may do everything in the cluster, and those whom --administrator names";

const EVERYTHING = { verb: "*", group: "*", resource: "*" };
const KEPT_MS = 5000;
const MAX_KEPT = 1024;

/** Asks the authorizer who may do everything. A rule's audience can ask on every request, so answers are kept a moment. */
export class ClusterAdmins {
  clock: Clock = systemClock;
  readonly #answers = new Map<string, { isAdmin: MaybePromise<boolean>; until: number }>();

  includes(user: UserInfo, cluster: ClusterView): MaybePromise<boolean> {
    const key = JSON.stringify(user);
    const kept = this.#answers.get(key);
    if (kept && kept.until > this.clock.now()) return kept.isAdmin;
    const decision = cluster.authorize({ user, resourceAttributes: EVERYTHING });
    if (!isPromise(decision)) return decision.allowed;

    const isAdmin = decision.then(({ allowed, error }) => {
      if (allowed || error === undefined) answer.isAdmin = allowed;
      else this.#answers.delete(key);
      return allowed;
    });
    const answer = { isAdmin: isAdmin as MaybePromise<boolean>, until: this.clock.now() + KEPT_MS };
    if (this.#answers.size >= MAX_KEPT) this.#answers.clear();
    this.#answers.set(key, answer);
    return isAdmin;
  }
}
