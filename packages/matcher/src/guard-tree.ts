import type { Guard } from "./conditions.js";
import type { Subject } from "./subject.js";

/** An item is filed once for each combination of its guards' values, so further guards are left to the full test. */
const MAX_COMBINATIONS = 256;

/** Up to so many guarded keys are looked up in the labels. Past that the labels are listed, however many they are. */
const FEW_KEYS = 8;

/** By key, then by value, where undefined stands for any value. */
type Branches<T> = Map<string, Map<string | undefined, GuardTree<T>>>;

/** Files items under their guards, so that a subject meets only the items whose guards it has. */
export class GuardTree<T> {
  readonly #items: T[] = [];
  readonly #branches: Partial<Record<Guard["facet"], Branches<T>>> = {};

  add(item: T, [guard, ...rest]: readonly Guard[], combinations = 1): void {
    const values = new Set(guard?.values ?? [undefined]);
    if (!guard || (combinations > 1 && combinations * values.size > MAX_COMBINATIONS)) {
      this.#items.push(item);
      return;
    }
    const byKey = (this.#branches[guard.facet] ??= new Map() as Branches<T>);
    const byValue = byKey.get(guard.key) ?? new Map<string | undefined, GuardTree<T>>();
    byKey.set(guard.key, byValue);
    for (const value of values) {
      const child = byValue.get(value) ?? new GuardTree<T>();
      byValue.set(value, child);
      child.add(item, rest, combinations * values.size);
    }
  }

  /** Adds each list of items that the subject reaches to `found`. The lists are in the order of filing. */
  collect(subject: Subject, found: (readonly T[])[]): void {
    if (this.#items.length > 0) found.push(this.#items);
    const { identity, labels, namespaceLabels } = this.#branches;
    if (identity) {
      identity
        .get("requestName")
        ?.get(subject.request.name ?? "")
        ?.collect(subject, found);
      for (const { namespace, name } of subject.identities) {
        identity.get("namespace")?.get(namespace)?.collect(subject, found);
        identity.get("name")?.get(name)?.collect(subject, found);
      }
    }
    if (labels) {
      for (const { metadata } of subject.identities) follow(labels, metadata?.labels, subject, found);
      for (const { metadata } of subject.objects) {
        if (subject.identities.every((one) => one.metadata !== metadata))
          follow(labels, metadata?.labels, subject, found);
      }
    }
    if (!namespaceLabels) return;
    if (subject.namespaceLabels instanceof Error) {
      // Labels that are unknown rule nothing out.
      for (const byValue of namespaceLabels.values())
        for (const child of byValue.values()) child.collect(subject, found);
    } else {
      follow(namespaceLabels, subject.namespaceLabels, subject, found);
    }
  }
}

function follow<T>(
  branches: Branches<T>,
  labels: Readonly<Record<string, string>> | undefined,
  subject: Subject,
  found: (readonly T[])[],
): void {
  if (!labels) return;
  for (const key of branches.size <= FEW_KEYS ? branches.keys() : Object.keys(labels)) {
    const byValue = Object.hasOwn(labels, key) ? branches.get(key) : undefined;
    byValue?.get(labels[key])?.collect(subject, found);
    byValue?.get(undefined)?.collect(subject, found);
  }
}
