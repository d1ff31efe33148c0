import {
  type ApiResource,
  type Change,
  type Connection,
  type GroupVersionKind,
  type Host,
  isKubeError,
  jsonEqual,
  kindKey,
  kindOf,
  type KubeClient,
  type KubeObject,
  messageOf,
  type Plugin,
  sleep,
  type WatchEvent,
} from "@pratique/core";
import { resourcesToScan, type ResourcesToScan } from "@pratique/engine";
import { needsOf } from "@pratique/watch-queue";
import { getsReports, readsKind } from "./needs.js";
import { type PolicyReport, reportAddressOf, reportOf, type Scope, scopeOf } from "./report.js";
import type { ReportResult } from "./results.js";
import { createScanner, scannedPolicies, type Scanner, type ScannerOptions } from "./scanner.js";
import { Schedule } from "./schedule.js";
import { PAGE_SIZE, StoredReports } from "./stored-reports.js";
import { Watches } from "./watches.js";

/** An object that changes many times within this is judged once. */
const BATCH_MS = 500;
const DISCOVERY_MS = 60_000;
const PARALLEL_WRITES = 4;
const MAX_PROBLEMS = 10;

const LAST_SCAN = {
  name: "report_last_scan_timestamp_seconds",
  help: "When a scan for policy reports last read and wrote all that it should",
};

/** Keeps the reports for one term as the leader: scans everything when that is due, and in between what changes. */
export class Reporter {
  readonly #client: KubeClient;
  readonly #reports: StoredReports;
  readonly #schedule: Schedule;
  readonly #watches: Watches;
  /** The objects to look at again, by UID. */
  readonly #changed = new Map<string, Scope>();
  /** What is scanned, by `API version/kind`. */
  #resources = new Map<string, ApiResource>();
  #discoveredAt = 0;
  /** What went wrong since the scan began. */
  #problems = new Set<string>();

  constructor(
    private readonly plugins: readonly Plugin[],
    private readonly host: Host,
    private readonly connection: Connection,
    private readonly options: ScannerOptions & { intervalMs: number },
  ) {
    this.#client = connection.client;
    this.#reports = new StoredReports(this.#client, host);
    this.#schedule = new Schedule(host.clock, options.intervalMs);
    this.#watches = new Watches(this.#client, host, () => this.#schedule.request());
  }

  async run(): Promise<void> {
    const { clock, signal } = this.host;
    this.#followWhatPoliciesRead();
    while (!signal.aborted) {
      const policies = scannedPolicies(this.plugins);
      const live = await createScanner(policies, this.host, { ...this.options, live: true });
      await this.#scanAll(policies, live);
      while (!this.#schedule.isDue) {
        await sleep(clock, BATCH_MS, signal);
        if (signal.reason !== undefined) return;
        await this.#scanChanged(live);
        if (clock.now() - this.#discoveredAt > DISCOVERY_MS) await this.#lookForNewResources();
      }
    }
  }

  /** Exceptions, Tenants, parameters and Namespaces are cached already, and a change in one can change any verdict. */
  #followWhatPoliciesRead(): void {
    const cached = needsOf(this.plugins).filter(({ cached, indexes }) => cached ?? indexes?.length);
    for (const kind of new Map(cached.map(({ kind }) => [kindKey(kind), kind])).values()) {
      this.connection.informers.hold(kind, this.host.signal).subscribe((change) => {
        if (!changesOnlyStatus(change)) this.#schedule.request();
      });
    }
  }

  async #discover(policies: readonly Plugin[]): Promise<ResourcesToScan> {
    this.#discoveredAt = this.host.clock.now();
    const found = await resourcesToScan(this.#client, this.host.cluster, policies, this.options.workloads, readsKind);
    return { ...found, resources: found.resources.filter(getsReports) };
  }

  async #lookForNewResources(): Promise<void> {
    // An outage is no news.
    const found = await this.#discover(scannedPolicies(this.plugins)).catch(() => undefined);
    if (found?.resources.some((resource) => !this.#resources.has(kindKey(resource)))) this.#schedule.request();
  }

  async #scanAll(policies: Plugin[], live: Scanner): Promise<void> {
    const { clock, log, metrics } = this.host;
    this.#schedule.begin();
    this.#problems = new Set();
    const writesBefore = this.#reports.writes;
    const { resources, unreadGroups } = await this.#discover(policies);
    this.#resources = new Map(resources.map((resource) => [kindKey(resource), resource]));
    const reportKinds = await this.#listReports();
    this.#watches.keepOnly([...resources, ...reportKinds]);

    const scanner = await createScanner(policies, this.host, { ...this.options, live: false });
    const unread: GroupVersionKind[] = [];
    let objects = 0;
    for (const resource of resources) {
      const read = await this.#attempt(async () => (objects += await this.#scanResource(resource, scanner)));
      if (!read) unread.push(resource);
      // Not sooner, or a page that was listed before a change could overwrite its result.
      await this.#scanChanged(live);
    }
    // A kind that could not be read keeps its reports.
    const obsolete = this.#reports.obsolete(
      ({ group, kind }) => !unreadGroups.has(group) && !unread.some((one) => one.group === group && one.kind === kind),
    );
    await this.#inParallel(obsolete, (address) => this.#reports.delete(address));

    for (const [group, reason] of unreadGroups) this.#problems.add(`the API group ${group}: ${reason}`);
    const isComplete = this.#problems.size === 0;
    const seconds = this.#schedule.end(isComplete, expiriesOf(this.plugins)) / 1000;
    const totals = { objects, writes: this.#reports.writes - writesBefore, seconds };
    if (isComplete) {
      log.info(totals, "scanned for reports");
      metrics.gauge(LAST_SCAN).set(clock.now() / 1000);
    } else log.warn({ ...totals, problems: [...this.#problems] }, "the reports are incomplete");
  }

  /** A report that someone deletes is written again. */
  async #listReports(): Promise<GroupVersionKind[]> {
    const versions = await this.#reports.list();
    const onEvent = ({ type, object }: WatchEvent): void => {
      const { scope, metadata } = object as PolicyReport;
      if (type !== "DELETED" || !this.#reports.forget(metadata?.name ?? "") || !scope?.uid) return;
      this.#changed.set(scope.uid, scope as Scope);
    };
    for (const [kind, resourceVersion] of versions)
      this.#watches.open({ kind, resourceVersion, labelSelector: this.#reports.labelSelector, onEvent });
    return [...versions.keys()];
  }

  async #scanResource(resource: ApiResource, scanner: Scanner): Promise<number> {
    const { clock, signal } = this.host;
    const onEvent = ({ object }: WatchEvent): void => {
      const scope = scopeOf(object);
      this.#changed.set(scope.uid, scope);
    };
    const paging = { pageSize: PAGE_SIZE, outlastsSnapshot: true, signal };
    let count = 0;
    for await (const { items, resourceVersion } of this.#client.pages(resource, paging)) {
      if (count === 0) this.#watches.open({ kind: resource, resourceVersion, onEvent });
      count += items.length;
      const began = clock.now();
      const judged: [Scope, ReportResult[]][] = [];
      for (const object of items) judged.push([scopeOf(object), await scanner(object, resource)]);
      // Rests as long as it worked, which leaves admission the CPU that they share.
      const busyMs = clock.now() - began;
      if (busyMs > 0) await sleep(clock, busyMs, signal);
      await this.#inParallel(judged, ([scope, results]) => this.#store(scope, results));
    }
    return count;
  }

  /** Reads each object afresh, so that nothing but its name is held while it waits. */
  async #scanChanged(scanner: Scanner): Promise<void> {
    for (const scope of [...this.#changed.values()]) {
      this.#changed.delete(scope.uid);
      const resource = this.#resources.get(kindKey(kindOf({ ...scope })));
      if (!resource) continue;
      const isDone = await this.#attempt(async () => {
        const object = await this.#client.get({ ...scope, kind: resource }, { signal: this.host.signal });
        await this.#store(scope, object?.metadata?.uid === scope.uid ? await scanner(object, resource) : []);
      });
      if (isDone) continue;
      // A full scan says what is wrong, and backs off.
      this.#changed.clear();
      this.#schedule.request();
      return;
    }
  }

  #store(scope: Scope, results: readonly ReportResult[]): Promise<void> {
    const { id } = this.host;
    return results.length > 0
      ? this.#reports.put(reportOf(id, scope, results))
      : this.#reports.delete(reportAddressOf(id, scope));
  }

  async #inParallel<T>(items: readonly T[], write: (item: T) => Promise<void>): Promise<void> {
    const queue = items.values();
    const work = async (): Promise<void> => {
      for (const item of queue) await this.#attempt(() => write(item));
    };
    await Promise.all(Array.from({ length: PARALLEL_WRITES }, work));
  }

  /** False if the API server refused, which must not hold up the other objects. */
  async #attempt(work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      if (!isKubeError(error)) throw error;
      if (this.#problems.size < MAX_PROBLEMS) this.#problems.add(messageOf(error));
      return false;
    }
  }
}

function expiriesOf(plugins: readonly Plugin[]): number[] {
  return plugins.flatMap(({ exceptions }) => exceptions?.list() ?? []).flatMap(({ expiresAt }) => expiresAt ?? []);
}

function changesOnlyStatus({ object, previous }: Change): boolean {
  const essenceOf = ({ status, metadata, ...rest }: KubeObject): unknown => ({
    ...rest,
    labels: metadata?.labels ?? {},
    annotations: metadata?.annotations ?? {},
  });
  return previous !== undefined && jsonEqual(essenceOf(object), essenceOf(previous));
}
