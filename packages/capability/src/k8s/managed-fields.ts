import { getOwn, jsonEqual } from "@pratique/core";

/** A set of fields in the format `FieldsV1`. `{}` is a field itself; `"."` says so of one that has children too. */
export interface FieldSet {
  [element: string]: FieldSet;
}

export interface ManagedFieldsEntry {
  manager?: string;
  operation?: string;
  apiVersion?: string;
  subresource?: string;
  fieldsV1?: FieldSet;
}

export interface Takeover {
  from: readonly string[];
  to: string;
  /** The managers that `to` takes all fields from, and not only those that it applies. */
  inheritsFrom?: readonly string[];
  isSecret?: boolean;
}

/** The `managedFields` once `to` no longer shares a field with those it takes over from. Undefined if nothing changes. */
export function handedOver(
  entries: readonly ManagedFieldsEntry[],
  { from, to, inheritsFrom = [], isSecret = false }: Takeover,
): ManagedFieldsEntry[] | undefined {
  const isApplyOf = (
    managers: readonly string[],
    { manager = "", operation, subresource }: ManagedFieldsEntry,
  ): boolean => operation === "Apply" && !subresource && managers.includes(manager);
  const own = entries.find((entry) => isApplyOf([to], entry));
  if (!own?.fieldsV1 || !entries.some((entry) => isApplyOf(from, entry))) return undefined;

  const applied = own.fieldsV1;
  const heir = { ...own, fieldsV1: applied };
  const result = entries.flatMap((entry) => {
    if (entry === own) return heir;
    if (!entry.fieldsV1 || !isApplyOf(from, entry)) return entry;
    // A field's path holds only in the version that it was recorded in.
    if (isApplyOf(inheritsFrom, entry) && entry.apiVersion === own.apiVersion) {
      heir.fieldsV1 = union(heir.fieldsV1, asStored(entry.fieldsV1, isSecret));
      return [];
    }
    const fieldsV1 = difference(entry.fieldsV1, applied);
    return fieldsV1 ? { ...entry, fieldsV1 } : [];
  });
  return jsonEqual(result, entries) ? undefined : result;
}

/** A Secret's `stringData` is recorded under that name and stored as `data`, so leaving a key out would remove nothing. */
function asStored(fields: FieldSet, isSecret: boolean): FieldSet {
  const text = isSecret ? fields["f:stringData"] : undefined;
  return text ? { ...fields, "f:data": { ...text, ...fields["f:data"] } } : fields;
}

function union(left: FieldSet, right: FieldSet): FieldSet {
  const all = spelledOut(left);
  for (const [element, theirs] of Object.entries(spelledOut(right))) {
    const ours = getOwn(all, element);
    all[element] = ours && element !== "." ? union(ours, theirs) : theirs;
  }
  return Object.keys(all).every((element) => element === ".") ? {} : all;
}

/** Undefined if nothing is left. A list's item that keeps a field keeps its keys, or it would be pruned as a whole. */
function difference(left: FieldSet, right: FieldSet, element = ""): FieldSet | undefined {
  const keys = element.startsWith("k:") ? Object.keys(JSON.parse(element.slice(2)) as object) : [];
  const identifying = new Set([".", ...keys.map((key) => `f:${key}`)]);
  const rest: FieldSet = {};
  for (const [child, ours] of Object.entries(left)) {
    const theirs = identifying.has(child) ? undefined : getOwn(right, child);
    const kept = theirs ? difference(ours, theirs, child) : ours;
    if (kept) rest[child] = kept;
  }
  return Object.keys(rest).every((child) => identifying.has(child)) ? undefined : rest;
}

function spelledOut(set: FieldSet): FieldSet {
  return Object.keys(set).length === 0 ? { ".": {} } : { ...set };
}
