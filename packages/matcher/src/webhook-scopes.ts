import { type ApiResource, builtInResources, type LabelSelector, type Match, type ResourceRule } from "@pratique/core";
import {
  breadthOf,
  builtInVersionsOf,
  type Cell,
  contains,
  groupBy,
  keyOf,
  otherEventsOf,
  overlapFinder,
  rulesOf,
  type VersionedCell,
} from "./cells.js";
import { type Claim, claimsOf } from "./claims.js";
import { selectorOf, widen } from "./label-bounds.js";

/** What one webhook must be sent, under `matchPolicy: Equivalent`. It is a `Match` itself. */
export interface WebhookScope {
  resourceRules: ResourceRule[];
  /** For every version. A webhook has no such field: they become a match condition. */
  excludeResourceRules: ResourceRule[];
  namespaceSelector: LabelSelector;
  objectSelector: LabelSelector;
}

/** The API server tries each webhook on every request. Past this many, selectors are given up so that they merge. */
const MAX_WEBHOOKS = 32;

type Selectors = Pick<WebhookScope, "namespaceSelector" | "objectSelector">;

/** The requests of a cell that are wanted. Without selectors, none is. */
interface Demand extends VersionedCell {
  selectors: Selectors | undefined;
}

/**
 * The webhooks that let through every request that one of the matches concerns, and no request twice.
 * `resources` gives the plurals of kinds that are not built in; without it, such a kind takes its whole group.
 *
 * A request belongs to the narrowest cell that covers it. That cell's selectors are widened to suit the broader claims
 * on it too, and the broader cells leave it out.
 */
export function deriveWebhookScopes(matches: readonly Match[], resources: readonly ApiResource[] = []): WebhookScope[] {
  const known = [...builtInResources, ...resources];
  let claims = matches.flatMap((match) => claimsOf(match, known));
  for (const labels of ["objectLabels", "namespaceLabels"]) {
    const scopes = scopesFor(claims);
    if (scopes.length <= MAX_WEBHOOKS) return scopes;
    claims = claims.map((claim) => ({ ...claim, [labels]: new Map() }));
  }
  return scopesFor(claims);
}

function scopesFor(claims: Claim[]): WebhookScope[] {
  const demands = demandsOf(claims);
  const demandsOn = overlapFinder(demands);
  const needed = demands.filter((demand) => !isRedundant(demand, demandsOn(demand)));
  const neededOn = overlapFinder(needed);

  const webhooks = new Map<string, { cells: Demand[]; taken: Demand[]; selectors: Selectors }>();
  for (const cells of groupBy(needed, (one) => JSON.stringify([breadthOf(one), one.selectors])).values()) {
    const [first] = cells as [Demand];
    const { selectors } = first;
    if (!selectors) continue;
    const taken = [...new Set(cells.flatMap(neededOn))].filter((other) => breadthOf(other) < breadthOf(first));
    // Those that leave nothing out are disjoint, so they can share a webhook.
    const key = JSON.stringify([selectors, taken.length > 0 && breadthOf(first)]);
    webhooks.set(key, { cells: [...(webhooks.get(key)?.cells ?? []), ...cells], taken, selectors });
  }
  return [...webhooks.values()].map(({ cells, taken, selectors }) => ({
    resourceRules: rulesOf(cells),
    excludeResourceRules: rulesOf(taken.map((cell) => ({ ...cell, versions: ["*"] }))),
    ...selectors,
  }));
}

/** In an order that does not depend on the policies' own, so that replicas agree. */
function demandsOf(claims: Claim[]): Demand[] {
  const claimsOn = overlapFinder(claims);
  const eventsOn = overlapFinder(claims.flatMap((claim) => otherEventsOf(claim) ?? []));
  const holes = claims.flatMap((claim) => (breadthOf(claim) > 0 ? claim.holes : []));
  const cells = new Map<string, Cell>([...claims, ...holes].map((cell) => [keyOf(cell), cell]));

  return [...cells.keys()].sort().map((key) => {
    const cell = cells.get(key) as Cell;
    const sharing = [...claimsOn(cell).filter((claim) => breadthOf(claim) >= breadthOf(cell)), ...eventsOn(cell)];
    return demandOn(
      cell,
      sharing.filter((claim) => !claim.holes.some((hole) => contains(hole, cell))),
    );
  });
}

function demandOn({ group, resource, subresource, operation, scope }: Cell, claims: Claim[]): Demand {
  const cell = { group, resource, subresource, operation, scope };
  if (claims.length === 0) return { ...cell, versions: [], selectors: undefined };
  const selectors = {
    namespaceSelector: selectorOf(widen(claims.map((claim) => claim.namespaceLabels))),
    objectSelector: selectorOf(widen(claims.map((claim) => claim.objectLabels))),
  };
  return { ...cell, versions: versionsOf(cell, claims), selectors };
}

/** The API server converts an object to a version that the rule names, so `*` is avoided where one is sure to serve. */
function versionsOf(cell: Cell, claims: Claim[]): string[] {
  const versions = new Set(claims.flatMap((claim) => claim.versions));
  const served = builtInVersionsOf(cell);
  const converts = served.length > 1 && served.some(({ version }) => versions.has(version));
  return versions.delete("*") && !converts ? ["*"] : [...versions].sort();
}

/** Whether broader cells would treat all its requests in the same way. */
function isRedundant(demand: Demand, overlapping: Demand[]): boolean {
  const treatmentOf = ({ versions, selectors }: Demand): string => JSON.stringify([versions, selectors]);
  const broader = overlapping.filter((other) => breadthOf(other) > breadthOf(demand));
  return (
    broader.some((other) => contains(other, demand)) &&
    broader.every((other) => treatmentOf(other) === treatmentOf(demand))
  );
}
