import type { Host } from "@pratique/core";

/** What a policy file can import with nothing installed beside it. */
export async function provideAuthoringModules(host: Host): Promise<Record<string, unknown>> {
  const capability = await import("@pratique/capability");
  capability.attachHost(host);
  const pepr = await import("./pepr.js");
  return {
    pratique: await import("./index.js"),
    "pratique/pepr": pepr,
    pepr,
    "@pratique/capability": capability,
    "@pratique/core": await import("@pratique/core"),
  };
}
