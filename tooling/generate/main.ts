import { writeFileSync } from "node:fs";
import { ControlPlane, ensurePrograms } from "../control-plane/index.js";
import { discoverResources } from "./discovery.js";

ensurePrograms();
const plane = await ControlPlane.start();
try {
  const rows = (await discoverResources(plane)).map((resource) => `  ${JSON.stringify(resource)},\n`);
  writeFileSync(
    new URL("../../packages/core/src/built-in-resources.generated.ts", import.meta.url),
    `// Written by \`npm run generate\` from kube-apiserver 1.34. Do not edit.
import type { ApiResource } from "./cluster-view.js";

export const builtInResources: readonly ApiResource[] = [\n${rows.join("")}];\n`,
  );
} finally {
  await plane.stop();
}
