import type { AdmissionRequest, PolicyFinding } from "./admission.js";
import { findingKey } from "./findings.js";
import type { MaybePromise } from "./maybe-promise.js";
import { downgrade } from "./mode.js";
import type { Context } from "./plugin.js";

/** From the most lenient to the least. Of several exceptions that apply, the most lenient decides. */
export const EXCEPTION_ACTIONS = ["Skip", "Audit", "Warn"] as const;

/** Lets some requests past some policies. */
export interface PolicyException {
  readonly name: string;
  /** `Skip` does not run the policy. The others run it, and report its denials and changes without making them. */
  readonly action: (typeof EXCEPTION_ACTIONS)[number];
  /** It applies only on UPDATE, and only to a finding that the stored object has too. */
  readonly existingViolations?: boolean;
  readonly reason: string;
  /** Milliseconds since the epoch. From then on it does not apply. */
  readonly expiresAt?: number;
  /** Under `Skip`, run the policy all the same and drop what it finds. It then counts as used only if it was needed. */
  readonly runsPolicy?: boolean;
  /** With these it excuses nothing by itself. The policy runs, and finds them in its context. */
  readonly allowances?: Readonly<Record<string, readonly string[]>>;
  /** Of several with the same action, the one with the highest decides. By default 0. */
  readonly priority?: number;
  /** A policy that it skips has the result `pass`, and not `skip`. */
  readonly reportsPass?: boolean;
}

/** The exceptions that name a policy and match the request. It gets the same object for a policy in every request. */
export type ExceptionLookup = (policy: { id: string; name: string }) => MaybePromise<readonly PolicyException[]>;

/** A plugin's exceptions. They may change at any time, with no new set. */
export interface ExceptionSource {
  list(): readonly PolicyException[];
  /** For listings: those that name a policy, and whether each applies to all its requests and findings. */
  naming?(policy: { id: string; name: string }): { exception: PolicyException; coversAll: boolean }[];
  /** Called at most once in an admission call. If this or the lookup fails, none of its exceptions applies. */
  lookupFor(request: AdmissionRequest, context: LookupContext): ExceptionLookup;
}

export interface LookupContext extends Pick<Context, "cluster" | "log"> {
  /** An exception that cannot be evaluated fails the lookup. For work, such as deleting, that it might have forbidden. */
  readonly isStrict?: boolean;
}

/** An exception that made a difference to a request. */
export interface ExceptionUse {
  exception: string;
  action: PolicyException["action"];
  policy: string;
  id: string;
}

/** What is left of the exceptions that apply to one policy in one request. */
export interface Exceptions {
  /** For all that the policy finds. */
  overall?: PolicyException;
  /** For what it finds in the stored object too. It is more lenient than `overall`. */
  existing?: PolicyException;
  /** The lists of all that have some, joined. */
  allowances?: PolicyException["allowances"];
}

export function chooseExceptions(
  matching: readonly PolicyException[],
  { operation, oldObject }: AdmissionRequest,
  now: number,
): Exceptions {
  const chosen: Exceptions = {};
  let allowances: Record<string, readonly string[]> | undefined;
  const rank = (one?: PolicyException): number => (one ? EXCEPTION_ACTIONS.indexOf(one.action) : Infinity);
  for (const exception of matching) {
    if (!EXCEPTION_ACTIONS.includes(exception.action) || !(now < (exception.expiresAt ?? Infinity))) continue;
    if (exception.allowances) {
      allowances ??= {};
      for (const [name, values] of Object.entries(exception.allowances))
        allowances[name] = [...(allowances[name] ?? []), ...values];
      continue;
    }
    const key = exception.existingViolations ? "existing" : "overall";
    const lead = rank(chosen[key]) - rank(exception) || (exception.priority ?? 0) - (chosen[key]?.priority ?? 0);
    if (lead > 0) chosen[key] = exception;
  }
  const isUpdate = operation === "UPDATE" && oldObject != null;
  const { overall, existing } = chosen;
  return { overall, existing: isUpdate && rank(existing) < rank(overall) ? existing : undefined, allowances };
}

/**
 * The findings that stand, and the exceptions that changed any. Each of `stored`, the findings of the stored object,
 * excuses one equal finding, so a second violation that reads like the first is still a new one.
 */
export function excuse(
  findings: readonly PolicyFinding[],
  { overall, existing }: Exceptions,
  stored: readonly PolicyFinding[],
): { findings: PolicyFinding[]; used: Set<PolicyException> } {
  const unspent = new Map<string, number>();
  for (const key of stored.map(findingKey)) unspent.set(key, (unspent.get(key) ?? 0) + 1);
  const isOld = (finding: PolicyFinding): boolean => {
    const left = unspent.get(findingKey(finding)) ?? 0;
    if (left > 0) unspent.set(findingKey(finding), left - 1);
    return left > 0;
  };

  const used = new Set<PolicyException>();
  const standing = findings.flatMap((finding) => {
    const exception = existing && isOld(finding) ? existing : overall;
    if (!exception || (exception.action !== "Skip" && finding.action !== "deny")) return finding;
    used.add(exception);
    if (exception.action === "Skip") return [];
    return downgrade(finding, exception.action === "Warn" ? "warn" : "audit", exception.name);
  });
  return { findings: standing, used };
}
