import { checkSelector, type NamedExpression, type ReadContext } from "@pratique/cel-policy";
import { type ApiResource, OPERATIONS, type ResourceRule, stringifyJson } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { allOf, anyOf, fits, not } from "./conditions.js";
import { isPod, type KindSelector, mergeRules, parseKindSelector, pluralsOf } from "./kind-selector.js";
import type { Filter, Filters, Rule } from "./spec.js";

/** The requests of one ValidatingPolicy. */
export interface Selection {
  /** Its only rule is for Pods, as autogen requires. */
  forPods: boolean;
  resourceRules: ResourceRule[];
  conditions: NamedExpression[];
}

const isEmpty = (filter: Filter): boolean => fits(filter, false) === "true" && !filter.resources?.kinds?.length;

export function filtersOf({ any, all, ...own }: Filters = {}): Filter[] {
  return any?.length ? any : all?.length ? all : isEmpty(own) ? [] : [own];
}

const needsAll = ({ any, all }: Filters = {}): boolean => !any?.length && !!all?.length;

export const selectorsOf = ({ resources }: Filter): KindSelector[] =>
  (resources?.kinds ?? []).flatMap((text) => parseKindSelector(text) ?? []);

export function checkFilters(given: Filters | undefined, path: string, readContext: ReadContext): void {
  const field = given?.any?.length ? "any" : given?.all?.length ? "all" : undefined;
  const { any, all, ...own } = given ?? {};
  const forms = [any?.length, all?.length, !isEmpty(own)].filter(Boolean);
  readContext.report(
    forms.length > 1 && violations.forbidden(path, "may have only one of any, all and a filter of its own"),
  );
  filtersOf(given).forEach((filter, i) => {
    const at = field ? `${path}.${field}[${i}]` : path;
    const { kinds, operations, selector, namespaceSelector = {} } = filter.resources ?? {};
    readContext.report(isEmpty(filter) && violations.required(at, "a filter may not be empty"));
    kinds?.forEach((kind, j) => {
      const detail = "must be Kind, version/Kind or group/version/Kind, with * only for a whole part";
      readContext.report(!parseKindSelector(kind) && violations.invalid(`${at}.resources.kinds[${j}]`, kind, detail));
    });
    operations?.forEach((one, j) => readContext.checkChoice(`${at}.resources.operations[${j}]`, one, OPERATIONS));
    filter.subjects?.forEach(({ kind = "" }, j) =>
      readContext.checkChoice(`${at}.subjects[${j}].kind`, kind, ["User", "Group", "ServiceAccount"]),
    );
    // Its labels may hold wildcards.
    checkSelector({ matchExpressions: selector?.matchExpressions }, `${at}.resources.selector`, readContext);
    checkSelector(
      { matchExpressions: namespaceSelector.matchExpressions },
      `${at}.resources.namespaceSelector`,
      readContext,
    );
  });
}

/** Kyverno sends such a rule every operation. DELETE is left out where there is no `object` for it to read. */
function defaultOperations(
  { celPreconditions, validate }: Rule,
  { subresource }: KindSelector,
): ResourceRule["operations"] {
  const text = stringifyJson([celPreconditions, validate?.cel]);
  const failsOnDelete = /object[.[]/.test(text) && !/DELETE|object *[!=]= *null/.test(text);
  return [
    "CREATE",
    "UPDATE",
    ...(failsOnDelete ? [] : (["DELETE"] as const)),
    ...(subresource ? (["CONNECT"] as const) : []),
  ];
}

interface Options {
  autogen: boolean;
  known: readonly ApiResource[];
  onGuess: (kind: string, plural: string) => void;
}

/** With autogen, a rule's Pods need a policy of their own, apart from their ephemeral containers and other kinds. */
export function selectionsOf(rule: Rule, { autogen, known, onGuess }: Options): Selection[] {
  const filters = filtersOf(rule.match);
  const isAll = needsAll(rule.match);
  const leading = isAll ? filters.filter((filter) => selectorsOf(filter).length > 0).slice(0, 1) : filters;
  const pods = new Set<ResourceRule["operations"][number]>();
  const others: ResourceRule[] = [];
  for (const filter of leading) {
    const stated = (isAll ? filters : [filter]).find(({ resources }) => resources?.operations?.length)?.resources
      ?.operations;
    for (const selector of selectorsOf(filter)) {
      const operations = (stated as ResourceRule["operations"] | undefined) ?? defaultOperations(rule, selector);
      const { group, version, kind, subresource } = selector;
      if (!isPod(selector)) {
        const plurals = pluralsOf(selector, known, (plural) => onGuess(kind, plural));
        const resources = plurals.map((plural) => (subresource ? `${plural}/${subresource}` : plural));
        others.push({ apiGroups: [group], apiVersions: [version], operations, resources });
        continue;
      }
      if (autogen) for (const operation of operations) pods.add(operation);
      else others.push(podRule("pods", operations));
      if (operations.includes("UPDATE")) others.push(podRule("pods/ephemeralcontainers", ["UPDATE"]));
    }
  }
  const selection = (forPods: boolean, resourceRules: ResourceRule[]): Selection => ({
    forPods,
    resourceRules,
    conditions: conditionsOf(rule, forPods),
  });
  return [
    ...(pods.size > 0 ? [selection(true, [podRule("pods", [...pods])])] : []),
    ...(others.length > 0 ? [selection(false, mergeRules(others))] : []),
  ];
}

const podRule = (resource: string, operations: ResourceRule["operations"]): ResourceRule => ({
  apiGroups: [""],
  apiVersions: ["v1"],
  operations,
  resources: [resource],
});

function conditionsOf({ match, exclude }: Rule, forPods: boolean): NamedExpression[] {
  const test = (given: Filters | undefined, filters: Filter[]): string =>
    (needsAll(given) ? allOf : anyOf)(filters.map((filter) => fits(filter, forPods)));
  // A controller must not be taken for the Pod that its template stands for.
  const filters = filtersOf(match).filter((filter) => !forPods || needsAll(match) || selectorsOf(filter).some(isPod));
  const rests = filters.map(({ resources: { kinds, operations, ...resources } = {}, ...user }) => ({
    ...user,
    resources,
  }));
  const isSaidByRules = filters.length === 1 || (!needsAll(match) && rests.every(isEmpty));
  const conditions = {
    match: test(match, isSaidByRules ? rests : filters),
    exclude: not(test(exclude, filtersOf(exclude))),
  };
  return Object.entries(conditions).flatMap(([name, expression]) =>
    expression === "true" ? [] : { name: `kyverno.io/${name}`, expression },
  );
}
