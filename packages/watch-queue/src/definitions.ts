import {
  addressOf,
  isKubeError,
  isRecord,
  jsonEqual,
  type KubeClient,
  type KubeObject,
  NAMESPACE_KIND,
  resourcesDefinedBy,
  sleep,
} from "@pratique/core";
import { type Dependencies, dependenciesOf } from "./dependencies.js";

type Options = Dependencies & { signal?: AbortSignal };

/**
 * This annotation marks a definition that other tools install too. One that is there already is left as it is. With the
 * value `server`, not even the chart has it, since one that is rendered offline cannot see what is there.
 */
export const SHARED_DEFINITION = "pratique.dev/shared";

const SERVED_POLL_MS = 100;
const SERVED_POLLS = 100;

/**
 * Installs a CustomResourceDefinition, or brings it up to date, and waits until it is served. An account that may not
 * write it can do without, if someone else has installed it.
 */
export async function ensureDefinition(
  client: KubeClient,
  definition: KubeObject,
  options: Options = {},
): Promise<void> {
  const { clock } = dependenciesOf(options);
  const { signal } = options;
  const isServed = async (): Promise<boolean> => {
    const kinds = resourcesDefinedBy(definition);
    return servesEnough(definition, await Promise.all(kinds.map((kind) => client.resourceOf(kind, { signal }))));
  };
  try {
    const installed = await client.get(addressOf(definition), { signal });
    if (!installed || (!isShared(definition) && !jsonEqual(versionsOf(installed), versionsOf(definition))))
      await client.apply(keptByHelm(definition), { signal, force: true });
  } catch (error) {
    if (!isKubeError(error, "Forbidden") || !(await isServed())) throw error;
  }
  for (let polls = 0; !(await isServed()); polls++) {
    if (polls === SERVED_POLLS) throw new Error(`${addressOf(definition).name} is installed, but not served yet`);
    await sleep(clock, SERVED_POLL_MS, signal);
  }
}

const isShared = ({ metadata }: KubeObject): boolean => metadata?.annotations?.[SHARED_DEFINITION] !== undefined;

/** `served` says of each version whether it is. Another tool's copy of a shared definition may have fewer. */
export function servesEnough(definition: KubeObject, served: readonly unknown[]): boolean {
  return isShared(definition) ? served.some(Boolean) : served.every(Boolean);
}

/** Creates a Namespace that is missing. An account that may not look is taken to run in one that exists. */
export async function ensureNamespace(client: KubeClient, name: string, { signal }: Options = {}): Promise<void> {
  const isMissing = await client.get({ kind: NAMESPACE_KIND, name }, { signal }).then(
    (namespace) => !namespace,
    (error: unknown) => {
      if (!isKubeError(error, "Forbidden")) throw error;
    },
  );
  if (!isMissing) return;
  await client
    .create({ apiVersion: "v1", kind: "Namespace", metadata: { name } }, { signal })
    .catch((error: unknown) => {
      if (!isKubeError(error, "AlreadyExists")) throw error;
    });
}

/** Helm reads this from the live object. Without it, an upgrade could delete the definition and all its objects. */
function keptByHelm(definition: KubeObject): KubeObject {
  const annotations = { ...definition.metadata?.annotations, "helm.sh/resource-policy": "keep" };
  return { ...definition, metadata: { ...definition.metadata, annotations } };
}

function versionsOf({ spec }: KubeObject): unknown {
  return isRecord(spec) ? spec.versions : undefined;
}
