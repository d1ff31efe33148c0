import {
  type AdmissionRequest,
  type ApiResource,
  type Change,
  type GroupKind,
  type Informer,
  kindKey,
  type KubeObject,
  onAbort,
} from "@pratique/core";
import { isNewer } from "@pratique/watch-queue";
import { changesOnlyStatus, titleOf } from "../content.js";
import { POLICY_NAME } from "../generating/labels.js";
import type { Checkpoint } from "../progress.js";
import { servedResources } from "../resources.js";
import { heldSince, LEAD_MS, type Runtime } from "../runtime.js";
import { storedRequest } from "../selection.js";
import { needsRequest, storedOperations, storedRules } from "./routes.js";

type StoredOperation = "CREATE" | "UPDATE";

const DISCOVERY_MS = 60_000;
const UNSERVED_DISCOVERY_MS = 5000;
/** How far a watch may lag, or the API server's clock differ from ours. */
const SLACK_MS = 5000;
const MAX_PENDING = 500;

export interface WatchedOptions {
  skipsOwnWrites: boolean;
  fire(request: AdmissionRequest): Promise<unknown>;
  /** Called once for each kind, when its cache is full. */
  onFilled?(resource: ApiResource, informer: Informer): void;
  /** Hears of every later change but those of a status. */
  onChange?(change: Change): void;
}

/** Sets a policy off for the objects that are created or updated, and for those that were while no leader ran it. */
export class WatchedTriggers {
  readonly #watched = new Map<string, { resource: ApiResource; informer: Informer }>();
  readonly #operations: readonly StoredOperation[];

  constructor(
    private readonly runtime: Runtime,
    private readonly options: WatchedOptions,
  ) {
    const { policy, client } = runtime;
    this.#operations = policy.evaluation.admission && !needsRequest(policy) ? storedOperations(policy) : [];
    if (this.#operations.length === 0 && !options.onFilled) return;
    const subject = "finding the kinds of its triggers";
    const run = async (): Promise<{ requeueAfterMs: number }> => {
      for (const resource of await servedResources(client, storedRules(policy), policy.namespace))
        this.#watch(resource);
      return { requeueAfterMs: this.#watched.size > 0 ? DISCOVERY_MS : UNSERVED_DISCOVERY_MS };
    };
    runtime.add({ key: subject, subject, run });
  }

  get all(): { resource: ApiResource; informer: Informer }[] {
    return [...this.#watched.values()];
  }

  of({ group, kind }: GroupKind): { resource: ApiResource; informer: Informer } | undefined {
    return this.#watched.get(`${group}/${kind}`);
  }

  #watch(resource: ApiResource): void {
    if (this.of(resource) || resource.verbs?.includes("watch") === false) return;
    const { informers, host, policy } = this.runtime;
    const informer = informers.hold(resource, host.signal, { namespace: policy.namespace });
    this.#watched.set(`${resource.group}/${resource.kind}`, { resource, informer });
    const { checkpoints } = this.runtime.progress.state;
    const saved = checkpoints[kindKey(resource)];
    const from = saved ?? this.#firstCheckpoint();
    informer.filled().then(
      () => this.#follow(resource, informer, from, saved !== undefined),
      () => undefined,
    );
  }

  /** A policy holds from when it was stored, or the process began, though the leader starts on it a little later. */
  #firstCheckpoint(): Checkpoint {
    const { host, document, activity } = this.runtime.setting;
    const now = host.clock.now();
    if (activity.isCurrent) return { version: document.metadata?.resourceVersion, time: heldSince(document, now) };
    const uptimeMs = process.uptime() * 1000;
    return { version: undefined, time: uptimeMs < LEAD_MS ? now - uptimeMs : now };
  }

  #keepCheckpoint(
    resource: ApiResource,
    informer: Informer,
    from: Checkpoint,
    pending: ReadonlyMap<string, StoredOperation>,
  ): void {
    const { progress, host } = this.runtime;
    let reached: Checkpoint | undefined;
    const advance = (): void => {
      if (informer.isFresh)
        reached = { version: informer.resourceVersion, time: Math.max(from.time, host.clock.now() - SLACK_MS) };
    };
    // The informer may go on for others, with changes that are no longer heard here.
    onAbort(host.signal, advance);
    progress.updaters.push(() => {
      if (!host.signal.aborted) advance();
      // With too many, the last checkpoint stays. It covers them all, at the price of doing some again.
      if (reached && pending.size <= MAX_PENDING)
        progress.state.checkpoints[kindKey(resource)] = { ...reached, pending: Object.fromEntries(pending) };
    });
    progress.saveSoon();
  }

  #follow(resource: ApiResource, informer: Informer, from: Checkpoint, isResumed: boolean): void {
    const { progress, writer } = this.runtime;
    const pending = new Map<string, StoredOperation>();
    if (this.#operations.length > 0) this.#keepCheckpoint(resource, informer, from, pending);
    const queue = (operation: StoredOperation, seen: KubeObject, replaced?: string): void => {
      if (!this.#operations.includes(operation)) return;
      const { name = "", namespace, uid = "" } = seen.metadata ?? {};
      if (!pending.has(uid)) pending.set(uid, operation);
      const run = async (): Promise<void> => {
        const object = informer.get(name, namespace);
        const isOwn = this.options.skipsOwnWrites && (await writer.hasDone(operation, seen, replaced));
        if (object?.metadata?.uid === uid && !isOwn)
          await this.options.fire(storedRequest(resource, object, operation));
        if (pending.get(uid) === operation) pending.delete(uid);
        progress.saveSoon();
      };
      // A policy's own write must not take the place of someone's update that still waits.
      const isMaybeOwn = operation === "UPDATE" && writer.mayHaveUpdated(seen, replaced);
      this.runtime.add({
        key: uid,
        subject: `${operation} of ${titleOf(seen)}${isMaybeOwn ? " by a policy" : ""}`,
        run,
      });
    };

    let isReplay = true;
    informer.subscribe((change) => {
      const { type, object, previous } = change;
      if (isReplay) {
        const missed = missedOperation(object, from, isResumed);
        // Who made it is no longer known, but its labels tell.
        const isOutput = this.options.skipsOwnWrites && object.metadata?.labels?.[POLICY_NAME] !== undefined;
        if (missed && !isOutput) queue(missed, object);
        return;
      }
      // Once the slack has passed, so that the newest object is not taken for new again.
      if (this.#operations.length > 0) progress.saveSoon(2 * SLACK_MS);
      if (changesOnlyStatus(change)) return;
      if (type !== "DELETED") queue(previous ? "UPDATE" : "CREATE", object, previous?.metadata?.resourceVersion);
      this.options.onChange?.(change);
    });
    isReplay = false;
    this.options.onFilled?.(resource, informer);
  }
}

function missedOperation(
  { metadata = {} }: KubeObject,
  from: Checkpoint,
  isResumed: boolean,
): StoredOperation | undefined {
  const left = from.pending?.[metadata.uid ?? ""];
  if (left) return left;
  if (from.version !== undefined && !isNewer(metadata.resourceVersion, from.version)) return undefined;
  if (Date.parse(metadata.creationTimestamp ?? "") >= from.time) return "CREATE";
  return isResumed ? "UPDATE" : undefined;
}
