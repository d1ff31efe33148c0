import type { KubeObject } from "./objects.js";

/** A write that a plugin's controller would make once a request has been admitted. */
export type Effect = { policy: string; id: string } & (
  | { action: "generate" | "delete"; object: KubeObject }
  | { action: "mutate"; object: KubeObject; before: KubeObject }
  | { action: "error"; message: string }
);
