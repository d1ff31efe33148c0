import { createRequire } from "node:module";
import type { Host } from "@pratique/core";
import type * as HttpStatusCodes from "http-status-codes";
import type * as Pepr from "./pepr.js";

/** What a policy file can import with nothing installed beside it. */
export async function provideAuthoringModules(host: Host): Promise<Record<string, unknown>> {
  const capability = await import("@pratique/capability");
  capability.attachHost(host);
  const { installationOf, ...ownNames } = await import("@pratique/pepr");
  // Only a module that imports Pepr pays for these libraries. It may use `require`, so they cannot be awaited.
  const load = createRequire(import.meta.url);
  const pepr = (): typeof Pepr => ({
    ...ownNames,
    R: load("ramda/dist/ramda") as typeof Pepr.R,
    fetchStatus: (load("http-status-codes") as typeof HttpStatusCodes).StatusCodes,
  });
  return {
    pratique: await import("./index.js"),
    get "pratique/pepr"() {
      return pepr();
    },
    get pepr() {
      return pepr();
    },
    "@pratique/capability": capability,
    "@pratique/core": await import("@pratique/core"),
  };
}
