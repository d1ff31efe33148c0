import {
  type AdmissionRequest,
  andThen,
  type Context,
  type ExceptionSource,
  isNamespaceKind,
  isPromise,
  type MatchResources,
  type MaybePromise,
  messageOf,
} from "@pratique/core";
import { describeMatch, PolicyIndex, type Selected } from "@pratique/matcher";
import { ConditionIndex } from "./condition-index.js";
import { namesPolicy, type PolicyName } from "./policy-names.js";
import type { CompiledException } from "./read.js";

type LookupContext = Pick<Context, "cluster" | "log">;

/** The exceptions that have one `match`. */
interface Group {
  match: MatchResources;
  exceptions: CompiledException[];
}

/** For one policy: of each group, the exceptions that name it. */
type Naming = Map<Group, ConditionIndex<CompiledException>>;

const NONE: readonly CompiledException[] = [];

/** Finds the exceptions that apply, at no cost for those that name another policy or match other requests. */
export class ExceptionIndex implements ExceptionSource {
  readonly #groups: Group[];
  readonly #byRequest: PolicyIndex<Group>;
  readonly #byPolicy = new WeakMap<PolicyName, Naming>();

  constructor(private readonly exceptions: readonly CompiledException[]) {
    const groups = new Map<string, Group>();
    for (const exception of exceptions) {
      const key = JSON.stringify(exception.match);
      const group = groups.get(key) ?? { match: exception.match, exceptions: [] };
      groups.set(key, group);
      group.exceptions.push(exception);
    }
    this.#groups = [...groups.values()];
    this.#byRequest = new PolicyIndex(this.#groups);
  }

  list(): readonly CompiledException[] {
    return this.exceptions;
  }

  naming(policy: PolicyName): { exception: CompiledException; coversAll: boolean }[] {
    return this.exceptions
      .filter(({ policies }) => policies.some((pattern) => namesPolicy(pattern, policy)))
      .map((exception) => {
        const { match, conditions, existingViolations } = exception;
        const matchesAll = describeMatch(match) === describeMatch({});
        return { exception, coversAll: matchesAll && conditions.length === 0 && !existingViolations };
      });
  }

  lookupFor(
    request: AdmissionRequest,
    context: LookupContext,
  ): (policy: PolicyName) => MaybePromise<readonly CompiledException[]> {
    let selected: MaybePromise<Selected<Group>[]> | undefined;
    let evaluation: Evaluation | undefined;
    return (policy) => {
      const naming = this.#namingOf(policy);
      if (naming.size === 0) return NONE;
      selected ??= andThen(this.#byRequest.select(request, context.cluster), (selection) => selection.all());
      if (!isPromise(selected) && selected.length === 0) return NONE;
      return andThen(selected, (groups) => (evaluation ??= new Evaluation(request, context)).among(groups, naming));
    };
  }

  #namingOf(policy: PolicyName): Naming {
    let naming = this.#byPolicy.get(policy);
    if (naming) return naming;
    this.#byPolicy.set(policy, (naming = new Map()));
    for (const group of this.#groups) {
      const own = group.exceptions.filter(({ policies }) => policies.some((pattern) => namesPolicy(pattern, policy)));
      if (own.length > 0) naming.set(group, new ConditionIndex(own));
    }
    return naming;
  }
}

/** The exceptions of one request. Each one's conditions are evaluated once, however many policies it names. */
class Evaluation {
  #known: Map<CompiledException, MaybePromise<boolean>> | undefined;

  constructor(
    private readonly request: AdmissionRequest,
    private readonly context: LookupContext,
  ) {}

  among(groups: readonly Selected<Group>[], naming: Naming): MaybePromise<readonly CompiledException[]> {
    const candidates: CompiledException[] = [];
    const answers: MaybePromise<boolean>[] = [];
    for (const { policy: group, error } of groups) {
      for (const exception of naming.get(group)?.candidates(this.request) ?? NONE) {
        const known = (this.#known ??= new Map<CompiledException, MaybePromise<boolean>>());
        const answer = known.get(exception) ?? this.#applies(exception, error);
        known.set(exception, answer);
        candidates.push(exception);
        answers.push(answer);
      }
    }
    if (!answers.some(isPromise)) return candidates.filter((_, i) => answers[i]);
    return Promise.all(answers.map((answer) => Promise.resolve(answer))).then((all) =>
      candidates.filter((_, i) => all[i]),
    );
  }

  #applies(exception: CompiledException, error: Error | undefined): MaybePromise<boolean> {
    const { request, context } = this;
    const conclude = (holds: unknown): boolean => {
      if (typeof holds === "boolean") return holds;
      const reason =
        request.resource.resource === "secrets" ? "withheld, as it may quote the Secret" : messageOf(holds);
      const fields = { uid: request.uid, exception: exception.name, reason };
      context.log.warn(fields, "an exception could not be evaluated, so it does not apply");
      return false;
    };
    if (error) return conclude(error);
    if (slipsPastSelector(exception.match, request)) return false;
    try {
      const holds = exception.test?.(request, context.cluster) ?? true;
      return isPromise(holds) ? holds.then(conclude, conclude) : conclude(holds);
    } catch (thrown) {
      return conclude(thrown);
    }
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
