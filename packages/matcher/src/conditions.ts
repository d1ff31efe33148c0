import {
  type LabelSelector,
  type LabelSelectorRequirement,
  type Match,
  type MatchResources,
  meetsRequirement,
  messageOf,
  type ObjectFilters,
} from "@pratique/core";
import { compileFilterMismatch } from "./filters.js";
import { isForNamespace, type Route } from "./route.js";
import { isRelabeling, relabelingMismatch } from "./relabeling.js";
import { kindRuleMismatch, namesCovered, versionsWanted } from "./rules.js";
import { describeRequirement, requirementsOf } from "./selector.js";
import type { Subject } from "./subject.js";

/** A reason not to match; an error if the answer cannot be known; undefined for a match. */
export type Mismatch = string | Error | undefined;

/** Something that a subject must have in order to match, and that an index can look up. */
export interface Guard {
  facet: "identity" | "labels" | "namespaceLabels";
  key: string;
  /** One of these. Undefined means any value. */
  values: readonly string[] | undefined;
}

/** What is left of a match once the route is known. */
export interface Condition {
  mismatch(subject: Subject): Mismatch;
  guards?: Guard[];
  readsNamespaceLabels?: boolean;
}

/** The conditions under which requests on a route match, or the reason why none can. */
export function conditionsOn(route: Route, match: Match): Condition[] | string {
  const { kindRule } = match;
  const wrongKind = kindRule && kindRuleMismatch(kindRule, match.matchPolicy, route);
  if (wrongKind) return wrongKind;
  if (route.versions !== undefined && route.versions !== versionsWanted(match, route)) {
    return "it runs in the call for another version";
  }
  if (match.filters?.terminating && route.operation === "DELETE") return "WithDeletionTimestamp never matches a DELETE";

  const conditions: Condition[] = kindRule && isRelabeling(kindRule, route) ? [{ mismatch: relabelingMismatch }] : [];
  for (const resources of match.narrowedBy ? [match, match.narrowedBy] : [match]) {
    const byName = nameConditions(route, resources);
    if (typeof byName === "string") return byName;
    conditions.push(...byName, ...selectorCondition("objectSelector", resources.objectSelector, objectCondition));
    if (route.namespaced || isForNamespace(route)) {
      conditions.push(...selectorCondition("namespaceSelector", resources.namespaceSelector, namespaceCondition));
    }
  }
  const { filters = {} } = match;
  return Object.keys(filters).length > 0 ? [...conditions, filterCondition(filters)] : conditions;
}

/** A reason beats an error, so that an error is reported only where the policy would otherwise apply. */
export function mismatchOf(conditions: readonly Condition[], subject: Subject): Mismatch {
  let error: Error | undefined;
  for (const condition of conditions) {
    const mismatch = condition.mismatch(subject);
    if (typeof mismatch === "string") return mismatch;
    error ??= mismatch;
  }
  return error;
}

function nameConditions(route: Route, resources: MatchResources): Condition[] | string {
  const { resourceRules, excludeResourceRules, matchPolicy } = resources;
  // A version that may not exist can bring a request in, but never lets one off.
  const excluded = namesCovered(excludeResourceRules ?? [], matchPolicy, { ...route, assumesVersions: false });
  if (excluded === "all") return "an exclude rule covers the request";
  const included = resourceRules?.length ? namesCovered(resourceRules, matchPolicy, route) : "all";
  if (included !== "all" && included.size === 0) return "no resource rule covers the request";
  if (included === "all" && excluded.size === 0) return [];
  const mismatch = ({ request: { name = "" } }: Subject): Mismatch => {
    if (excluded.has(name)) return "an exclude rule lists the name";
    return included === "all" || included.has(name) ? undefined : "no resource rule lists the name";
  };
  if (included === "all") return [{ mismatch }];
  return [{ mismatch, guards: [{ facet: "identity", key: "requestName", values: [...included] }] }];
}

function selectorCondition(
  field: string,
  selector: LabelSelector | undefined,
  toCondition: (requirements: LabelSelectorRequirement[], otherwise: string) => Condition,
): Condition[] {
  try {
    const requirements = requirementsOf(selector);
    if (requirements.length === 0) return [];
    return [toCondition(requirements, `the ${field} does not hold: ${requirements.map(describeRequirement).join()}`)];
  } catch (cause) {
    const error = new Error(`${field}.${messageOf(cause)}`, { cause });
    return [{ mismatch: () => error }];
  }
}

function objectCondition(requirements: LabelSelectorRequirement[], otherwise: string): Condition {
  return {
    guards: guardsOf("labels", requirements),
    mismatch: ({ objects }) =>
      objects.some(({ metadata }) => requirements.every((one) => meetsRequirement(metadata?.labels, one)))
        ? undefined
        : otherwise,
  };
}

function namespaceCondition(requirements: LabelSelectorRequirement[], otherwise: string): Condition {
  return {
    guards: guardsOf("namespaceLabels", requirements),
    readsNamespaceLabels: true,
    mismatch({ namespaceLabels }) {
      if (namespaceLabels instanceof Error) return namespaceLabels;
      return requirements.every((one) => meetsRequirement(namespaceLabels, one)) ? undefined : otherwise;
    },
  };
}

function guardsOf(facet: Guard["facet"], requirements: LabelSelectorRequirement[]): Guard[] {
  return requirements
    .filter(({ operator }) => operator === "In" || operator === "Exists")
    .map(({ key, operator, values }) => ({ facet, key, values: operator === "In" ? values : undefined }));
}

function filterCondition(filters: ObjectFilters): Condition {
  const mismatchFor = compileFilterMismatch(filters);
  const guards: Guard[] = [];
  if (filters.namespaces) guards.push({ facet: "identity", key: "namespace", values: filters.namespaces });
  if (filters.name !== undefined) guards.push({ facet: "identity", key: "name", values: [filters.name] });
  for (const [key, value] of Object.entries(filters.labels ?? {})) {
    guards.push({ facet: "labels", key, values: value === "" ? undefined : [value] });
  }
  return {
    guards,
    mismatch({ identities }) {
      let first: string | undefined;
      for (const identity of identities) {
        const reason = mismatchFor(identity);
        if (reason === undefined) return undefined;
        first ??= reason;
      }
      return first;
    },
  };
}
