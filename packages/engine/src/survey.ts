import { type ApiResource, isKubeError, jsonEqual, type KubeClient, type KubeObject } from "@pratique/core";
import type { Engine } from "./engine.js";
import type { Outcome } from "./pipeline.js";
import { scanObject, type ScanObjectOptions } from "./scan-object.js";
import { resourcesToScan } from "./scan-resources.js";

/** Small, so that a page is garbage before the collector moves it to the old generation, where it would pile up. */
const PAGE_SIZE = 50;

export interface ScanOptions extends ScanObjectOptions {
  client: Pick<KubeClient, "groups" | "resourcesIn" | "pages">;
  /** With this, only the objects on which the two engines disagree are reported. */
  baseline?: Engine;
  /** Gets each object before it is judged. */
  onObject?(object: KubeObject): void;
  /** Called before an engine judges an object. No two judge at once. */
  onTurn?(engine: Engine): void;
  /** Gets each object that was judged, also one that passes. */
  onResult?(scanned: ScannedObject): void;
  /** Gets each object that would not pass untouched, without remark and without an exception. */
  report(scanned: ScannedObject): void;
  /** Called after each page. `total` is the API server's estimate. */
  progress?(resource: ApiResource, done: number, total: number): void;
}

export interface Evaluation {
  outcome: Outcome;
  /** The mutators that made the patch. */
  changedBy: string[];
}

export interface ScannedObject {
  evaluation: Evaluation;
  baseline?: Evaluation;
}

export interface ScanTotals {
  judged: number;
  /** What could not be read, and why. */
  gaps: string[];
}

/** Judges each stored object that a policy concerns as if it were created now, in a dry run. It holds one page at a time. */
export async function survey(options: ScanOptions): Promise<ScanTotals> {
  const { client, view, engine, baseline } = options;
  const plugins = [...engine.plugins, ...(baseline?.plugins ?? [])];
  const { resources, unreadGroups } = await resourcesToScan(client, view, plugins, engine.workloads);
  const gaps = [...unreadGroups].map(([group, reason]) => `the API group ${group}: ${reason}`);
  const totals: ScanTotals = { judged: 0, gaps };
  for (const resource of resources) await scanResource(resource, options, totals);
  return totals;
}

async function scanResource(resource: ApiResource, options: ScanOptions, totals: ScanTotals): Promise<void> {
  let done = 0;
  try {
    for await (const { items, remaining } of options.client.pages(resource, {
      pageSize: PAGE_SIZE,
      outlastsSnapshot: true,
    })) {
      for (const object of items) if (await judgeAndReport(object, resource, options)) totals.judged++;
      done += items.length;
      options.progress?.(resource, done, done + remaining);
    }
  } catch (error) {
    if (!isKubeError(error)) throw error;
    totals.gaps.push(`${[resource.resource, resource.group].filter(Boolean).join(".")}: ${error.message}`);
  }
}

/** False if the object is in an ignored namespace. */
async function judgeAndReport(stored: KubeObject, resource: ApiResource, options: ScanOptions): Promise<boolean> {
  const { view, user, withUpdate } = options;
  options.onObject?.(stored);

  async function judge(engine: Engine): Promise<Evaluation | undefined> {
    options.onTurn?.(engine);
    const outcome = await scanObject(stored, resource, { engine, view, user, withUpdate });
    if (!outcome) return undefined;
    const changes = outcome.patch.length > 0 ? (outcome.results ?? []).filter(({ change }) => change) : [];
    return { outcome, changedBy: [...new Set(changes.map(({ policy }) => policy))] };
  }
  const evaluation = await judge(options.engine);
  if (!evaluation) return false;
  const baseline = options.baseline && (await judge(options.baseline));
  options.onResult?.({ evaluation, baseline });
  const { outcome } = evaluation;
  const isExcepted = !baseline && (outcome.exceptions ?? outcome.pods?.exceptions) !== undefined;
  if (isExcepted || !jsonEqual(verdictOf(outcome), baseline ? verdictOf(baseline.outcome) : UNTOUCHED)) {
    options.report({ evaluation, baseline });
  }
  return true;
}

const UNTOUCHED = { object: null, remarks: [] };

/** What a user would notice. One denial is as good as another. */
function verdictOf({ allowed, patch, object, findings, pods }: Outcome): unknown {
  if (!allowed) return "denied";
  if (pods?.allowed === false) return "its Pods are denied";
  return {
    object: patch.length > 0 ? object : null,
    remarks: [...findings, ...(pods?.findings ?? [])].map(({ action, message }) => `${action} ${message}`).sort(),
  };
}
