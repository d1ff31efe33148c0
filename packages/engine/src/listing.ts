import {
  type Mode,
  type Phase,
  type Plugin,
  type Policy,
  type PolicyException,
  type PolicyMetadata,
  toRunnables,
} from "@pratique/core";
import { describeMatch } from "@pratique/matcher";
import { identifyPolicies } from "./policy-ids.js";

/** One policy of a set, for people who want to know what is in force. */
export interface ListedPolicy extends Omit<PolicyMetadata, "mode"> {
  id: string;
  /** As findings print it. */
  name: string;
  phase: Phase;
  /** The most lenient of the policy's own mode, the set's, and any exception that covers every request. */
  mode: Mode | "skip";
  matches: string;
  /** The exceptions that name it and have not expired. */
  exceptions: string[];
}

const MOST_LENIENT_FIRST = ["skip", "audit", "warn", "enforce"] as const;
const MODE_UNDER: Record<PolicyException["action"], ListedPolicy["mode"]> = {
  Skip: "skip",
  Audit: "audit",
  Warn: "warn",
};

/** The plugins' policies, in running order. */
export function listPolicies(plugins: readonly Plugin[], { mode, now }: { mode?: Mode; now: number }): ListedPolicy[] {
  const { mutators, validators, ids } = identifyPolicies(plugins);
  const list = (phase: Phase, policies: readonly Policy[]): ListedPolicy[] =>
    toRunnables(policies, ids[phase]).map(({ id, policy }) => {
      const { name, severity, category, description, builtIn, allowsExceptions = true } = policy;
      const uses = (builtIn || !allowsExceptions ? [] : plugins)
        .flatMap(({ exceptions }) => exceptions?.naming?.({ id, name }) ?? [])
        .filter(({ exception }) => now < (exception.expiresAt ?? Infinity));
      const blankets = uses.filter(({ coversAll }) => coversAll).map(({ exception }) => MODE_UNDER[exception.action]);
      // The set's mode and the exceptions change only denials, so a policy that only warns goes on warning.
      const others = builtIn
        ? []
        : [mode, ...blankets].filter((one) => one === "skip" || (policy.mode ?? "enforce") === "enforce");
      return {
        id,
        name,
        phase,
        mode: MOST_LENIENT_FIRST.find((one) => one === policy.mode || others.includes(one)) ?? "enforce",
        matches: describeMatch(policy.match),
        severity,
        category,
        description,
        exceptions: uses.map(({ exception }) => exception.name),
      };
    });
  return [...list("mutate", mutators), ...list("validate", validators)];
}
