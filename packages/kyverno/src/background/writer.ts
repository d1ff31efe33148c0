import {
  addressOf,
  type Clock,
  type DeleteOptions,
  type KubeClient,
  type KubeObject,
  type ObjectAddress,
  type Operation,
} from "@pratique/core";

export const FIELD_MANAGER = "pratique-background";
const REMEMBERED_MS = 300_000;

export function keyOf({ kind: { group, kind }, namespace = "", name }: ObjectAddress): string {
  return [group, kind, namespace, name].join("/");
}

const writers = new WeakMap<KubeClient, Writer>();

/** Makes the writes of all background policies, and remembers them, so that they set no policy off again. */
export class Writer {
  /** Each gives the UID of the object once it has changed that. */
  readonly #writes = new Map<string, { at: number; uid: Promise<string | undefined> }>();

  private constructor(
    private readonly client: KubeClient,
    private readonly clock: Clock,
  ) {}

  static of(client: KubeClient, clock: Clock): Writer {
    const writer = writers.get(client) ?? new Writer(client, clock);
    writers.set(client, writer);
    return writer;
  }

  /** `stored` is what it replaces, and must still be current. */
  put(
    object: KubeObject,
    stored?: KubeObject,
    options: { isApply?: boolean; subresource?: string } = {},
  ): Promise<KubeObject> {
    const { client } = this;
    const { resourceVersion } = stored?.metadata ?? {};
    const sent = { ...object, metadata: { ...object.metadata, resourceVersion } };
    const how = { fieldManager: FIELD_MANAGER, subresource: options.subresource };
    const writing = options.isApply
      ? client.apply(sent, { ...how, force: true })
      : stored
        ? client.update(sent, how)
        : client.create(sent, how);
    const uid = writing.then(({ metadata }) =>
      metadata?.resourceVersion === resourceVersion ? undefined : metadata?.uid,
    );
    this.#remember(object, resourceVersion ?? "CREATE", uid);
    return writing;
  }

  /** Fails with `Conflict` if the object is no longer as it was judged. */
  delete(object: KubeObject, propagationPolicy?: DeleteOptions["propagationPolicy"]): Promise<boolean> {
    const { uid, resourceVersion } = object.metadata ?? {};
    const deleting = this.client.delete(addressOf(object), {
      preconditions: { uid, resourceVersion },
      propagationPolicy,
    });
    this.#remember(
      object,
      "DELETE",
      deleting.then(() => uid),
    );
    return deleting;
  }

  /** Like `hasDone`, without waiting to hear whether the write succeeded. */
  mayHaveUpdated(object: KubeObject, replaced = ""): boolean {
    return this.#writes.has(`${keyOf(addressOf(object))} ${replaced}`);
  }

  /** Whether a policy did this to the object. An update is known by the version that it replaced. */
  async hasDone(operation: Operation, object: KubeObject, replaced?: string): Promise<boolean> {
    const write = this.#writes.get(
      `${keyOf(addressOf(object))} ${operation === "UPDATE" ? (replaced ?? "") : operation}`,
    );
    return write !== undefined && (await write.uid) === object.metadata?.uid;
  }

  #remember(object: KubeObject, mark: string, uid: Promise<string | undefined>): void {
    const at = this.clock.now();
    for (const [key, write] of this.#writes) {
      if (at - write.at < REMEMBERED_MS) break;
      this.#writes.delete(key);
    }
    const key = `${keyOf(addressOf(object))} ${mark}`;
    // Of two writes from one version, only one succeeds.
    const earlier = this.#writes.get(key)?.uid;
    this.#writes.delete(key);
    this.#writes.set(key, { at, uid: uid.catch(() => undefined).then((own) => own ?? earlier) });
  }
}
