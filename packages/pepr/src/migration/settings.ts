import { isKubeError, type KubeClient } from "@pratique/core";

export interface MigrationOptions {
  client: KubeClient;
  /** Of the installation that takes over. */
  id: string;
  namespace: string;
  /** Every write is sent as a dry run. */
  dryRun?: boolean;
  /** Whose value a key gets if both have changed it. By default it is left, and reported. */
  keep?: "pepr" | "pratique";
  /** Hears of each thing that is moved, as in "copy 3 keys to the Store of shop". */
  onChange(message: string): void;
  /** Hears of each thing that stays with Pepr, and why. The migration is complete once a run has none. */
  onLeft(message: string): void;
  notice(message: string): void;
}

/** Pepr has no setting for it. */
export const PEPR_NAMESPACE = "pepr-system";

const MAX_ATTEMPTS = 5;

/** Runs a read and a guarded write again while others write in between. */
export async function retryingConflicts<T>(work: (attempt: number) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work(attempt);
    } catch (error) {
      if (!isKubeError(error, "Conflict", "AlreadyExists") || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
