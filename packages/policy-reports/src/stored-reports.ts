import { createHash } from "node:crypto";
import {
  addressOf,
  type Host,
  isKubeError,
  isRecord,
  type KubeClient,
  type ObjectAddress,
  toGroupVersionKind,
} from "@pratique/core";
import { CLUSTER_REPORT_KIND, REPORT_KIND } from "./definitions.js";
import { labelsOf, type PolicyReport } from "./report.js";

/** Small, since admission waits while a page is parsed, and so that it is garbage before it reaches the old generation. */
export const PAGE_SIZE = 20;

const WRITES = { name: "report_writes_total", help: "Policy reports that were written", labelNames: ["verb"] };

/** All that is kept of a report, so that memory does not follow their size. */
interface Entry {
  namespace: string | undefined;
  /** Of the object that it is about. */
  group: string;
  kind: string;
  digest: string;
  resourceVersion: string | undefined;
  /** Whether its object was met since the reports were listed. */
  isCurrent: boolean;
}

/** The reports of one installation. It writes only what differs, and touches no report that lacks its labels. */
export class StoredReports {
  readonly labelSelector: string;
  /** Creations, updates and deletions so far. */
  writes = 0;
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly client: KubeClient,
    private readonly host: Host,
  ) {
    this.labelSelector = Object.entries(labelsOf(host.id))
      .map((pair) => pair.join("="))
      .join(",");
  }

  /** Forgets what it knew, and reads the cluster's. Gives the version at which each kind was listed. */
  async list(): Promise<Map<typeof REPORT_KIND, string>> {
    const versions = new Map<typeof REPORT_KIND, string>();
    const options = {
      labelSelector: this.labelSelector,
      pageSize: PAGE_SIZE,
      outlastsSnapshot: true,
      signal: this.host.signal,
    };
    this.#entries.clear();
    for (const kind of [REPORT_KIND, CLUSTER_REPORT_KIND]) {
      for await (const { items, resourceVersion } of this.client.pages<PolicyReport>(kind, options)) {
        if (!versions.has(kind)) versions.set(kind, resourceVersion);
        for (const report of items) this.#note(report, false);
      }
    }
    return versions;
  }

  async put(report: PolicyReport): Promise<void> {
    const address = addressOf(report);
    const digest = digestOf(report);
    const known = this.#entries.get(address.name);
    if (known) known.isCurrent = true;
    if (known?.digest === digest) return;
    try {
      await this.#write(report, known?.resourceVersion);
    } catch (error) {
      if (isKubeError(error) && error.status?.details?.causes?.some(isTerminating)) return;
      if (!isKubeError(error, "AlreadyExists", "Conflict", "NotFound")) throw error;
      const stored = await this.client.get<PolicyReport>(address, { signal: this.host.signal });
      if (stored && !this.#isOurs(stored)) return;
      if (stored && digestOf(stored) === digest) this.#note(stored, true);
      else await this.#write(report, stored?.metadata?.resourceVersion);
    }
  }

  async delete(address: ObjectAddress): Promise<void> {
    if (!this.forget(address.name)) return;
    if (await this.client.delete(address, { signal: this.host.signal })) this.#count("delete");
  }

  /** False if there was no such report. */
  forget(name: string): boolean {
    return this.#entries.delete(name);
  }

  /** Those whose objects were not met, of the kinds that were read to the end. */
  obsolete(wasRead: (kind: { group: string; kind: string }) => boolean): ObjectAddress[] {
    const addresses: ObjectAddress[] = [];
    for (const [name, entry] of this.#entries) {
      const { namespace, isCurrent } = entry;
      if (!isCurrent && wasRead(entry))
        addresses.push({ kind: namespace ? REPORT_KIND : CLUSTER_REPORT_KIND, namespace, name });
    }
    return addresses;
  }

  async #write(report: PolicyReport, resourceVersion: string | undefined): Promise<void> {
    const { clock, signal } = this.host;
    const timestamp = { seconds: Math.floor(clock.now() / 1000), nanos: 0 };
    const results = report.results?.map((result) => ({ ...result, timestamp }));
    const body = { ...report, metadata: { ...report.metadata, resourceVersion }, results };
    const verb = resourceVersion === undefined ? "create" : "update";
    this.#note(await this.client[verb]<PolicyReport>(body, { signal }), true);
    this.#count(verb);
  }

  #note(report: PolicyReport, isCurrent: boolean): void {
    const { name = "", namespace, resourceVersion } = report.metadata ?? {};
    const { group, kind } = toGroupVersionKind(report.scope?.apiVersion ?? "", report.scope?.kind ?? "");
    this.#entries.set(name, { namespace, group, kind, digest: digestOf(report), resourceVersion, isCurrent });
  }

  #isOurs({ metadata }: PolicyReport): boolean {
    return Object.entries(labelsOf(this.host.id)).every(([key, value]) => metadata?.labels?.[key] === value);
  }

  #count(verb: string): void {
    this.writes++;
    this.host.metrics.counter(WRITES).add(1, { verb });
  }
}

/** A namespace that is being deleted takes nothing new. */
const isTerminating = ({ reason }: { reason?: string }): boolean => reason === "NamespaceTerminating";

/** Of what a report says, whenever it said it. The API server gives keys back in an order of its own. */
function digestOf({ scope, summary, results = [] }: PolicyReport): string {
  const inOrder = (_: string, value: unknown): unknown =>
    isRecord(value) ? Object.entries(value).filter(isContent).sort(byKey) : value;
  const text = JSON.stringify([scope, summary, results], inOrder);
  return createHash("sha256").update(text).digest().toString("base64", 0, 12);
}

const isContent = ([key, value]: [string, unknown]): boolean => key !== "timestamp" && value !== undefined;
const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);
