import { randomBytes } from "node:crypto";
import { bundleTemplateOf } from "./chart-bundles.js";
import { controllersDeploymentOf } from "./controllers.js";
import { finalizerTemplateOf } from "./finalizer-roles.js";
import { customResourceDefinitionsOf, networkPolicyOf, policyNamespacesOf, serverObjectsOf } from "./manifests.js";
import { type InstallModel, type Slots, valuesOf } from "./model.js";

export type ToYaml = (...documents: unknown[]) => string;

/** Takes the chart's root and an object that `lookup` gave, and prints nothing unless Helm made it for this release. */
const DEFINITIONS = `{{- define "pratique.inRelease" }}
{{- $release := (first .).Release }}
{{- $annotations := dig "metadata" "annotations" dict (last .) }}
{{- if eq (get $annotations "meta.helm.sh/release-name") $release.Name }}
{{- if eq (get $annotations "meta.helm.sh/release-namespace") $release.Namespace }}true{{ end }}
{{- end }}
{{- end }}

{{- /* Without a cluster, as in "helm template", lookup finds nothing. */}}
{{- define "pratique.seesCluster" }}
{{- if lookup "v1" "Namespace" "" "kube-system" }}true{{ end }}
{{- end }}
`;

/** With `controllers`, no Pod would answer the webhooks. */
const REQUIRE_ROLE = `{{- if not (has (.Values.role | default "all") (list "all" "admission")) }}
{{- fail "role must be all, or admission to run the controllers in a Deployment of their own" }}
{{- end }}
`;

/** The text of each of the chart's files, by its path in the chart. */
export function chartFiles(model: InstallModel, toYaml: ToYaml, version: string): Record<string, string> {
  // Random, so that no text of the user's can pass for a slot.
  const mark = `slot${randomBytes(8).toString("hex")}`;
  const slots: Slots = {
    namespace: `${mark}-namespace-`,
    value: (name) => `${mark}-value-${name}`,
    text: (name) => `${mark}-text-${name}`,
    items: (name) => [`${mark}-items-${name}`],
  };
  const template: ToYaml = (...documents) =>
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
  const controllers = template(controllersDeploymentOf(model, slots));
  const definitions = customResourceDefinitionsOf(model).map((definition) =>
    unlessAnothers(definition.metadata?.name ?? "", template(definition)),
  );
  return {
    "Chart.yaml": toYaml({ apiVersion: "v2", name: model.id, description, version, kubeVersion: ">=1.28.0-0" }),
    "values.yaml": toYaml(valuesOf(model)),
    "templates/_definitions.tpl": DEFINITIONS,
    "templates/NOTES.txt": notesOf(model),
    "templates/crds.yaml": definitions.join(""),
    "templates/pratique.yaml":
      policyNamespacesOf(model).map(requireNamespace).join("") + template(...serverObjectsOf(model, slots)),
    "templates/controllers.yaml": `${REQUIRE_ROLE}{{- if eq (toString .Values.role) "admission" }}\n${controllers}{{- end }}\n`,
    "templates/bundles.yaml": bundleTemplateOf(model),
    "templates/finalizer-roles.yaml": finalizerTemplateOf(model),
    "templates/network-policy.yaml": `{{- if .Values.allowFrom }}\n${networkPolicy}{{- end }}\n`,
  };
}

/** Helm refuses to install over an object that it did not make. The server keeps such a CRD up to date. */
function unlessAnothers(name: string, definition: string): string {
  return `{{- $found := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" ${JSON.stringify(name)} }}
{{- if or (not $found) (include "pratique.inRelease" (list $ $found)) }}
---
${definition}{{- end }}
`;
}

/** Fails before Helm has changed anything, where the Role's creation would fail half way. */
function requireNamespace(name: string): string {
  const [quoted, message] = [name, `a policy needs rights in the namespace ${name}; create it first`].map((text) =>
    JSON.stringify(text),
  );
  return `{{- if and (include "pratique.seesCluster" $) (ne $.Release.Namespace ${quoted}) }}
{{- if not (lookup "v1" "Namespace" "" ${quoted}) }}{{ fail ${message} }}{{ end }}
{{- end }}
`;
}

function notesOf({ id }: InstallModel): string {
  return `To remove Pratique, run both of these. Helm alone cannot take its finalizers off your objects.

  pratique uninstall --id ${id} --namespace {{ .Release.Namespace }} --kubeconfig FILE
  helm uninstall {{ .Release.Name }} --namespace {{ .Release.Namespace }}
`;
}
