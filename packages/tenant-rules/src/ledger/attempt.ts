import { randomUUID } from "node:crypto";
import type { AdmissionRequest, KubeObject } from "@pratique/core";

/** A write that was admitted, and may or may not be stored. */
export interface Attempt {
  ticket: string;
  uid: string;
  /** For an update, the version that it replaces. */
  base?: string;
  /** By when all its validating webhooks have answered, if that is known. */
  holdMs?: number;
  /** A digest of the other webhooks that `holdMs` was worked out from. */
  webhooks?: string;
}

/** What has attempts under way. */
export interface Claim {
  namespace: string;
  name: string;
  attempts: Attempt[];
}

export interface ObjectClaim extends Claim {
  /** Such as `pods` or `deployments.apps`. */
  resource: string;
}

/** Bounds a ledger's size. */
export const MAX_OPEN_ATTEMPTS = 1024;

/** Starts the name of a claim that stands for many objects. */
export const MERGED_PREFIX = "~";

export function attemptOf({ object, oldObject }: AdmissionRequest): Attempt {
  const base = oldObject?.metadata?.resourceVersion;
  return { ticket: randomUUID(), uid: object?.metadata?.uid ?? "", ...(base !== undefined && { base }) };
}

/** Whether an object shows that the attempt has been stored, or never can be. */
export function isDecidedBy(object: KubeObject | undefined, { uid, base }: Attempt): boolean {
  return object?.metadata?.uid === uid && (base === undefined || isLater(object.metadata.resourceVersion, base));
}

/** The API server's versions of one resource are numbers that only grow. Any other is later than none. */
export function isLater(version = "", than = ""): boolean {
  return /^\d+$/.test(version) && /^\d+$/.test(than) && BigInt(version) > BigInt(than);
}

export function openAttemptsIn(claims: readonly Claim[]): number {
  return claims.reduce((count, { attempts }) => count + attempts.length, 0);
}
