import {
  apiVersionOf,
  type GroupVersionKind,
  type Host,
  isRecord,
  type KubeClient,
  type KubeObject,
  messageOf,
  type ObjectAddress,
} from "@pratique/core";
import { digestOf } from "./digest.js";
import { LEASE_KIND } from "./needs.js";

/** As a label its value is the installation's id, and as an annotation the progress. */
export const PROGRESS = "pratique.dev/progress";
const RETRY_MS = 10_000;

/** How far the triggers of one kind have been dealt with. */
export interface Checkpoint {
  /** Every change up to this resourceVersion has been seen. */
  version: string | undefined;
  /** Whatever has not been seen, and was created from this time on, is new. */
  time: number;
  /** By UID, those that have been seen and are not done. */
  pending?: Record<string, "CREATE" | "UPDATE">;
}

/** What the next leader must know of one policy. Every later release must be able to open it. */
export interface SavedProgress {
  /** The policy's id. */
  policy: string;
  /** For a policy from the cluster: its UID, and that of its CRD. */
  stored?: { uid: string | undefined; definitionUid: string | undefined };
  /** Of its spec, and when that was first seen. */
  digest: string;
  changedAt: number;
  /** When it last went over the stored objects. */
  ranAt?: number;
  checkpoints: Record<string, Checkpoint>;
  /** Those of the objects that it keeps in step. */
  outputKinds: GroupVersionKind[];
  /** What they are signed with. */
  signingKey?: string;
  /** Whether they go when the policy does. */
  ownsOutputs?: boolean;
}

export function progressAddress({ id, namespace }: Host, policyId: string): ObjectAddress {
  return { kind: LEASE_KIND, namespace, name: `${id}-policy-${digestOf(policyId)}` };
}

export function progressIn(lease: KubeObject | undefined): SavedProgress | undefined {
  try {
    const saved = JSON.parse(lease?.metadata?.annotations?.[PROGRESS] ?? "{}") as Partial<SavedProgress>;
    const isWhole = typeof saved.policy === "string" && isRecord(saved.checkpoints) && Array.isArray(saved.outputKinds);
    return isWhole ? (saved as SavedProgress) : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a policy's progress in a Lease, so that a restart neither loses work nor does it again. */
export class Progress {
  /** Each brings a part of the state up to date before it is saved. */
  readonly updaters: (() => void)[] = [];
  /** By their delay. */
  readonly #timers = new Map<number, () => void>();
  #lastSave: Promise<unknown> = Promise.resolve();

  constructor(
    readonly state: SavedProgress,
    private readonly client: KubeClient,
    private readonly host: Host,
  ) {}

  save(): Promise<unknown> {
    const { name, namespace } = progressAddress(this.host, this.state.policy);
    const write = (): Promise<unknown> => {
      for (const update of this.updaters) update();
      const [labels, annotations] = [{ [PROGRESS]: this.host.id }, { [PROGRESS]: JSON.stringify(this.state) }];
      const lease = {
        apiVersion: apiVersionOf(LEASE_KIND),
        kind: LEASE_KIND.kind,
        metadata: { name, namespace, labels, annotations },
      };
      return this.client.apply(lease, { force: true, timeoutMs: 5000 });
    };
    return (this.#lastSave = this.#lastSave.then(write, write));
  }

  saveSoon(delayMs = 1000): void {
    if (this.host.signal.aborted || this.#timers.has(delayMs)) return;
    const save = (): void => {
      this.#timers.delete(delayMs);
      this.save().catch((error: unknown) => {
        this.host.log.warn(
          { policy: this.state.policy, reason: messageOf(error) },
          "could not save a policy's progress",
        );
        this.saveSoon(RETRY_MS);
      });
    };
    this.#timers.set(delayMs, this.host.clock.setTimer(delayMs, save));
  }

  /** A replica that has lost the Lease must not write over its successor's progress. */
  async close(): Promise<void> {
    for (const cancel of this.#timers.values()) cancel();
    const { reason } = this.host.signal as { reason?: Error };
    if (reason?.name !== "LeadershipLost") await this.save().catch(() => undefined);
  }
}
