import {
  addressOf,
  isKubeError,
  type KubeClient,
  type KubeObject,
  type MaybePromise,
  type WriteOptions,
} from "@pratique/core";

type Client = Pick<KubeClient, "get" | "patch">;

const MAX_ATTEMPTS = 5;

/** Does nothing for an object that has it, is being deleted, or is gone. */
export function addFinalizer(
  client: Client,
  object: KubeObject,
  finalizer: string,
  options?: WriteOptions,
): Promise<void> {
  return patchGuarded(client, object, options, ({ metadata = {} }) => {
    const { finalizers = [], deletionTimestamp, resourceVersion } = metadata;
    if (deletionTimestamp || finalizers.includes(finalizer)) return undefined;
    return [
      { op: "test", path: "/metadata/resourceVersion", value: resourceVersion },
      { op: "add", path: "/metadata/finalizers", value: [...finalizers, finalizer] },
    ];
  });
}

/** Removes that one entry, whatever others have done to the list meanwhile, and never from a later object of the same name. */
export function removeFinalizer(
  client: Client,
  object: KubeObject,
  finalizer: string,
  options?: WriteOptions,
): Promise<void> {
  return patchGuarded(client, object, options, ({ metadata }) => {
    const index = metadata?.finalizers?.indexOf(finalizer) ?? -1;
    if (index === -1) return undefined;
    return [
      { op: "test", path: "/metadata/uid", value: metadata?.uid },
      { op: "test", path: `/metadata/finalizers/${index}`, value: finalizer },
      { op: "remove", path: `/metadata/finalizers/${index}` },
    ];
  });
}

/**
 * If the object is being deleted and waits for `finalizer`, runs `cleanUp` and then removes the finalizer. It stays if
 * `cleanUp` throws or returns `false`. Call this for every change, `ADDED` included: that is how an object arrives
 * which was deleted while nobody watched.
 */
export async function finalize(
  client: Client,
  object: KubeObject,
  finalizer: string,
  cleanUp: (object: KubeObject) => MaybePromise<boolean | void>,
  options?: WriteOptions,
): Promise<void> {
  const awaits = ({ metadata }: KubeObject): boolean =>
    Boolean(metadata?.deletionTimestamp && metadata.finalizers?.includes(finalizer));
  if (!awaits(object)) return;
  // The given copy may be from before an earlier call removed the finalizer.
  const current = await reread(client, object, options);
  if (current && awaits(current) && (await cleanUp(current)) !== false)
    await removeFinalizer(client, current, finalizer, options);
}

async function patchGuarded(
  client: Client,
  object: KubeObject,
  options: WriteOptions | undefined,
  patchFor: (current: KubeObject) => object[] | undefined,
): Promise<void> {
  let current: KubeObject | undefined = object;
  for (let attempt = 1; current; attempt++) {
    const body = patchFor(current);
    if (!body) return;
    try {
      await client.patch(addressOf(object), { type: "json", body }, options);
      return;
    } catch (error) {
      if (isKubeError(error, "NotFound")) return;
      // A failed `test` is reported as Invalid.
      if (!isKubeError(error, "Invalid", "Conflict") || attempt === MAX_ATTEMPTS) throw error;
      current = await reread(client, object, options);
    }
  }
}

async function reread(client: Client, object: KubeObject, options?: WriteOptions): Promise<KubeObject | undefined> {
  const current = await client.get(addressOf(object), options);
  return current?.metadata?.uid === object.metadata?.uid ? current : undefined;
}
