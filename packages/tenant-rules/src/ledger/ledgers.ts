import {
  apiVersionOf,
  backoffDelay,
  cloneJson,
  type Host,
  isKubeError,
  jsonEqual,
  type KubeClient,
  type KubeObject,
  type MaybePromise,
  type ObjectAddress,
  sleep,
} from "@pratique/core";
import { LEDGER_KIND } from "../names.js";
import type { LedgerSpec, QuotaClaim, QuotaLedger } from "../schema/ledger.js";
import { appendPatch, editPatch } from "./quota-patch.js";

interface Ledger extends KubeObject {
  spec?: LedgerSpec;
}

/** Changes the spec in place. It runs again if another writer came first. */
export type Edit<T> = (spec: LedgerSpec) => MaybePromise<T>;

interface Waiter {
  edit: Edit<unknown>;
  signal: AbortSignal;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export const RETRY = { firstMs: 10, maxMs: 250 };
/** Short enough that a lost call leaves the requests behind it time for another. */
const CALL = { timeoutMs: 5000 };
const UNDO_MS = 10_000;

/**
 * Reads ledgers uncached, and changes them by compare-and-swap. Edits that wait for one ledger share one write.
 * In a quota's ledger only what an edit changes is compared, so it must not mind claims that are appended meanwhile.
 */
export class Ledgers {
  readonly #waiting = new Map<string, Waiter[]>();

  constructor(
    private readonly client: Pick<KubeClient, "get" | "create" | "update" | "patch" | "delete">,
    private readonly host: Pick<Host, "namespace" | "clock">,
  ) {}

  /** One that does not exist is empty. */
  async read(name: string): Promise<LedgerSpec> {
    return (await this.client.get<Ledger>(this.#addressOf(name), CALL))?.spec ?? {};
  }

  /** Resolves to the edit's result once the edit is stored. It tries until `signal` aborts. A ledger left empty is deleted. */
  change<T>(name: string, edit: Edit<T>, signal: AbortSignal): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const waiter = { edit, signal, resolve, reject };
      const waiting = this.#waiting.get(name);
      if (waiting) waiting.push(waiter);
      else void this.#serve(name, [waiter]);
    });
  }

  /** Like `change`, for giving a place back when the request's own time may be up. */
  async undo(name: string, edit: Edit<void>): Promise<void> {
    const timeout = new AbortController();
    const cancel = this.host.clock.setTimer(UNDO_MS, () => timeout.abort(new Error("the ledger could not be written")));
    await this.change(name, edit, timeout.signal).finally(cancel);
  }

  /**
   * Adds claims whoever else is writing, and resolves to the ledger as it was at that moment. Where writes are known to
   * take `expectedMs`, it is given longer, since trying again would only add to the load.
   */
  async append(name: string, claims: readonly QuotaClaim[], expectedMs: number): Promise<QuotaLedger | undefined> {
    const options = { timeoutMs: Math.max(CALL.timeoutMs, 4 * expectedMs) };
    return (await this.#patch(name, appendPatch(claims), options)).spec?.quota;
  }

  async #serve(name: string, waiting: Waiter[]): Promise<void> {
    this.#waiting.set(name, waiting);
    for (let failures = 0; waiting.length > 0;) {
      const batch = waiting.splice(0).filter((waiter) => {
        if (waiter.signal.aborted) waiter.reject(waiter.signal.reason);
        return !waiter.signal.aborted;
      });
      try {
        if (batch.length > 0) await this.#commit(name, batch);
        failures = 0;
      } catch (error) {
        if (isPassing(error)) {
          waiting.unshift(...batch);
          await sleep(this.host.clock, backoffDelay(++failures, RETRY));
        } else {
          for (const waiter of batch) waiter.reject(error);
        }
      }
    }
    this.#waiting.delete(name);
  }

  async #commit(name: string, batch: readonly Waiter[]): Promise<void> {
    const stored = await this.client.get<Ledger>(this.#addressOf(name), CALL);
    const spec = cloneJson(stored?.spec ?? {});
    const answers: (() => void)[] = [];
    for (const waiter of batch) {
      try {
        const result = await waiter.edit(spec);
        answers.push(() => waiter.resolve(result));
      } catch (error) {
        answers.push(() => waiter.reject(error));
      }
    }
    if (!jsonEqual(spec, stored?.spec ?? {})) await this.#write(name, stored, spec);
    for (const answer of answers) answer();
  }

  #write(name: string, stored: Ledger | undefined, spec: LedgerSpec): Promise<unknown> {
    const { uid, resourceVersion } = stored?.metadata ?? {};
    if (Object.keys(spec).length === 0) {
      return this.client.delete(this.#addressOf(name), { ...CALL, preconditions: { uid, resourceVersion } });
    }
    if (stored?.spec?.quota && spec.quota) return this.#patch(name, editPatch(uid, stored.spec.quota, spec.quota));
    if (stored) return this.client.update({ ...stored, spec }, CALL);
    const metadata = { name, namespace: this.host.namespace };
    return this.client.create({ apiVersion: apiVersionOf(LEDGER_KIND), kind: LEDGER_KIND.kind, metadata, spec }, CALL);
  }

  #patch(name: string, body: readonly unknown[], options = CALL): Promise<Ledger> {
    return this.client.patch<Ledger>(this.#addressOf(name), { type: "json", body }, options);
  }

  #addressOf(name: string): ObjectAddress {
    return { kind: LEDGER_KIND, name, namespace: this.host.namespace };
  }
}

/** Another writer came first, or the API server could not answer just now. */
export function isPassing(error: unknown): boolean {
  if (!isKubeError(error)) return false;
  const wasDeleted = error.reason === "NotFound" && error.status?.details?.kind !== "namespaces";
  // A patch whose test fails is Invalid, but unlike an invalid object it has no causes.
  const failedTest = error.code === 422 && !error.status?.details?.causes?.length;
  return (
    wasDeleted ||
    failedTest ||
    [409, 429, 500, 503, 504].includes(error.code) ||
    isKubeError(error, "Unreachable", "DeadlineExceeded")
  );
}
