import {
  addressOf,
  isKubeError,
  type KubeClient,
  type KubeObject,
  messageOf,
  type ObjectAddress,
} from "@pratique/core";
import { removeFinalizer } from "@pratique/watch-queue";

export interface RemovalOptions {
  client: KubeClient;
  /** Hears of each object that is deleted. */
  onDeleted?: (address: ObjectAddress) => void;
  /** Hears of each finalizer that is taken off an object. */
  onReleased?: (address: ObjectAddress, finalizer: string) => void;
}

const MAX_FAILURES_SHOWN = 10;

/** Deletes objects and takes finalizers off, and tells of each. */
export class Removal {
  readonly client: KubeClient;
  readonly #failures: string[] = [];
  readonly #seen = new Set<ObjectAddress>();

  constructor(private readonly options: RemovalOptions) {
    this.client = options.client;
  }

  /** For an object that the garbage collector may take before its turn comes, so that it is told of all the same. */
  async lookAt(address: ObjectAddress): Promise<void> {
    if (await this.client.get(address).catch(() => undefined)) this.#seen.add(address);
  }

  async delete(address: ObjectAddress): Promise<void> {
    try {
      const wasThere = await this.client.delete(address, { propagationPolicy: "Background" });
      if (wasThere || this.#seen.has(address)) this.options.onDeleted?.(address);
    } catch (error) {
      if (!isKubeError(error, "KindNotServed")) throw error;
    }
  }

  async deleteEach(addresses: readonly ObjectAddress[]): Promise<void> {
    for (const address of addresses)
      await this.attempt(`delete ${describeAddress(address)}`, () => this.delete(address));
  }

  async release(object: KubeObject, isOurs: (finalizer: string) => boolean): Promise<void> {
    const address = addressOf(object);
    for (const finalizer of (object.metadata?.finalizers ?? []).filter(isOurs)) {
      await this.attempt(`remove ${finalizer} from ${describeAddress(address)}`, async () => {
        await removeFinalizer(this.client, object, finalizer);
        this.options.onReleased?.(address, finalizer);
      });
    }
  }

  /** For a step whose refusal, as by a broken aggregated API or someone's webhook, must not keep the others from running. */
  async attempt(what: string, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!isKubeError(error) || error.reason === "Unreachable") throw error;
      this.#failures.push(`could not ${what}: ${messageOf(error)}`);
    }
  }

  throwIfIncomplete(): void {
    const shown = this.#failures.slice(0, MAX_FAILURES_SHOWN);
    const more = this.#failures.length - shown.length;
    if (more > 0) shown.push(`and ${more} more`);
    if (shown.length > 0)
      throw new Error(["something may be left; fix the cause and uninstall again", ...shown].join("\n  "));
  }
}

/** As in `RoleBinding admins in shop`. */
export function describeAddress({ kind, name, namespace }: ObjectAddress): string {
  return `${kind.kind} ${name}${namespace ? ` in ${namespace}` : ""}`;
}
