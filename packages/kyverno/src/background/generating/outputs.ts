import { randomUUID } from "node:crypto";
import {
  addressOf,
  type Change,
  getOwn,
  type GroupVersionKind,
  type Informer,
  isKubeError,
  isRecord,
  type KubeObject,
  kindOf,
  type Labels,
  listOf,
  recordOf,
} from "@pratique/core";
import { changesOnlyStatus, contentOf, titleOf } from "../content.js";
import { digestOf } from "../digest.js";
import type { Runtime } from "../runtime.js";
import { FIELD_MANAGER, keyOf } from "../writer.js";
import { isOutputOf, labelValueOf, POLICY_NAME, TRIGGER_UID } from "./labels.js";
import type { GeneratingPolicy } from "./read.js";
import { isSigned, sign } from "./signature.js";

/** What was last written to one object. */
interface Written {
  uid: string | undefined;
  wanted: string;
  stored: string;
  /** When it was last put back, latest first. */
  restoredAt: number[];
}

const MAX_RESTORES_A_MINUTE = 5;
/** Ours, and Kyverno's. */
const GENERATORS = [FIELD_MANAGER, "background-controller"];

const triggerUidOf = ({ metadata }: KubeObject): string => metadata?.labels?.[TRIGGER_UID] ?? "";
const BY_TRIGGER = { keys: (object: KubeObject): string[] => [triggerUidOf(object)] };

/** Writes what one policy generates. Under `synchronize` it also watches that. */
export class Outputs {
  readonly #informers = new Map<string, Informer>();
  /** By the trigger's UID, and then by address. */
  readonly #written = new Map<string, Map<string, Written>>();
  readonly #key: string;

  constructor(
    private readonly policy: GeneratingPolicy,
    private readonly runtime: Runtime,
    private readonly onChange: (change: Change) => void,
  ) {
    this.#key = runtime.progress.state.signingKey ??= randomUUID();
  }

  /** Resolves once the next leader would know of this kind, and of the key, too. */
  async watch({ group, version, kind }: GroupVersionKind): Promise<void> {
    const { informers, host, progress } = this.runtime;
    if (!this.policy.synchronizes || this.#informers.has(`${group}/${kind}`)) return;
    const others = progress.state.outputKinds.filter((one) => one.group !== group || one.kind !== kind);
    progress.state.outputKinds = [...others, { group, version, kind }];
    await progress.save();
    if (this.#informers.has(`${group}/${kind}`)) return;
    const informer = informers.hold({ group, version, kind }, host.signal, {
      labelSelector: POLICY_NAME,
      namespace: this.policy.namespace,
    });
    this.#informers.set(`${group}/${kind}`, informer);
    const listener = (change: Change): void => {
      if (!changesOnlyStatus(change)) this.onChange(change);
    };
    informer.subscribe(listener, {
      labels: { [POLICY_NAME]: labelValueOf(this.policy.name) },
    });
  }

  /** Those that are in a cache. One that is not there yet is reported when it comes. */
  of(triggerUid: string): KubeObject[] {
    const labelled = [...this.#informers.values()].flatMap((informer) => informer.lookup(BY_TRIGGER, triggerUid));
    return labelled.filter((object) => isOutputOf(this.policy, object));
  }

  get all(): KubeObject[] {
    return [...this.#informers.values()]
      .flatMap((informer) => informer.list())
      .filter((object) => isOutputOf(this.policy, object));
  }

  forget(triggerUid: string): void {
    this.#written.delete(triggerUid);
  }

  /** False if another object has the name, and is left as it is. `isUpdate`: an update of the trigger has set the policy off. */
  async write(output: KubeObject, trigger?: KubeObject, isUpdate = false): Promise<boolean> {
    const { client, writer, host } = this.runtime;
    const { synchronizes, useServerSideApply: isApply } = this.policy;
    const wanted = synchronizes ? sign(output, this.#key) : output;
    const address = addressOf(wanted);
    await this.watch(kindOf(wanted));
    const last = this.#written.get(triggerUidOf(wanted))?.get(keyOf(address));
    const cached = this.#informers
      .get(`${address.kind.group}/${address.kind.kind}`)
      ?.get(address.name, address.namespace);
    const isAsWanted = (object?: KubeObject): boolean =>
      !!object && last?.wanted === digestOf(wanted) && last.stored === digestOf(contentOf(object));
    if (isAsWanted(cached)) return true;

    const stored = await client.get(address);
    // Its labels may be what was edited.
    const isOurs = !stored || stored.metadata?.uid === last?.uid || this.#mayTakeOver(stored, wanted, trigger);
    const overwrites = synchronizes || (isApply && isUpdate);
    if (stored && (!isOurs || !overwrites || stored.metadata?.deletionTimestamp || isAsWanted(stored))) return isOurs;

    const now = host.clock.now();
    const restoredAt =
      last?.wanted === digestOf(wanted) ? [now, ...last.restoredAt.filter((time) => now - time < 60_000)] : [];
    if (restoredAt.length > MAX_RESTORES_A_MINUTE)
      throw new Error(`${titleOf(wanted)} keeps being changed by someone else`);
    host.signal.throwIfAborted();
    const result = await writer
      .put(stored && !isApply ? replacing(stored, wanted) : wanted, stored, { isApply })
      .catch((error: unknown) => {
        if (
          isKubeError(error) &&
          error.status?.details?.causes?.some(({ reason }) => reason === "NamespaceTerminating")
        )
          return undefined;
        // What Kubernetes has filled in, such as a claim's volume, cannot be taken out again.
        if (stored && isKubeError(error, "Invalid") && holds(stored, contentOf(output))) return stored;
        throw error;
      });
    if (!result) return true;
    const isChanged = result.metadata?.resourceVersion !== stored?.metadata?.resourceVersion;
    if (isChanged)
      host.log.info(
        { policy: this.policy.id, object: titleOf(wanted) },
        stored ? "updated a generated object" : "generated an object",
      );
    if (synchronizes) {
      const written = {
        uid: result.metadata?.uid,
        wanted: digestOf(wanted),
        stored: digestOf(contentOf(result)),
        restoredAt: restoredAt.slice(isChanged ? 0 : 1),
      };
      const known = this.#written.get(triggerUidOf(wanted)) ?? new Map<string, Written>();
      this.#written.set(triggerUidOf(wanted), known.set(keyOf(address), written));
    }
    return true;
  }

  async delete(output: KubeObject): Promise<void> {
    if (output.metadata?.deletionTimestamp || !isSigned(output, this.#key)) return;
    this.runtime.assertCurrent();
    if (await this.runtime.writer.delete(output, "Background"))
      this.runtime.host.log.info({ policy: this.policy.id, object: titleOf(output) }, "deleted a generated object");
  }

  /** One that is not signed may be Kyverno's. If it is older than its trigger, it has only been given the labels. */
  #mayTakeOver(stored: KubeObject, wanted: KubeObject, trigger?: KubeObject): boolean {
    if (!isOutputOf(this.policy, stored) || triggerUidOf(stored) !== triggerUidOf(wanted)) return false;
    const isOlder = (stored.metadata?.creationTimestamp ?? "") < (trigger?.metadata?.creationTimestamp ?? "");
    return !isOlder || isSigned(stored, this.#key);
  }
}

/** The finalizers, owners and annotations that others have added stay, or their controllers would add them for ever. */
function replacing(stored: KubeObject, wanted: KubeObject): KubeObject {
  const { finalizers, ownerReferences, managedFields, annotations = {}, uid } = stored.metadata ?? {};
  const others = listOf(managedFields)
    .map(recordOf)
    .filter(({ manager }) => !GENERATORS.includes(String(manager)));
  const isOthers = ([key]: [string, string]): boolean =>
    others.some(({ fieldsV1 }) => `f:${key}` in recordOf(recordOf(recordOf(fieldsV1)["f:metadata"])["f:annotations"]));
  const kept: Labels = Object.fromEntries(Object.entries(annotations).filter(isOthers));
  const metadata = {
    ownerReferences,
    ...wanted.metadata,
    uid,
    finalizers,
    annotations: { ...kept, ...wanted.metadata?.annotations },
  };
  return { ...wanted, metadata };
}

/** Whether the first has all that the second has. */
function holds(whole: unknown, part: unknown): boolean {
  if (Array.isArray(part))
    return listOf(whole).length === part.length && part.every((item, i) => holds(listOf(whole)[i], item));
  if (!isRecord(part)) return part === null || whole === part;
  return Object.entries(part).every(([key, value]) => holds(getOwn(recordOf(whole), key), value));
}
