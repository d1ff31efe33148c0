import {
  type Host,
  kindKey,
  type KubeClient,
  type KubeObject,
  type Plugin,
  resourcesDefinedBy,
  sleep,
} from "@pratique/core";
import { ensureDefinition, ensureNamespace, servesEnough } from "./definitions.js";
import { retryUntilDone } from "./retry.js";

export interface RestoreOptions {
  /** Those that are serving at the moment. */
  plugins(): readonly Plugin[];
  /** Whether the namespace is in use whatever the plugins need, as it is by a registration. */
  usesNamespace?: boolean;
  /** Once true, nothing is put back. */
  isUninstalled?(): boolean;
}

const INTERVAL_MS = 5000;
/** Someone who deletes a whole installation has by then stopped this server, or taken its rights. */
const GRACE_MS = 2000;

/**
 * Puts back the plugins' CustomResourceDefinitions and the host's namespace when they are deleted, until the host's
 * signal aborts. What was stored in them is for its writers to put back.
 */
export async function restoreOwnObjects(host: Host, options: RestoreOptions): Promise<void> {
  const { connection, clock, log, namespace, signal } = host;
  if (!connection) return;
  const { client } = connection;
  const isOver = (): boolean => signal.aborted || options.isUninstalled?.() === true;

  async function restoreDefinitions(): Promise<void> {
    const needs = options.plugins().flatMap((plugin) => plugin.needs ?? []);
    const missing = await notServed(
      client,
      [...new Set(needs.flatMap(({ definition }) => (definition ? [definition] : [])))],
      signal,
    );
    if (missing.length > 0) await sleep(clock, GRACE_MS, signal);
    for (const definition of missing) {
      if (isOver()) return;
      await ensureDefinition(client, definition, host);
      log.warn({ name: definition.metadata?.name }, "a CustomResourceDefinition was missing, and is back");
    }
  }

  async function restoreNamespace(): Promise<void> {
    if (options.usesNamespace === true || options.plugins().some(writesInNamespace))
      await ensureNamespace(client, namespace, host);
  }

  async function repeat(what: string, restore: () => Promise<void>): Promise<void> {
    const backoff = { firstMs: INTERVAL_MS, maxMs: 2 * INTERVAL_MS };
    while (!isOver()) {
      await sleep(clock, INTERVAL_MS, signal);
      await retryUntilDone(what, () => (isOver() ? undefined : restore()), { ...host, backoff });
    }
  }

  await Promise.all([
    repeat("keep our CustomResourceDefinitions installed", restoreDefinitions),
    repeat(`keep the namespace ${namespace}`, restoreNamespace),
  ]);
}

/** Controllers need a Lease there. */
function writesInNamespace({ controllers = [], needs = [] }: Plugin): boolean {
  return controllers.length > 0 || needs.some(({ inOwnNamespace }) => inOwnNamespace);
}

/** By discovery, which takes no right. It overlooks a changed schema, so two releases in a rollout do not fight. */
async function notServed(client: KubeClient, definitions: KubeObject[], signal: AbortSignal): Promise<KubeObject[]> {
  const groups = new Set(definitions.flatMap(resourcesDefinedBy).map(({ group }) => group));
  const served = (await Promise.all([...groups].map((group) => client.resourcesIn(group, { signal })))).flat();
  const keys = new Set(served.map(kindKey));
  return definitions.filter(
    (definition) =>
      !servesEnough(
        definition,
        resourcesDefinedBy(definition).map((kind) => keys.has(kindKey(kind))),
      ),
  );
}
