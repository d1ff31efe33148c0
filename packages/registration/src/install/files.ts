import { randomBytes } from "node:crypto";
import { customResourceDefinitionsOf, networkPolicyOf, ownNamespaceOf, serverObjectsOf } from "./manifests.js";
import { type InstallModel, type Slots, valuesOf } from "./model.js";

type ToYaml = (...documents: unknown[]) => string;

/** The text of each file, by its path: plain manifests under `manifests/`, and a Helm chart under `chart/`. */
export async function installFiles(model: InstallModel, version: string): Promise<Record<string, string>> {
  // Loaded here, since a running server has no use for it.
  const { stringify } = await import("yaml");
  // Kubernetes reads YAML 1.1, in which `on` and `n` are booleans.
  const options = { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false } as const;
  const toYaml: ToYaml = (...documents) => documents.map((document) => stringify(document, options)).join("---\n");
  return { ...plainFiles(model, toYaml), ...chartFiles(model, toYaml, version) };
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
  return {
    "manifests/1-namespace.yaml": toYaml(ownNamespaceOf(model)),
    "manifests/2-crds.yaml": toYaml(...customResourceDefinitionsOf(model)),
    "manifests/3-pratique.yaml": toYaml(...serverObjectsOf(model, slots), ...networkPolicies),
  };
}

function chartFiles(model: InstallModel, toYaml: ToYaml, version: string): Record<string, string> {
  // Random, so that no text of the user's can pass for a slot.
  const mark = `slot${randomBytes(8).toString("hex")}`;
  const slots: Slots = {
    namespace: `${mark}-namespace-`,
    value: (name) => `${mark}-value-${name}`,
    text: (name) => `${mark}-text-${name}`,
    items: (name) => [`${mark}-items-${name}`],
  };
  const template = (...documents: unknown[]): string =>
    toYaml(...documents)
      .replace(/\{(?=\{)/g, '{{ "{" }}')
      .replace(
        new RegExp(`( *)- ${mark}-items-(\\w+)`, "g"),
        "$1{{- range .Values.$2 }}\n$1- {{ toJson . }}\n$1{{- end }}",
      )
      .replace(new RegExp(`${mark}-value-(\\w+)`, "g"), "{{ toJson .Values.$1 }}")
      .replace(new RegExp(`${mark}-text-(\\w+)`, "g"), '{{ .Values.$1 | join "," | toJson }}')
      .replaceAll(slots.namespace, "{{ toJson .Release.Namespace }}");
  const description = "Pratique, a Kubernetes admission webhook, with its policies";
  const networkPolicy = template(networkPolicyOf(model, slots));
  return {
    "chart/Chart.yaml": toYaml({ apiVersion: "v2", name: model.id, description, version, kubeVersion: ">=1.28.0-0" }),
    "chart/values.yaml": toYaml(valuesOf(model)),
    "chart/templates/crds.yaml": template(...customResourceDefinitionsOf(model)),
    "chart/templates/pratique.yaml": template(...serverObjectsOf(model, slots)),
    "chart/templates/network-policy.yaml": `{{- if .Values.allowFrom }}\n${networkPolicy}{{- end }}\n`,
  };
}
