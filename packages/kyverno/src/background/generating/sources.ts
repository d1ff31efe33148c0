import { type KubeObject, kindKey, kindOf } from "@pratique/core";
import { changesOnlyStatus } from "../content.js";
import type { Read } from "../direct-view.js";
import type { Runtime } from "../runtime.js";
import { SOURCE_UID, type TriggerReference } from "./labels.js";

/** By the trigger's UID, the names that it has read. An empty one stands for a list. */
type Readers = Map<string, { trigger: TriggerReference; names: Set<string> }>;

const SEARCH_KEPT_MS = 2000;

export const isClone = ({ metadata }: KubeObject): boolean => metadata?.labels?.[SOURCE_UID] !== undefined;

/** Watches what a policy has cloned, and tells which triggers a change concerns. */
export class Sources {
  /** By kind and namespace. */
  readonly #readers = new Map<string, Readers>();
  /** By the source's UID. Its many clones share one. */
  readonly #searches = new Map<string, Promise<boolean>>();

  constructor(
    private readonly runtime: Runtime,
    /** `isNews` is false if it may only have missed a change. */
    private readonly onChange: (trigger: TriggerReference, isNews: boolean) => void,
  ) {}

  track(trigger: TriggerReference, reads: readonly Read[]): void {
    this.forget(trigger.uid);
    for (const read of reads) {
      const readers = this.#readersOf(read);
      const names = readers.get(trigger.uid)?.names ?? new Set();
      readers.set(trigger.uid, { trigger, names: names.add(read.name ?? "") });
    }
  }

  forget(triggerUid: string): void {
    for (const readers of this.#readers.values()) readers.delete(triggerUid);
  }

  /** Only the API server's word counts: a policy that looks in the wrong place finds nothing either. */
  isGone(clone: KubeObject): Promise<boolean> {
    const { client, policy, host } = this.runtime;
    const uid = clone.metadata?.labels?.[SOURCE_UID] ?? "";
    const search = async (): Promise<boolean> => {
      try {
        for await (const { items } of client.pages(kindOf(clone), { namespace: policy.namespace, signal: host.signal }))
          if (items.some(({ metadata }) => metadata?.uid === uid)) return false;
        return true;
      } finally {
        if (!host.signal.aborted) host.clock.setTimer(SEARCH_KEPT_MS, () => this.#searches.delete(uid));
      }
    };
    const known = this.#searches.get(uid) ?? search();
    this.#searches.set(uid, known);
    return known;
  }

  #readersOf({ kind, namespace }: Read): Readers {
    const key = `${kindKey(kind)} ${namespace ?? ""}`;
    const known = this.#readers.get(key);
    if (known) return known;
    const readers: Readers = new Map();
    this.#readers.set(key, readers);
    const informer = this.runtime.informers.hold(kind, this.runtime.host.signal, { namespace: namespace || undefined });
    const follow = (): void => {
      let isReplay = true;
      informer.subscribe((change) => {
        if (isReplay || changesOnlyStatus(change)) return;
        const { name = "", uid = "" } = change.object.metadata ?? {};
        if (change.type === "DELETED") this.#searches.delete(uid);
        for (const { trigger, names } of readers.values())
          if (names.has(name) || names.has("")) this.onChange(trigger, true);
      });
      isReplay = false;
      for (const { trigger } of readers.values()) this.onChange(trigger, false);
    };
    informer.filled().then(follow, () => undefined);
    return readers;
  }
}
