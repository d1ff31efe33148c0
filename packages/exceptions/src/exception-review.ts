import {
  andThen,
  type ExceptionSource,
  type Match,
  type Plugin,
  type PolicyException,
  type Problem,
} from "@pratique/core";
import { namesPolicy } from "./policy-names.js";
import { type CompiledException, expiryProblems } from "./read.js";
import { allowsExceptions, denies, type Policies, type ScannedOutcome } from "./scanned.js";

export interface ExceptionProblem extends Problem {
  exception: string;
  /** Its file and line. Absent if it is from the cluster. */
  source?: string;
}

/** What a scan does not have: it creates each object, as one user. */
const OF_REAL_REQUESTS = /\b(oldObject|authorizer|userInfo|operation|options|dryRun|\w*[sS]ubResource)\b/;

/** Finds the exceptions that name no policy, have expired, or are no longer needed. */
export class ExceptionReview {
  /** To be loaded in place of the given ones. They tell the review which exceptions match. */
  readonly plugins: Plugin[];
  readonly #needed = new Set<PolicyException>();
  /** By policy id, since the last object. */
  readonly #matched = new Map<string, PolicyException[]>();

  constructor(private readonly given: readonly Plugin[]) {
    this.plugins = given.map((plugin) =>
      plugin.exceptions
        ? (Object.create(plugin, { exceptions: { value: this.#watch(plugin.exceptions) } }) as Plugin)
        : plugin,
    );
  }

  get exceptions(): (PolicyException & { source?: string })[] {
    return this.given.flatMap(({ exceptions }) => exceptions?.list() ?? []);
  }

  /** Takes the outcome of each object, before the next is judged. */
  observe({ results = [], pods, update }: ScannedOutcome): void {
    for (const result of [...results, ...(pods?.results ?? []), ...(update?.results ?? [])]) {
      if (result.exception === undefined && !denies(result)) continue;
      for (const exception of this.#matched.get(result.id) ?? []) this.#needed.add(exception);
    }
    this.#matched.clear();
  }

  /** `sawEverything` says that every stored object has been observed. Without it, none is called unneeded. */
  problems(policies: Policies, { now, sawEverything }: { now: number; sawEverything: boolean }): ExceptionProblem[] {
    return this.exceptions.flatMap((exception) => {
      const problems = [
        ...expiryProblems(exception, now),
        ...(isCompiled(exception) ? namingProblems(exception, policies) : []),
      ];
      const isUnneeded =
        sawEverything && !this.#needed.has(exception) && isCompiled(exception) && canScanTell(exception, policies);
      if (problems.length === 0 && isUnneeded) {
        const message = "is no longer needed: no stored object that it matches violates its policies";
        problems.push({ severity: "warning", path: "spec", message });
      }
      return problems.map((problem) => ({ ...problem, exception: exception.name, source: exception.source }));
    });
  }

  #watch(source: ExceptionSource): ExceptionSource {
    return {
      list: () => source.list(),
      lookupFor: (request, context) => {
        const lookup = source.lookupFor(request, context);
        return (policy) =>
          andThen(lookup(policy), (found) => {
            if (found.length === 0) return found;
            this.#matched.set(policy.id, [...(this.#matched.get(policy.id) ?? []), ...found]);
            // A skipped policy is run only until it has shown that the exception is needed.
            return found.every((one) => this.#needed.has(one))
              ? found
              : found.map((one) => ({ ...one, runsPolicy: true }));
          });
      },
    };
  }
}

/** A user's plugin may have exceptions of its own making. */
const isCompiled = (exception: PolicyException): exception is CompiledException => "conditions" in exception;

function namedBy({ refersTo = namesPolicy }: CompiledException, pattern: string, policies: Policies): Policies {
  return new Map([...policies].filter(([id, { name }]) => refersTo(pattern, { id, name })));
}

function namingProblems(exception: CompiledException, policies: Policies): Problem[] {
  return exception.policies.flatMap((pattern, i): Problem | [] => {
    const named = [...namedBy(exception, pattern, policies).values()];
    if (named.some(allowsExceptions)) return [];
    // It may be for a policy that only works in the background, which a scan does not see.
    if (named.length === 0 && exception.refersTo) return [];
    const fault = named.length === 0 ? "is not the id or the name of any that is loaded" : "allows no exceptions";
    const message = `names no policy${named.length === 0 ? "" : " that it can excuse"}: ${JSON.stringify(pattern)} ${fault}`;
    return { severity: "warning", path: `spec.policies[${i}]`, message };
  });
}

function canScanTell(exception: CompiledException, policies: Policies): boolean {
  const { policies: patterns, match, conditions, allowances } = exception;
  if (allowances) return false;
  if (!takesCreation(match) || conditions.some((condition) => OF_REAL_REQUESTS.test(condition))) return false;
  return patterns.every((pattern) =>
    [...namedBy(exception, pattern, policies).values()].some((one) => takesCreation(one.match)),
  );
}

function takesCreation({ resourceRules = [], kindRule }: Match): boolean {
  if (kindRule)
    return (
      kindRule.operations.includes("CREATE") && (kindRule.subresources ?? [""]).some((one) => one === "" || one === "*")
    );
  return (
    resourceRules.length === 0 ||
    resourceRules.some(
      ({ operations, resources }) =>
        operations.some((one) => one === "CREATE" || one === "*") &&
        resources.some((one) => /^[^/]+(\/\*)?$/.test(one)),
    )
  );
}
