import {
  type AdmissionRequest,
  isNamespaceKind,
  isPromise,
  type LookupContext,
  type MatchResources,
  type MaybePromise,
  messageOf,
} from "@pratique/core";
import type { CompiledException } from "./read.js";

/** An exception whose `match` covers the request, or whose selectors failed with `error`. */
export interface Candidate {
  exception: CompiledException;
  error: Error | undefined;
}

/** The exceptions of one request. Each one's conditions are evaluated once, however many policies it names. */
export class Evaluation {
  readonly #known = new Map<CompiledException, MaybePromise<boolean>>();

  constructor(
    private readonly request: AdmissionRequest,
    private readonly context: LookupContext,
  ) {}

  applying(candidates: readonly Candidate[]): MaybePromise<readonly CompiledException[]> {
    const answers = candidates.map(({ exception, error }) => {
      const answer = this.#known.get(exception) ?? this.#applies(exception, error);
      this.#known.set(exception, answer);
      return answer;
    });
    const choose = (holds: readonly unknown[]): CompiledException[] =>
      candidates.filter((_, i) => holds[i]).map(({ exception }) => exception);
    if (!answers.some(isPromise)) return choose(answers);
    return Promise.all(answers.map((answer) => Promise.resolve(answer))).then(choose);
  }

  #applies(exception: CompiledException, error: Error | undefined): MaybePromise<boolean> {
    const { request, context } = this;
    const conclude = (holds: unknown): boolean => {
      if (typeof holds === "boolean") return holds;
      const reason =
        request.resource.resource === "secrets" ? "withheld, as it may quote the Secret" : messageOf(holds);
      if (context.isStrict) throw new Error(`the exception ${exception.name} could not be evaluated: ${reason}`);
      const fields = { uid: request.uid, exception: exception.name, reason };
      context.log.warn(fields, "an exception could not be evaluated, so it does not apply");
      return false;
    };
    if (error) return conclude(error);
    if (slipsPastSelector(exception.match, request)) return false;
    let holds;
    try {
      holds = exception.test?.(request, context.cluster) ?? true;
    } catch (thrown) {
      return conclude(thrown);
    }
    return isPromise(holds) ? holds.then(conclude, conclude) : conclude(holds);
  }
}

/**
 * In Kubernetes, every cluster-scoped object passes a namespace selector, which makes a policy stricter. It would make
 * an exception for one namespace excuse all ClusterRoles, so here a rule must ask for such an object.
 */
function slipsPastSelector(match: MatchResources, { namespace, kind, resource }: AdmissionRequest): boolean {
  const { namespaceSelector: { matchLabels = {}, matchExpressions = [] } = {}, resourceRules = [] } = match;
  if (namespace || isNamespaceKind(kind) || Object.keys(matchLabels).length + matchExpressions.length === 0)
    return false;
  return !resourceRules.some(
    ({ scope, resources }) => scope === "Cluster" || resources.some((one) => one.split("/")[0] === resource.resource),
  );
}
