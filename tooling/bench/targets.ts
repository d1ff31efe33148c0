import { type Format, fraction, spread, times } from "./figures.js";
import { median } from "./statistics.js";
import type { Table } from "./suite.js";

export const TARGET_SUITES = [
  "actions",
  "cel",
  "tenants",
  "signed-images",
  "tenant-quota",
  "tenant-scale",
  "exceptions",
  "check",
  "built-in",
  "presets",
  "sizes",
  "workers",
  "tests",
  "kyverno",
];

interface Target {
  work: string;
  bound: "at most" | "at least";
  limit: number;
  format?: Format;
  /** The figure is in bytes, and is held against Pepr's under the actions' load, the only one that Pepr can take. */
  isMemory?: boolean;
}

const atMost = (limit: number, work: string): Target => ({ work, bound: "at most", limit });
const atLeast = (limit: number, work: string): Target => ({ work, bound: "at least", limit });
const memory = (load: string): Target => ({ ...atMost(0.6, `Resident memory, ${load} ÷ Pepr's`), isMemory: true });

const TARGETS = {
  validate: atMost(1.5, "Validate, ten actions ÷ the floor"),
  peprValidate: atLeast(7, "Validate, Pepr ÷ Pratique"),
  label: atMost(1.8, "Mutate, ten actions that set a label ÷ the floor"),
  peprLabel: atLeast(6, "Mutate, ten that set a label, Pepr ÷ Pratique"),
  mutate: atMost(2, "Mutate, ten mixed actions ÷ the floor"),
  peprMutate: atLeast(6, "Mutate, ten mixed actions, Pepr ÷ Pratique"),
  validateAmongMany: atMost(1.1, "Validate, with 980 more bindings ÷ without"),
  mutateAmongMany: atMost(1.1, "Mutate, with 980 more bindings ÷ without"),
  validateAmongExceptions: atMost(1.1, "Validate, with 1,000 exceptions that don't match ÷ without"),
  mutateAmongExceptions: atMost(1.1, "Mutate, with 1,000 exceptions that don't match ÷ without"),
  cel: { ...atMost(1 / 60, "CEL policies ÷ what they add to kube-apiserver"), format: fraction },
  celFloor: atMost(2.5, "Twenty CEL policies ÷ the floor"),
  twoWorkers: atLeast(1, "Requests a second with CEL policies, two workers ÷ one"),
  tenantValidate: atMost(1.8, "Validate a Pod under a Tenant ÷ the floor"),
  tenantMutate: atMost(1.8, "Mutate a Pod under a Tenant ÷ the floor"),
  signedValidate: atMost(2, "Validate a Pod whose digests were verified before ÷ the floor"),
  signedMutate: atMost(2, "Mutate a Pod whose digests were verified before ÷ the floor"),
  tenantsAmongMany: atMost(1.2, "Validate a Pod, among 1,000 Tenants and 10,000 namespaces ÷ one"),
  quotaRate: atLeast(0.5, "Pods created a second, under one quota ÷ under none"),
  actionsMemory: memory("actions"),
  celMemory: memory("CEL policies"),
  tenantMemory: memory("a Tenant"),
  checkOne: atMost(5, "`check` of one manifest ÷ `node -e 0`"),
  checkMany: atMost(11, "`check` of 10,000 manifests ÷ 1,000"),
  builtIn: atMost(1.5, "`check` of 10,000 manifests, with the built-in checks ÷ without"),
  presetsServed: atMost(2.5, "`recommended` and `pod-security-restricted`, served ÷ the floor"),
  presetsCheck: atMost(5, "`check` of one manifest with both ÷ `node -e 0`"),
  testMany: atMost(12, "`test` of 200 tests on 100 modules ÷ 20 on 10"),
  testAgainstCheck: atMost(3, "`test` of 200 tests on 100 modules ÷ `check` of their objects"),
  kyvernoOne: { ...atMost(1 / 4, "`check` of one Pod ÷ `kyverno apply`"), format: fraction },
  kyvernoMany: { ...atMost(1 / 80, "`check` of 100 Pods ÷ `kyverno apply`"), format: fraction },
  kyvernoTests: { ...atMost(1 / 5, "`test` of Kyverno's suites ÷ `kyverno test`"), format: fraction },
  selectedParams: atMost(11, "`check` of 5,000 objects among 5,000 params ÷ 500 among 500"),
  largeValidate: atMost(11, "A review of 4 MB ÷ 400 KB, Validate actions"),
  largeMutate: atMost(11, "A review of 4 MB ÷ 400 KB, Mutate actions"),
  largeCel: atMost(11, "A review of 4 MB ÷ 400 KB, CEL policies"),
  largeCheck: atMost(11, "A review of 4 MB ÷ 400 KB, `check`"),
};

/** A ratio for each round, or readings of memory in bytes. */
export type Figures = Partial<Record<keyof typeof TARGETS | "peprMemory", number[]>>;

/** The targets that the run has figures for, each judged by its median. */
export function targetTable(figures: Figures): Table {
  const rows = (Object.entries(TARGETS) as [keyof Figures, Target][]).flatMap(([name, target]) => {
    const { work, bound, limit, format = times, isMemory } = target;
    const base = isMemory ? figures.peprMemory && median(figures.peprMemory) : 1;
    if (base === undefined) return [];
    const values = figures[name]?.map((value) => value / base);
    if (!values) return [];
    const figure = median(values);
    // A ratio below zero comes from a difference that was lost in noise, and shows nothing.
    const isMet = figure > 0 && (bound === "at most" ? figure <= limit : figure >= limit);
    const shownLimit = format(limit).replace(/\.?0+(?=×?$)/, "");
    return [[work, spread(values, format), `${bound} ${shownLimit}`, isMet ? "met" : "**missed**"]];
  });
  return { title: "The targets", columns: ["Work", "Figure", "Target", "Result"], rows };
}

/** For the manual, which gives what was measured and not what the project aims at. */
export function figureTable(figures: Figures): Table {
  const { columns, rows } = targetTable(figures);
  return { title: "The ratios", columns: columns.slice(0, 2), rows: rows.map((row) => row.slice(0, 2)) };
}

export function areAllMeasured(figures: Figures): boolean {
  return targetTable(figures).rows.length === Object.keys(TARGETS).length;
}
