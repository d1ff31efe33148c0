import type { Host } from "@pratique/core";

/** What a policy file can import with nothing installed beside it. It is loaded only if there is such a file. */
export async function provideAuthoringModules(host: Host): Promise<Record<string, unknown>> {
  return (await import("@pratique/pepr/loading")).authoringModules(host);
}
