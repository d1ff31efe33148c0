import type { Host } from "@pratique/core";
import { PolicyWatch } from "@pratique/loader";
import type { PolicyOptions } from "@pratique/offline";

export interface PolicySourceOptions extends PolicyOptions {
  /** What `pratique build` made. It is run only if it has this hash. */
  bundle?: { file: string; hash: string };
  /** How long changed policy files must stay as they are before they are loaded. By default 5. */
  reloadDelaySeconds?: number;
}

/** A server's first set of policies, and the later ones as their files change. */
export interface PolicySource<T> {
  first: T;
  follow(use: (next: T) => Promise<void>, signal: AbortSignal): Promise<void>;
}

export async function openPolicySource<T>(
  { policies, reloadDelaySeconds }: PolicySourceOptions,
  host: Host,
  load: (onImport: (file: string) => void) => Promise<T>,
): Promise<PolicySource<T>> {
  const watch = new PolicyWatch(policies, load);
  const following = { ...host, delayMs: reloadDelaySeconds === undefined ? undefined : reloadDelaySeconds * 1000 };
  return { first: await watch.load(following), follow: (use, signal) => watch.follow(use, { ...following, signal }) };
}
