import type { AdmissionRequest, Policy, PolicyResult } from "@pratique/core";

/** What an Engine made of a stored object, judged as if it were created now. */
export interface ScannedOutcome {
  request: AdmissionRequest;
  results?: readonly PolicyResult[];
  /** For a workload: the same, of the Pod that it would make. */
  pods?: ScannedOutcome;
  /** Where mutators would repair a new object: the same, of an update that leaves the stored one as it is. */
  update?: ScannedOutcome;
}

/** The policies of a set, by id. */
export type Policies = ReadonlyMap<string, Policy>;

export function allowsExceptions({ builtIn, allowsExceptions: allows }: Policy): boolean {
  return !builtIn && allows !== false;
}

export function denies({ findings }: PolicyResult): boolean {
  return findings.some(({ action }) => action === "deny");
}
