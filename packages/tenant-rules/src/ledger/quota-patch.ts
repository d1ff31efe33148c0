import { jsonEqual } from "@pratique/core";
import type { QuotaClaim, QuotaLedger } from "../schema/ledger.js";

const QUOTA = "/spec/quota";
/** The API server then stops tracking who wrote each field, which is much of what a write costs it. */
const NO_MANAGED_FIELDS = { op: "add", path: "/metadata/managedFields", value: [{}] };

/** It has no precondition. If another write comes first, the API server applies it again by itself. */
export function appendPatch(claims: readonly QuotaClaim[]): unknown[] {
  return [NO_MANAGED_FIELDS, ...claims.map((value) => ({ op: "add", path: `${QUOTA}/claims/-`, value }))];
}

/** It fails if the count, or a claim that it removes, has changed or moved. Claims that were appended since stay. */
export function editPatch(uid: string | undefined, before: QuotaLedger, after: QuotaLedger): unknown[] {
  const patch: unknown[] = [
    { op: "test", path: "/metadata/uid", value: uid },
    { op: "test", path: `${QUOTA}/used`, value: before.used },
  ];
  for (const field of Object.keys({ ...before, ...after }) as (keyof QuotaLedger)[]) {
    if (field === "claims" || jsonEqual(before[field], after[field])) continue;
    const [path, value] = [`${QUOTA}/${field}`, after[field]];
    patch.push(value === undefined ? { op: "remove", path } : { op: "add", path, value });
  }
  const added = new Map(after.claims.map((claim) => [JSON.stringify(claim), claim]));
  for (const [i, value] of [...before.claims.entries()].reverse()) {
    const path = `${QUOTA}/claims/${i}`;
    if (!added.delete(JSON.stringify(value))) patch.push({ op: "test", path, value }, { op: "remove", path });
  }
  return [...patch, ...appendPatch([...added.values()])];
}
