import { addressOf, type AdmissionRequest, type Informer, type KubeObject } from "@pratique/core";
import type { Outcome } from "@pratique/watch-queue";
import { titleOf } from "../content.js";
import type { Runtime } from "../runtime.js";
import { TRIGGER_KIND, TRIGGER_OF, triggerLabelOf, type TriggerRecord, UNDECIDED_MS, wentThrough } from "./record.js";
import { recordedRules } from "./routes.js";
import { hasLeftMark } from "./subresources.js";

const GIVE_UP_MS = 24 * 3_600_000;

const triggerIn = ({ spec: { request } }: TriggerRecord): KubeObject => request.object ?? request.oldObject ?? {};
const BY_TRIGGER = { keys: (record: KubeObject): string[] => [triggerIn(record as TriggerRecord).metadata?.uid ?? ""] };

export interface RecordedOptions {
  skipsOwnWrites: boolean;
  /** `isStored` says that the request's object is the stored one. With true, the record is kept. */
  fire(request: AdmissionRequest, isStored: boolean): Promise<boolean>;
  /** Hears of each record that was kept before this leader began. */
  onKept?(trigger: KubeObject): void;
}

/** Acts on a policy's PolicyTriggers once their requests have gone through. */
export class RecordedTriggers {
  readonly #informer: Informer | undefined;
  readonly #label: string;
  /** By the trigger's UID. The cache may be behind. */
  readonly #kept = new Map<string, TriggerRecord>();

  constructor(
    private readonly runtime: Runtime,
    private readonly options: RecordedOptions,
  ) {
    const { host, informers, policy } = runtime;
    this.#label = triggerLabelOf(host.id, policy.id);
    if (recordedRules(policy).length === 0) return;
    this.#informer = informers.hold(TRIGGER_KIND, host.signal, { namespace: host.namespace });
    this.#informer.subscribe(
      ({ type, object }) => {
        if (type === "ADDED") this.#take(object as TriggerRecord);
      },
      { labels: { [TRIGGER_OF]: this.#label } },
    );
  }

  /** The request that a trigger's outputs come from. */
  async keptFor(uid: string): Promise<AdmissionRequest | undefined> {
    await this.#informer?.filled();
    return this.#kept.get(uid)?.spec.request;
  }

  async forget(uid: string, but?: TriggerRecord): Promise<void> {
    const known = [
      ...(this.#informer?.lookup(BY_TRIGGER, uid) ?? []),
      this.#kept.get(uid) ?? [],
    ].flat() as TriggerRecord[];
    const stale = known.filter(
      ({ spec, metadata }) =>
        spec.isKept && metadata?.labels?.[TRIGGER_OF] === this.#label && metadata.name !== but?.metadata?.name,
    );
    for (const record of stale) await this.runtime.client.delete(addressOf(record));
    if (but) this.#kept.set(uid, but);
    else this.#kept.delete(uid);
  }

  #take(record: TriggerRecord): void {
    const trigger = triggerIn(record);
    const uid = trigger.metadata?.uid ?? "";
    if (!record.spec.isKept) {
      const subject = `${record.spec.request.operation} of ${titleOf(trigger)} (${record.spec.request.uid})`;
      this.runtime.add({ key: uid || subject, subject, run: () => this.#handle(record) });
    } else if (record.spec.recordedAt >= (this.#kept.get(uid)?.spec.recordedAt ?? 0)) {
      this.#kept.set(uid, record);
      this.options.onKept?.(trigger);
    }
  }

  async #handle(record: TriggerRecord): Promise<Outcome> {
    const { client, host, writer } = this.runtime;
    const { request, isStored, parent, recordedAt } = record.spec;
    const trigger = triggerIn(record);
    const ageMs = host.clock.now() - recordedAt;
    const stored = isStored ? await client.get(addressOf(trigger)) : undefined;
    const isDone = parent
      ? hasLeftMark(request, parent, await client.get(parent.address))
      : !isStored || wentThrough(record, stored);
    if (!isDone && ageMs < UNDECIDED_MS) return { requeueAfterMs: Math.min(Math.max(ageMs, 100), 5000) };

    const isOwn =
      this.options.skipsOwnWrites &&
      (await writer.hasDone(request.operation, trigger, request.oldObject?.metadata?.resourceVersion));
    let keeps = false;
    try {
      // A copy, since the answers to lookups are remembered for as long as a request lives.
      const current = isStored && request.object ? { ...request, object: stored } : { ...request };
      keeps = isDone && !isOwn && (await this.options.fire(current, isStored && request.operation !== "DELETE"));
    } catch (error) {
      if (ageMs < GIVE_UP_MS) throw error;
      host.log.error(
        { policy: record.spec.policy, trigger: titleOf(trigger) },
        "gave up on a trigger that has failed for a day",
      );
    }
    if (!keeps) return client.delete(addressOf(record)).then(() => undefined);
    const kept = await client.patch<TriggerRecord>(addressOf(record), {
      type: "merge",
      body: { spec: { isKept: true } },
    });
    await this.forget(trigger.metadata?.uid ?? "", kept);
    return undefined;
  }
}
