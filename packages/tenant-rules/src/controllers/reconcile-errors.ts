import { messageOf } from "@pratique/core";

/** In place of a name, for an error that concerns them all. */
export const EVERY_TENANT = "";

/** What the controllers could not do, by Tenant, for its status to tell. */
export class ReconcileErrors {
  readonly #byTenant = new Map<string, Map<string, string>>();
  /** For each topic of a namespace, the Tenant that has its error. */
  readonly #blamed = new Map<string, string>();
  #listener: ((tenant: string) => void) | undefined;

  of(tenant: string): string[] {
    return [...(this.#byTenant.get(tenant)?.values() ?? [])].sort();
  }

  onChange(listener: (tenant: string) => void): void {
    this.#listener = listener;
  }

  /** Runs `work`, whose failure stands as the error for `topic` until it next succeeds. */
  async track<T>(tenant: string, topic: string, work: () => Promise<T>): Promise<T> {
    try {
      const result = await work();
      this.note(tenant, topic, undefined);
      return result;
    } catch (error) {
      this.note(tenant, topic, `${topic}: ${messageOf(error)}`);
      throw error;
    }
  }

  /**
   * Like `track`, for one namespace. The error goes when the namespace leaves its Tenant. `work` can also resolve to
   * one, for what no retry would put right.
   */
  async trackIn(
    namespace: string,
    tenant: string | undefined,
    what: string,
    work: () => Promise<string | undefined>,
  ): Promise<void> {
    const topic = `${what} in ${namespace}`;
    const blame = (message: string | undefined): void => {
      const blamed = this.#blamed.get(topic);
      if (blamed !== undefined && (blamed !== tenant || message === undefined)) this.note(blamed, topic, undefined);
      this.#blamed.delete(topic);
      if (!tenant || message === undefined) return;
      this.#blamed.set(topic, tenant);
      this.note(tenant, topic, `${topic}: ${message}`);
    };
    try {
      blame(await work());
    } catch (error) {
      blame(messageOf(error));
      throw error;
    }
  }

  note(tenant: string, topic: string, message: string | undefined): void {
    const topics = this.#byTenant.get(tenant) ?? new Map<string, string>();
    if (topics.get(topic) === message) return;
    if (message === undefined) topics.delete(topic);
    else topics.set(topic, message);
    if (topics.size === 0) this.#byTenant.delete(tenant);
    else this.#byTenant.set(tenant, topics);
    this.#listener?.(tenant);
  }
}
