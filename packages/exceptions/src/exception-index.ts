import {
  type AdmissionRequest,
  andThen,
  type ExceptionLookup,
  type ExceptionSource,
  isPromise,
  type LookupContext,
  type MatchResources,
  type MaybePromise,
} from "@pratique/core";
import { describeMatch, PolicyIndex, type Selected } from "@pratique/matcher";
import { ConditionIndex } from "./condition-index.js";
import { type Candidate, Evaluation } from "./evaluation.js";
import { namesPolicy, type PolicyName } from "./policy-names.js";
import type { CompiledException } from "./read.js";

const NONE: readonly never[] = [];

const names = ({ policies, refersTo = namesPolicy }: CompiledException, policy: PolicyName): boolean =>
  policies.some((reference) => refersTo(reference, policy));

/** The exceptions that have one `match`. Those whose conditions require a value are filed by it, the rest by policy. */
class Group {
  readonly byValue: ConditionIndex<CompiledException>;
  readonly rest: readonly CompiledException[];
  readonly #byPolicy = new WeakMap<PolicyName, readonly CompiledException[]>();

  constructor(
    readonly match: MatchResources,
    exceptions: readonly CompiledException[],
  ) {
    this.byValue = new ConditionIndex(exceptions.filter(({ requirements }) => requirements.length > 0));
    this.rest = exceptions.filter(({ requirements }) => requirements.length === 0);
  }

  restFor(policy: PolicyName): readonly CompiledException[] {
    let own = this.#byPolicy.get(policy);
    if (!own) this.#byPolicy.set(policy, (own = this.rest.filter((exception) => names(exception, policy))));
    return own;
  }
}

/** A group that matches a request, and those of its exceptions whose required value the request has. */
interface Hit {
  group: Group;
  byValue: readonly CompiledException[];
  error: Error | undefined;
}

/** Finds the exceptions that apply, at no cost for those that name another policy or match other requests. */
export class ExceptionIndex implements ExceptionSource {
  readonly #groups: PolicyIndex<Group>;
  readonly #isNamed = new WeakMap<PolicyName, boolean>();

  constructor(private readonly exceptions: readonly CompiledException[]) {
    const byMatch = new Map<string, CompiledException[]>();
    for (const exception of exceptions) {
      const key = JSON.stringify(exception.match);
      const twins = byMatch.get(key) ?? [];
      byMatch.set(key, twins);
      twins.push(exception);
    }
    this.#groups = new PolicyIndex([...byMatch.values()].map((twins) => new Group(twins[0]?.match ?? {}, twins)));
  }

  list(): readonly CompiledException[] {
    return this.exceptions;
  }

  naming(policy: PolicyName): { exception: CompiledException; coversAll: boolean }[] {
    return this.exceptions
      .filter((exception) => names(exception, policy))
      .map((exception) => {
        const { match, conditions, existingViolations } = exception;
        const matchesAll = describeMatch(match) === describeMatch({});
        return {
          exception,
          coversAll: matchesAll && conditions.length === 0 && !existingViolations && !exception.allowances,
        };
      });
  }

  lookupFor(request: AdmissionRequest, context: LookupContext): ExceptionLookup {
    let hits: MaybePromise<Hit[]> | undefined;
    let evaluation: Evaluation | undefined;
    const among = (found: Hit[], policy: PolicyName): ReturnType<ExceptionLookup> => {
      const candidates = candidatesOf(found, policy);
      return candidates ? (evaluation ??= new Evaluation(request, context)).applying(candidates) : NONE;
    };
    return (policy) => {
      // A policy that none names does not wait for the namespace's labels.
      if (!Array.isArray(hits) && !this.#names(policy)) return NONE;
      hits ??= andThen(this.#groups.select(request, context.cluster), (selection) => hitsOf(selection.all(), request));
      return isPromise(hits) ? hits.then((found) => among(found, policy)) : among(hits, policy);
    };
  }

  #names(policy: PolicyName): boolean {
    let isNamed = this.#isNamed.get(policy);
    if (isNamed === undefined) this.#isNamed.set(policy, (isNamed = this.exceptions.some((one) => names(one, policy))));
    return isNamed;
  }
}

function hitsOf(selected: readonly Selected<Group>[], request: AdmissionRequest): Hit[] {
  const hits: Hit[] = [];
  for (const { policy: group, error } of selected) {
    const byValue = group.byValue.candidates(request);
    if (byValue.length + group.rest.length > 0) hits.push({ group, byValue, error });
  }
  return hits;
}

/** Undefined if there are none, so that most requests make no list. */
function candidatesOf(hits: readonly Hit[], policy: PolicyName): Candidate[] | undefined {
  let candidates: Candidate[] | undefined;
  for (const { group, byValue, error } of hits) {
    for (const exception of group.restFor(policy)) (candidates ??= []).push({ exception, error });
    for (const exception of byValue) if (names(exception, policy)) (candidates ??= []).push({ exception, error });
  }
  return candidates;
}
