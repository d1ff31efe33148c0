import { createHash } from "node:crypto";
import type { CapabilityIdentity } from "../current-capability.js";
import { sanitizeResourceName } from "../sdk.js";

/** What every capability wrote as, before each had a manager of its own. */
export const SHARED_MANAGER = "pratique";
/** For code that runs outside any capability, as a module's top level does. */
export const UNATTRIBUTED_MANAGER = "pratique-module";
/** What all of Pepr's modules apply as, and what `migrate pepr` renames that to. */
export const PEPR_MANAGER = "pepr";
export const MIGRATED_MANAGER = "pratique-pepr";

/** The API server takes up to 128 bytes of printable characters. */
const FIT = /^[ -~]{1,128}$/;

export function fieldManagerOf(capability: CapabilityIdentity | undefined, installation: string): string {
  if (!capability) return UNATTRIBUTED_MANAGER;
  const owner = capability.moduleId ?? installation;
  const name = owner === "pratique" ? capability.name : `${owner}/${capability.name}`;
  if (FIT.test(`pratique/${name}`)) return `pratique/${name}`;
  return `pratique/${sanitizeResourceName(name)}-${createHash("sha256").update(name).digest("hex").slice(0, 10)}`;
}
