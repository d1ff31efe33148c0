import type { EngineOptions } from "@pratique/engine";
import { podDefaults } from "@pratique/offline";
import type { ServerOptions } from "./server.js";

/** What an Engine takes of a server's options. It is called in each thread that runs policies. */
export function engineOptionsOf({ statusAnnotations, workloads, register }: ServerOptions): Promise<EngineOptions> {
  return Promise.resolve({ statusAnnotations, workloads, podDefaults, hasWorkloadsWebhook: register !== undefined });
}
