import {
  backoffDelay,
  type GroupVersionKind,
  type Host,
  isKubeError,
  kindKey,
  type KubeClient,
  messageOf,
  onAbort,
  sleep,
  type WatchEvent,
} from "@pratique/core";

const WATCH_SECONDS = 300;
const RECONNECT = { firstMs: 500, maxMs: 30_000 };
/** The kind has gone, or the version is too old, or too new for an etcd that was restored. */
const GAP_CODES = [404, 410, 504];
const REFUSAL_CODES = [400, 403, 405];

export interface WatchRequest {
  kind: GroupVersionKind;
  /** Of the list that it follows. */
  resourceVersion: string;
  labelSelector?: string;
  onEvent(event: WatchEvent): void;
}

/** Watches that keep no cache, where an informer would hold every object that is scanned. */
export class Watches {
  readonly #open = new Map<string, AbortController>();

  /** `onGap` hears that changes were missed. That watch has then ended, and can be opened again after a list. */
  constructor(
    private readonly client: KubeClient,
    private readonly host: Host,
    private readonly onGap: () => void,
  ) {
    onAbort(host.signal, () => this.keepOnly([]));
  }

  /** Does nothing if the kind is watched already. */
  open(request: WatchRequest): void {
    const key = kindKey(request.kind);
    if (this.#open.has(key) || this.host.signal.aborted) return;
    const life = new AbortController();
    this.#open.set(key, life);
    this.#follow(request, life.signal).catch((error: unknown) => {
      if (life.signal.aborted) return;
      this.#open.delete(key);
      if (isKubeError(error) && GAP_CODES.includes(error.code)) this.onGap();
      else this.host.log.warn({ kind: key, reason: messageOf(error) }, "cannot watch; reports follow only full scans");
    });
  }

  keepOnly(kinds: readonly GroupVersionKind[]): void {
    const kept = new Set(kinds.map(kindKey));
    for (const [key, life] of this.#open) {
      if (kept.has(key)) continue;
      life.abort();
      this.#open.delete(key);
    }
  }

  async #follow(request: WatchRequest, signal: AbortSignal): Promise<void> {
    const { kind, labelSelector } = request;
    let { resourceVersion } = request;
    for (let failures = 0; !signal.aborted;) {
      try {
        const options = { labelSelector, resourceVersion, timeoutSeconds: WATCH_SECONDS, signal };
        for await (const event of await this.client.watch(kind, options)) {
          failures = 0;
          resourceVersion = event.object.metadata?.resourceVersion ?? resourceVersion;
          if (event.type !== "BOOKMARK") request.onEvent(event);
        }
      } catch (error) {
        if (!isKubeError(error) || GAP_CODES.includes(error.code) || REFUSAL_CODES.includes(error.code)) throw error;
        failures++;
      }
      await sleep(this.host.clock, backoffDelay(failures + 1, RECONNECT), signal);
    }
  }
}
