import { type Matching, readMatching } from "@pratique/cel-policy";
import { apiVersionOf, EXCEPTION_ACTIONS, type KubeObject, type PolicyException, type Problem } from "@pratique/core";
import { EXCEPTION_KIND } from "./definition.js";
import type { PolicyName } from "./policy-names.js";

/** A PolicyException that has been checked, with its conditions compiled. */
export interface CompiledException extends PolicyException, Omit<Matching, "spec"> {
  /** Ids and names, in which `*` is any run of characters. */
  policies: readonly string[];
  /** Reads the entries of `policies` in another way. */
  refersTo?: (reference: string, policy: PolicyName) => boolean;
  /** Its file and line. Absent if it is from the cluster. */
  source?: string;
  conditions: readonly string[];
}

export interface ExceptionOptions {
  /** The API server whose CEL `matchConditions` get, such as `1.34`. */
  kubernetesVersion?: string;
}

interface Spec {
  policies?: string[];
  matchConditions?: { expression: string }[];
  action?: string;
  existingViolations?: boolean;
  reason?: string;
  expiresAt?: string;
}

const FIELDS = {
  policies: "strings",
  action: "string",
  existingViolations: "boolean",
  reason: "string",
  expiresAt: "string",
} as const;

/** There is an exception only if there is no problem, so that a faulty one excuses nothing. */
export function readException(
  object: KubeObject,
  { kubernetesVersion }: ExceptionOptions,
): { problems: Problem[]; exception?: CompiledException } {
  const { problems, matching } = readMatching(object, { fields: FIELDS, kubernetesVersion });
  if (!matching) return { problems };
  const { spec: given, ...rest } = matching;
  const spec: Spec = given;
  for (const [path, message] of faultsOf(object, spec)) problems.push({ severity: "error", path, message });
  if (problems.length > 0) return { problems };

  const exception: CompiledException = {
    ...rest,
    name: object.metadata?.name ?? "",
    policies: spec.policies ?? [],
    conditions: spec.matchConditions?.map(({ expression }) => expression) ?? [],
    action: (spec.action ?? "Skip") as PolicyException["action"],
    existingViolations: spec.existingViolations ?? false,
    reason: spec.reason?.trim() ?? "",
    expiresAt: spec.expiresAt === undefined ? undefined : parseTime(spec.expiresAt),
  };
  return { problems, exception };
}

function* faultsOf(object: KubeObject, spec: Spec): Generator<[path: string, message: string]> {
  const { policies = [], action = "Skip", reason = "", expiresAt } = spec;
  const apiVersion = apiVersionOf(EXCEPTION_KIND);
  if (object.apiVersion !== apiVersion) yield ["apiVersion", `Unsupported value: must be ${apiVersion}`];
  // The API server would drop it, and the exception would hold in every namespace.
  if (object.metadata?.namespace) {
    yield ["metadata.namespace", "Forbidden: a PolicyException is cluster-scoped; use spec.match.namespaceSelector"];
  }
  if (policies.length === 0) yield ["spec.policies", 'Required value: name at least one policy, or "*" for all'];
  for (const [i, name] of policies.entries()) if (!name.trim()) yield [`spec.policies[${i}]`, "Required value"];
  if (!(EXCEPTION_ACTIONS as readonly string[]).includes(action)) {
    yield ["spec.action", `Unsupported value: ${JSON.stringify(action)}: supported values: "Skip", "Warn", "Audit"`];
  }
  if (!reason.trim()) yield ["spec.reason", "Required value: say why the exception is needed"];
  if (expiresAt !== undefined && Number.isNaN(parseTime(expiresAt))) {
    const advice = "must be a date, a time and a zone, such as 2027-03-01T00:00:00Z";
    yield ["spec.expiresAt", `Invalid value: ${JSON.stringify(expiresAt)}: ${advice}`];
  }
}

/** RFC 3339. `Date.parse` alone would take local times, and turn 30 February into a day in March. */
export function parseTime(text: string): number {
  const day = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i.exec(text)?.[1];
  const midnight = new Date(`${day ?? ""}T00:00:00Z`);
  return day !== undefined && midnight.getUTCDate() === Number(day.slice(-2)) ? Date.parse(text) : NaN;
}

/** A warning for an exception whose time is up. */
export function expiryProblems({ expiresAt = Infinity }: PolicyException, now: number): Problem[] {
  if (now < expiresAt) return [];
  const time = new Date(expiresAt).toISOString().replace(".000Z", "Z");
  return [{ severity: "warning", path: "spec.expiresAt", message: `expired at ${time}, so it excuses nothing` }];
}
