import type { Connection, Host } from "@pratique/core";
import { clearUpAfterDeleted } from "./deleted-policies.js";
import { deleteStaleChecks } from "./stale-checks.js";
import { keepStatuses } from "./status-controller.js";
import type { StoredPolicies } from "./stored-policies.js";
import { Supervisor } from "./supervisor.js";

/** The leader's work for the policies in the cluster. Resolves when the host's signal has aborted and all has stopped. */
export async function runControllers(stored: StoredPolicies, host: Host, connection: Connection): Promise<void> {
  const supervisor = new Supervisor(stored, host);
  await Promise.all([
    keepStatuses(stored, host, connection),
    clearUpAfterDeleted(stored, supervisor, host, connection),
    deleteStaleChecks(stored, host, connection),
  ]);
  await supervisor.ended();
}
