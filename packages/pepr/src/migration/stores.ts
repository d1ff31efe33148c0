import type { Capability } from "@pratique/capability";
import { STORE_DEFINITION, STORE_KIND, storeName, type StoreObject } from "@pratique/capability/stored";
import { apiVersionOf, jsonEqual } from "@pratique/core";
import { ensureDefinition } from "@pratique/watch-queue";
import type { ModulePlugin } from "../module.js";
import { type MigrationOptions, PEPR_NAMESPACE, retryingConflicts } from "./settings.js";
import {
  type Data,
  type Merged,
  mergeKeys,
  mergeProgress,
  type Sides,
  splitByCapability,
  stillCopied,
} from "./store-data.js";

export const PEPR_STORE_KIND = { group: "pepr.dev", version: "v1", kind: "PeprStore" };

interface Place {
  owner: string;
  capability: string;
  purpose: string;
}

/** One capability's keys in a PeprStore. */
interface Source {
  uid: string;
  data: Data;
}

/** On a note: the uid of the PeprStore that it is about. */
const COPIED_FROM = "pratique.dev/copied-from";

/** Copies a module's Store and its schedules' progress. Pepr's objects are only read. */
export async function copyStores(
  { peprConfig: { uuid }, capabilities }: ModulePlugin,
  options: MigrationOptions,
): Promise<void> {
  for (const purpose of ["store", "schedule"] as const) {
    const name = `pepr-${uuid}-${purpose}`;
    const source = await options.client.get<StoreObject>({ kind: PEPR_STORE_KIND, name, namespace: PEPR_NAMESPACE });
    if (!source) continue;
    const { byCapability, unclaimed } = splitByCapability(
      source.data ?? {},
      capabilities.map((one) => one.name),
    );
    if (unclaimed.length > 0)
      options.notice(
        `the PeprStore ${name} has keys of no capability of the module, which are not copied: ${listOf(unclaimed)}`,
      );
    for (const capability of capabilities) {
      const place = { owner: uuid, capability: capability.name, purpose };
      const data = byCapability.get(capability.name) ?? new Map<string, string>();
      const pepr = { uid: source.metadata?.uid ?? "", data };
      await (purpose === "store" ? copyKeys(place, pepr, options) : copyProgress(place, pepr, capability, options));
    }
  }
}

async function copyKeys(place: Place, pepr: Source, options: MigrationOptions): Promise<void> {
  const { changed, left, own } = await copy(place, pepr, (sides) => mergeKeys(sides, options.keep), options);
  const removed = changed.filter((key) => !own.has(key));
  const count = changed.length - removed.length;
  if (count > 0) options.onChange(`copy ${count} ${count === 1 ? "key" : "keys"} to the Store of ${place.capability}`);
  if (removed.length > 0)
    options.onChange(`remove ${listOf(removed)} from the Store of ${place.capability}, as Pepr has`);
  if (left.length > 0) {
    options.onLeft(
      `Pepr and Pratique have both changed ${listOf(left)} in the Store of ${place.capability}; choose with --keep pepr or --keep pratique`,
    );
  }
}

async function copyProgress(
  place: Place,
  pepr: Source,
  { schedules }: Capability,
  options: MigrationOptions,
): Promise<void> {
  const { changed, left, own } = await copy(place, pepr, (sides) => mergeProgress(sides, schedules), options);
  for (const name of changed) options.onChange(`copy the progress of the schedule ${place.capability}/${name}`);
  for (const name of left)
    options.onLeft(`Pepr's record of the schedule ${place.capability}/${name} has no time of a last run`);
  for (const { name, completions } of schedules) {
    if (completions === undefined || pepr.data.has(name) || own.has(name)) continue;
    options.notice(
      `Pepr has no record of the schedule ${place.capability}/${name}, as when it has not begun or has had all its runs; ` +
        "it starts over, as it would at Pepr's next restart",
    );
  }
}

/** A second PratiqueStore notes what was copied, so that a later run can tell who has changed a key since. */
async function copy(
  place: Place,
  { uid, data: pepr }: Source,
  merge: (sides: Sides) => Merged,
  options: MigrationOptions,
): Promise<Merged & { changed: string[] }> {
  const notePlace = { ...place, purpose: `${place.purpose}-from-pepr` };
  const note = await read(notePlace, options);
  const isSameSource = note.metadata?.annotations?.[COPIED_FROM] === uid;
  const copied = isSameSource ? dataOf(note) : stillCopied(pepr, dataOf(note));
  const result = await retryingConflicts(async () => {
    const target = await read(place, options);
    const own = dataOf(target);
    const merged = merge({ pepr, own, copied });
    await write(target, merged.own, options);
    const changed = [...new Set([...own.keys(), ...merged.own.keys()])].filter(
      (key) => own.get(key) !== merged.own.get(key),
    );
    return { ...merged, changed };
  });
  const annotations = { ...note.metadata?.annotations, [COPIED_FROM]: uid };
  await write({ ...note, metadata: { ...note.metadata, annotations } }, result.copied, options);
  return result;
}

/** One that does not exist is given empty, with no `resourceVersion`. */
async function read(place: Place, { client, namespace }: MigrationOptions): Promise<StoreObject> {
  const metadata = { name: storeName(place), namespace };
  const stored =
    (await client.resourceOf(STORE_KIND)) && (await client.get<StoreObject>({ kind: STORE_KIND, ...metadata }));
  return (
    stored ?? { apiVersion: apiVersionOf(STORE_KIND), kind: STORE_KIND.kind, metadata, capability: place.capability }
  );
}

async function write(store: StoreObject, data: Data, { client, dryRun }: MigrationOptions): Promise<void> {
  const next = { ...store, data: Object.fromEntries(data) };
  if (jsonEqual(next.data, store.data ?? {})) return;
  if (!(await client.resourceOf(STORE_KIND))) {
    if (dryRun) return;
    await ensureDefinition(client, STORE_DEFINITION);
  }
  await (store.metadata?.resourceVersion ? client.update(next, { dryRun }) : client.create(next, { dryRun }));
}

function dataOf({ data = {} }: StoreObject): Data {
  return new Map(Object.entries(data));
}

function listOf(keys: string[]): string {
  const shown = keys.slice(0, 10).map((key) => JSON.stringify(key));
  return shown.join(", ") + (keys.length > shown.length ? ` and ${keys.length - shown.length} more` : "");
}
