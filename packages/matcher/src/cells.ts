import { builtInResources, type Operation, OPERATIONS, type ResourceRule } from "@pratique/core";

/** The smallest thing that a webhook rule can name, versions aside. The three names can be `*`. */
export interface Cell {
  group: string;
  resource: string;
  /** `""` is the resource itself, which `*` covers too. */
  subresource: string;
  operation: Operation;
  scope: "Cluster" | "Namespaced";
}

export interface VersionedCell extends Cell {
  versions: readonly string[];
}

const NAMES = ["group", "resource", "subresource"] as const;
const EVENT_GROUPS = ["", "events.k8s.io"];

export const keyOf = (cell: Cell): string =>
  JSON.stringify([cell.group, cell.resource, cell.subresource, cell.operation, cell.scope]);

/** Cells of one breadth have their wildcards in the same places, so they are equal or disjoint. */
export const breadthOf = ({ group, resource, subresource }: Cell): number =>
  Number(subresource === "*") + 2 * Number(group === "*") + 4 * Number(resource === "*");

export function builtInVersionsOf({ group, resource }: Pick<Cell, "group" | "resource">): typeof builtInResources {
  return builtInResources.filter((known) => known.resource === resource && known.group === group);
}

export function cellsOf(rule: ResourceRule): VersionedCell[] {
  const operations = OPERATIONS.filter((one) => rule.operations.includes(one) || rule.operations.includes("*"));
  const scopes = (["Cluster", "Namespaced"] as const).filter(
    (scope) => rule.scope !== (scope === "Cluster" ? "Namespaced" : "Cluster"),
  );
  const versions = rule.apiVersions.filter(Boolean);
  const cells = rule.apiGroups.flatMap((group) =>
    rule.resources.flatMap((pattern) => {
      const [resource = "", ...rest] = pattern.split("/");
      const names = { group, resource, subresource: rest.join("/"), versions };
      return operations.flatMap((operation) => scopes.map((scope) => ({ ...names, operation, scope })));
    }),
  );
  return cells.filter(isPossible);
}

export function isPossible(cell: VersionedCell): boolean {
  const namespaced = builtInVersionsOf(cell)[0]?.namespaced;
  return cell.resource !== "" && cell.versions.length > 0 && namespaced !== (cell.scope === "Cluster");
}

export function contains(outer: Cell, inner: Cell): boolean {
  return isSameAction(outer, inner) && NAMES.every((name) => outer[name] === "*" || outer[name] === inner[name]);
}

function overlaps(left: Cell, right: Cell): boolean {
  const meet = (a: string, b: string): boolean => a === b || a === "*" || b === "*";
  return (
    isSameAction(left, right) &&
    meet(left.resource, right.resource) &&
    meet(left.group, right.group) &&
    meet(left.subresource, right.subresource)
  );
}

/** The cell that both cover, if there is one. */
export function intersect(left: Cell, right: Cell): Cell | undefined {
  if (!overlaps(left, right)) return undefined;
  const shared = { ...left };
  for (const name of NAMES) if (left[name] === "*") shared[name] = right[name];
  return shared;
}

/** Finds the cells that overlap a given one, without a look at those of other groups. */
export function overlapFinder<C extends Cell>(cells: readonly C[]): (cell: Cell) => C[] {
  const byName = groupBy(cells, ({ group, resource }) => `${group}/${resource}`);
  const byGroup = groupBy(cells, ({ group }) => group);
  return (cell) => {
    const within = (group: string): C[] =>
      cell.resource === "*"
        ? (byGroup.get(group) ?? [])
        : [cell.resource, "*"].flatMap((resource) => byName.get(`${group}/${resource}`) ?? []);
    return (cell.group === "*" ? cells : [...within(cell.group), ...within("*")]).filter((one) => overlaps(one, cell));
  };
}

/** Events are served by two groups, and a rule for one covers the other. */
export function otherEventsOf<C extends Cell>(cell: C): C | undefined {
  if (!EVENT_GROUPS.includes(cell.group) || !["events", "*"].includes(cell.resource)) return undefined;
  return { ...cell, resource: "events", group: EVENT_GROUPS.find((group) => group !== cell.group) };
}

/** Few rules that cover exactly these cells. Breadths are never mixed: the API server refuses `*` beside `pods`. */
export function rulesOf(cells: readonly VersionedCell[]): ResourceRule[] {
  let rows = cells.map((cell) => ({
    breadth: [String(breadthOf(cell))],
    apiGroups: [cell.group],
    apiVersions: [...cell.versions],
    resources: [cell.subresource === "" ? cell.resource : `${cell.resource}/${cell.subresource}`],
    operations: [cell.operation as string],
    scopes: [cell.scope as string],
  }));
  for (const field of ["scopes", "operations", "resources", "apiGroups"] as const) {
    const merged = new Map<string, (typeof rows)[number]>();
    for (const row of rows) {
      const key = JSON.stringify({ ...row, [field]: [] });
      const known = merged.get(key);
      if (known) known[field].push(...row[field]);
      else merged.set(key, row);
    }
    rows = [...merged.values()].map((row) => ({ ...row, [field]: [...new Set(row[field])].sort() }));
  }
  return rows.map(({ apiGroups, apiVersions, resources, operations, scopes }) => ({
    apiGroups,
    apiVersions,
    resources,
    operations: OPERATIONS.filter((operation) => operations.includes(operation)),
    scope: scopes.length > 1 ? "*" : (scopes[0] as Cell["scope"]),
  }));
}

export function groupBy<T>(items: readonly T[], keyFor: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyFor(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function isSameAction(left: Cell, right: Cell): boolean {
  return left.operation === right.operation && left.scope === right.scope;
}
