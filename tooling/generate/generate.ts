import type { ControlPlane } from "../control-plane/index.js";
import { discoverResources } from "./discovery.js";
import { probeEncoding } from "./encoding-probe.js";
import { renderKindNames } from "./kind-names.js";
import { readApiModel } from "./openapi.js";
import { renderShapeTable } from "./shape-table.js";
import { nameTypes } from "./type-names.js";
import { renderTypes } from "./typescript-types.js";
import type { WebhookSpy } from "./webhook-spy.js";

export interface GeneratedFile {
  url: URL;
  text: string;
}

const file = (path: string, source: string): GeneratedFile => ({
  url: new URL(`../../packages/${path}.generated.ts`, import.meta.url),
  text: `// Written by \`npm run generate\` from kube-apiserver 1.34. Do not edit.\n${source}`,
});

/** What the generated files should hold, according to a server that has no CRDs. */
export async function generate(plane: ControlPlane, spy: WebhookSpy): Promise<GeneratedFile[]> {
  const resources = await discoverResources(plane);
  const model = await readApiModel(plane, resources);
  const names = nameTypes(model);
  const rows = resources.map((resource) => `  ${JSON.stringify(resource)},\n`);
  return [
    file(
      "core/src/built-in-resources",
      `import type { ApiResource } from "./cluster-view.js";

export const builtInResources: readonly ApiResource[] = [\n${rows.join("")}];\n`,
    ),
    file("core/src/built-in-kinds", renderTypes(model)),
    file("capability/src/kind-names", renderKindNames([...model.kinds.keys()].map((id) => names.get(id) ?? id))),
    file("schema/src/shapes/built-in", renderShapeTable(model, await probeEncoding(model, spy))),
  ];
}
