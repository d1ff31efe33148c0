import { type Change, type GroupVersionKind, type Host, kindOf, type KubeObject, onAbort } from "@pratique/core";
import { queueKey } from "@pratique/watch-queue";
import { compileSelectors, type ObjectSelectors, readsFrom } from "./api-client.js";

/** Reports the given objects as `ADDED`, and then each manifest that is admitted, until `signal` aborts. */
export async function watchOffline(
  kind: GroupVersionKind,
  selectors: ObjectSelectors,
  { cluster, signal }: Pick<Host, "cluster" | "signal">,
  report: (change: Change) => void,
): Promise<void> {
  const known = new Map<string, KubeObject>();
  const hear = (given: KubeObject): void => {
    const previous = known.get(queueKey(given));
    // Callbacks tell objects apart by their uids, which files leave out.
    const uid = previous?.metadata?.uid ?? given.metadata?.uid ?? crypto.randomUUID();
    const object = { ...given, metadata: { ...given.metadata, uid } };
    known.set(queueKey(object), object);
    report(previous ? { type: "MODIFIED", object, previous } : { type: "ADDED", object });
  };
  (await readsFrom(cluster).select(kind, selectors)).items.forEach(hear);

  const isSelected = compileSelectors(selectors);
  const stop = cluster.onPut?.((object) => {
    const [own, { namespace = selectors.namespace } = {}] = [kindOf(object), object.metadata];
    const isOfKind = own.kind === kind.kind && own.group === kind.group;
    if (isOfKind && namespace === (selectors.namespace ?? namespace) && isSelected(object)) hear(object);
  });
  if (stop) onAbort(signal, stop);
}
