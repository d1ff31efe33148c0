import type { AdmissionRequest, Finding, Match, ResourceRule, Severity, Validator } from "@pratique/core";
import type { Violation } from "@pratique/pod-security";
import { isKubernetesOwn } from "./kubernetes-own.js";

/** A check of one object, whatever the request. `validatorOf` decides which requests it holds for. */
export interface Rule<T> {
  name: string;
  /** A rule that is a matter of taste only warns. */
  action: "deny" | "warn";
  severity: Severity;
  /** Why the rule exists. */
  reason: string;
  match: Match;
  check(object: T): Violation[];
  /** Whether an update is judged as a new object would be. Otherwise it answers only for the violations that it adds. */
  judgesAfresh?(object: T, stored: T): boolean;
}

/** Matches the creation and update of these resources. */
export function writesOf(group: string, ...resources: string[]): Match {
  const rule: ResourceRule = { apiGroups: [group], apiVersions: ["v1"], resources, operations: ["CREATE", "UPDATE"] };
  return { resourceRules: [rule] };
}

/** `kubectl debug` adds its container through a subresource. */
export const POD_WRITES = writesOf("", "pods", "pods/ephemeralcontainers");

/** The rule as a validator, with the id `PLUGIN/NAME`. */
export function validatorOf<T>(plugin: string, category: string, rule: Rule<T>): Validator {
  const { name, action, severity, reason, match } = rule;

  function violationsIn({ object, oldObject }: AdmissionRequest<T>): Violation[] {
    const found = object ? rule.check(object) : [];
    if (found.length === 0 || !object || !oldObject || rule.judgesAfresh?.(object, oldObject)) return found;
    // An object that is older than the rule can still be labelled, scaled and deleted. Its items may move in their lists.
    const stored = new Set(rule.check(oldObject).map(({ message }) => message));
    return found.filter(({ message }) => !stored.has(message));
  }

  return {
    id: `${plugin}/${name}`,
    name: `${plugin}/${name}`,
    severity,
    category,
    description: reason,
    mode: action === "warn" ? "warn" : "enforce",
    match,
    readsOnly: true,
    validate(request): Finding[] {
      const found = violationsIn(request as AdmissionRequest<T>);
      if (found.length === 0 || isKubernetesOwn(request)) return [];
      return found.map(({ field, message }) => ({ action, field, message }));
    },
  };
}
