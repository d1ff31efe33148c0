import { addressOf, isKubeError, type k8s, type KubeObject, sleep } from "@pratique/core";
import { type Guard, POLICY_KIND, policyGuard, webhookGuard } from "./guard-objects.js";
import type { ManagedObjects } from "./managed-objects.js";
import type { ControllerContext } from "./controller-context.js";

const POLL_MS = 200;
const MAX_WAIT_MS = 5000;
/** Each API server reads its admission policies again once a second, and a probe reaches only one of them. */
const POLICY_REFRESH_MS = 1000;

/** The webhooks never hear of a Namespace whose name they skip, so the API server itself must keep owners from it. */
export class NamespaceGuard {
  /** The stored versions that were last seen to refuse. */
  #confirmed = "";

  constructor(
    private readonly context: ControllerContext,
    private readonly objects: ManagedObjects,
  ) {}

  /** Resolves once it is in force, and rejects if it cannot be. `onLapse` runs first if it had to be made or changed. */
  async ensure(onLapse: () => Promise<void>, signal: AbortSignal): Promise<void> {
    const { client, host, webhooks } = this.context;
    const { directory } = this.context.settings;
    const settings = {
      reserved: [...new Set([...directory.skippedNamespaces, ...webhooks.excludedNamespaces])].sort(),
      patterns: directory.protectedNamespaces.map(({ source }) => source),
      administrators: directory.administrators,
      tenantUsers: directory.tenantUsers,
      namespace: host.namespace,
      account: directory.account,
    };
    const fallback = webhookGuard(settings);
    const guard = (await client.resourceOf(POLICY_KIND, { signal })) ? policyGuard(settings) : fallback;
    if (guard === fallback && !this.#confirmed) await this.#checkMatchConditions(guard, signal);

    const before = await Promise.all(guard.objects.map((object) => this.objects.stored(object)));
    const after: KubeObject[] = [];
    // It has no owner: the garbage collector could take it before the right, or while a request is still under way.
    for (const object of guard.objects) after.push(await this.objects.keep(object, [], signal));
    const versions = versionsOf(after);
    if (this.#confirmed === versions) return;
    if (versionsOf(before) !== versions) await onLapse();
    await this.#confirm(guard, signal);
    // It is left from before the cluster was upgraded.
    if (guard !== fallback) for (const object of fallback.objects) await client.delete(addressOf(object), { signal });
    this.#confirmed = versions;
  }

  /** An API server that drops them would refuse every namespace to everyone. */
  async #checkMatchConditions({ objects }: Guard, signal: AbortSignal): Promise<void> {
    for (const object of objects) {
      const { webhooks } = await this.context.client.apply(object, { signal, force: true, dryRun: true });
      if ((webhooks as k8s.ValidatingWebhook[]).every(({ matchConditions }) => matchConditions?.length)) continue;
      throw new Error("the API server must have ValidatingAdmissionPolicy or AdmissionWebhookMatchConditions enabled");
    }
  }

  async #confirm({ probe, refusal }: Guard, signal: AbortSignal): Promise<void> {
    const { client, host } = this.context;
    const giveUpAt = host.clock.now() + MAX_WAIT_MS;
    // Until the API server has read an edit, the version that was confirmed before answers the probe.
    if (this.#confirmed) await sleep(host.clock, MAX_WAIT_MS, signal);
    for (;;) {
      const answer = await client.create(probe, { signal, dryRun: true }).catch((error: unknown) => {
        if (!isKubeError(error) || error.code === 0) throw error;
        return error;
      });
      const isRefused = isKubeError(answer) && answer.reason !== "AlreadyExists";
      if (isRefused && answer.message.includes(refusal)) return sleep(host.clock, POLICY_REFRESH_MS, signal);
      if (host.clock.now() >= giveUpAt) {
        // Only the first refusal is told, so another policy's can hide ours for good. By now ours has been read.
        if (isRefused) return;
        throw new Error("the API server does not apply the guard on namespaces' names; is its admission plugin off?");
      }
      await sleep(host.clock, POLL_MS, signal);
    }
  }
}

function versionsOf(objects: readonly (KubeObject | undefined)[]): string {
  return JSON.stringify(objects.map((object) => [object?.metadata?.uid, object?.metadata?.generation]));
}
