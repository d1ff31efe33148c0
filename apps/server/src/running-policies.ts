import type { Host, Plugin } from "@pratique/core";
import type { Bundle } from "@pratique/loader";
import type { AdmissionHandlerOptions } from "@pratique/webhook";
import type { PendingSet } from "@pratique/worker-pool";
import type { ServerOptions } from "./server.js";

/** A server's policies, wherever they run. */
export interface RunningPolicies {
  readonly admitter: AdmissionHandlerOptions["admitter"];
  readonly isReady: boolean;
  readonly plugins: readonly Plugin[];
  /** Reads the files as they are now. */
  read(onImport: (file: string) => void): Promise<PendingSet>;
  lead(term: AbortSignal): Promise<void>;
  stop(): Promise<void>;
}

export interface PolicySetting {
  options: ServerOptions;
  host: Host;
  bundle: Bundle | undefined;
  aroundLoad: (plugins: readonly Plugin[], load: () => Promise<void>) => Promise<void>;
}
