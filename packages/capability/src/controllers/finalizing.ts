import {
  addressOf,
  cloneJson,
  type Draft,
  type Host,
  kindOf,
  type KubeClient,
  type KubeObject,
  named,
} from "@pratique/core";
import { compileFilters } from "@pratique/matcher";
import { type Attempt, finalize, finalizerOf } from "@pratique/watch-queue";
import { loggable } from "../secret-errors.js";
import { type FinalizeBinding, isSameKind } from "./bindings.js";

export const PEPR_FINALIZER = "pepr.dev/finalizer";
/** An object that is being deleted can get no new finalizer. This names the installation that answers for Pepr's. */
export const FINALIZED_BY = "pratique.dev/finalized-by";

/** The finalizer that an installation is to remove from the object, if there is one. */
export function finalizerOn({ metadata = {} }: KubeObject, id: string): string | undefined {
  const own = metadata.annotations?.[FINALIZED_BY] === id ? [finalizerOf(id), PEPR_FINALIZER] : [finalizerOf(id)];
  return own.find((name) => metadata.finalizers?.includes(name));
}

export function appendFinalizer({ object }: Draft, finalizer: string): void {
  const metadata = (object.metadata ??= {});
  if (!metadata.deletionTimestamp && !metadata.finalizers?.includes(finalizer))
    (metadata.finalizers ??= []).push(finalizer);
}

/** All bindings share the finalizer, so it goes only when every one that the object concerns has agreed. */
export async function runFinalizers(
  object: KubeObject,
  all: readonly FinalizeBinding[],
  { client, id, log }: Pick<Host, "id" | "log"> & { client: KubeClient },
  attempt: Attempt,
): Promise<void> {
  await finalize(client, object, finalizerOn(object, id) ?? finalizerOf(id), async (current) => {
    const owed = owedTo(current, all);
    if (owed.length === 0) {
      log.warn(
        { ...addressOf(current), kind: current.kind },
        "removing our finalizer, since no Finalize is for the object",
      );
    }
    const answers: unknown[] = [];
    const errors: unknown[] = [];
    for (const { action, name, alias } of owed) {
      try {
        answers.push(await named(name, action)(cloneJson(current), log.child({ policy: name, alias }), attempt));
      } catch (error) {
        errors.push(loggable(error, current));
      }
    }
    if (errors.length > 0) throw errors[0];
    return !answers.includes(false);
  });
}

/** If none matches now, the object has been relabelled, and any that could once have matched may be waiting for it. */
function owedTo(object: KubeObject, all: readonly FinalizeBinding[]): FinalizeBinding[] {
  const ofKind = all.filter(({ kind }) => isSameKind(kind, kindOf(object)));
  const matching = ofKind.filter(({ filters }) => compileFilters(filters)(object));
  if (matching.length > 0) return matching;
  return ofKind.filter(({ filters }) => compileFilters({ ...filters, labels: {}, annotations: {} })(object));
}
