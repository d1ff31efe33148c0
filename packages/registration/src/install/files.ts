import { SHARED_DEFINITION } from "@pratique/watch-queue";
import { chartFiles, type ToYaml } from "./chart.js";
import { controllersDeploymentOf } from "./controllers.js";
import { finalizerRolesOf } from "./finalizer-roles.js";
import { customResourceDefinitionsOf, namespacesOf, networkPolicyOf, serverObjectsOf } from "./manifests.js";
import { type InstallModel, type Slots, valuesOf } from "./model.js";

/** The text of each file, by its path: plain manifests under `manifests/`, and a Helm chart under `chart/`. */
export async function installFiles(model: InstallModel, version: string): Promise<Record<string, string>> {
  // Loaded here, since a running server has no use for it.
  const { dump } = await import("js-yaml");
  const options = { lineWidth: -1, noRefs: true, skipInvalid: true, quoteStyle: "double" } as const;
  const toYaml: ToYaml = (...documents) => documents.map((document) => dump(document, options)).join("---\n");
  const chart = Object.entries(chartFiles(model, toYaml, version)).map(
    ([path, text]) => [`chart/${path}`, text] as const,
  );
  return { ...plainFiles(model, toYaml), ...Object.fromEntries(chart) };
}

function plainFiles(model: InstallModel, toYaml: ToYaml): Record<string, string> {
  const values = valuesOf(model);
  const slots: Slots = {
    namespace: model.namespace,
    value: (name) => values[name],
    text: (name) => String(values[name]),
    items: (name) => values[name],
  };
  const networkPolicies = values.allowFrom.length > 0 ? [networkPolicyOf(model, slots)] : [];
  // kubectl cannot leave alone one that another tool has installed, so the server installs those that are missing.
  const definitions = customResourceDefinitionsOf(model).filter(
    ({ metadata }) => !metadata?.annotations?.[SHARED_DEFINITION],
  );
  return {
    "manifests/1-namespace.yaml": toYaml(...namespacesOf(model)),
    "manifests/2-crds.yaml": toYaml(...definitions),
    "manifests/3-pratique.yaml": toYaml(
      ...finalizerRolesOf(model),
      ...serverObjectsOf(model, slots),
      ...(values.role === "admission" ? [controllersDeploymentOf(model, slots)] : []),
      ...networkPolicies,
    ),
  };
}
