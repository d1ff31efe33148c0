import { apiVersionOf, InputError, type KubeObject } from "@pratique/core";
import { SHARED_DEFINITION } from "@pratique/watch-queue";
import { definitionsOf } from "../replica-status.js";
import { distinct } from "../distinct.js";
import { CLUSTER_ROLE_KIND, KEPT_BY_HELM, labelsOf, policyRoleOf, PRODUCT_LABELS } from "../installation.js";
import type { InstallModel, Slots } from "./model.js";
import { BUNDLE_FILE, bundleNameOf, podLabelsOf, portsOf, serverPodOf } from "./pod.js";
import { permissionsFor, resourcesKnownTo, ruleFor } from "./rbac.js";

const MAX_CONFIG_MAP_BYTES = 2 ** 20;

/** Only if it is ours. Applied to someone's, even a Namespace without labels removes those that kubectl applied. */
export function namespacesOf({ namespace: name, namespaceLabels, createNamespace }: InstallModel): KubeObject[] {
  const isKubernetes = name === "default" || name.startsWith("kube-");
  if (isKubernetes && createNamespace)
    throw new InputError(`the namespace ${name} is Kubernetes' own, so the manifests cannot create it`);
  // The id is no sign: an installation is often named after the team or the stage whose namespace it joins.
  const isNamedAfterUs = /^pratique(-|$)/.test(name);
  if (isKubernetes || !(isNamedAfterUs || createNamespace)) return [];
  const labels = { ...namespaceLabels, "pod-security.kubernetes.io/enforce": "restricted" };
  return [{ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } }];
}

/** They hold users' data and can be shared by installations, so Helm is told to leave them behind. */
export function customResourceDefinitionsOf({ needs }: InstallModel): KubeObject[] {
  const installed = definitionsOf(needs).filter(
    ({ metadata }) => metadata?.annotations?.[SHARED_DEFINITION] !== "server",
  );
  return installed.map(({ metadata, ...definition }) => ({
    apiVersion: definition.apiVersion,
    kind: definition.kind,
    metadata: {
      ...metadata,
      labels: { ...metadata?.labels, ...PRODUCT_LABELS },
      annotations: { ...metadata?.annotations, ...KEPT_BY_HELM },
    },
    ...definition,
  }));
}

/** The account, its rights, the policies and the server. The server makes its own Secret and webhook configurations. */
export function serverObjectsOf(model: InstallModel, slots: Slots): KubeObject[] {
  const { id, needs } = model;
  const { namespace } = slots;
  const clusterWide = { name: id, labels: labelsOf(id) };
  const metadata = { ...clusterWide, namespace };
  const matchLabels = podLabelsOf(id);
  const permissions = permissionsFor(id, needs);
  const role = (kind: string, meta: { name: string; namespace?: string }, rights: object): KubeObject[] => [
    { apiVersion: apiVersionOf(CLUSTER_ROLE_KIND), kind, metadata: meta, ...rights },
    {
      apiVersion: apiVersionOf(CLUSTER_ROLE_KIND),
      kind: `${kind}Binding`,
      metadata: meta,
      roleRef: { apiGroup: CLUSTER_ROLE_KIND.group, kind, name: meta.name },
      subjects: [{ kind: "ServiceAccount", name: id, namespace }],
    },
  ];
  const ports = portsOf(model).map((port) => ({ ...port, targetPort: port.name }));
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    ...role("ClusterRole", clusterWide, { rules: permissions.cluster }),
    ...role("Role", metadata, { rules: permissions.ownNamespace }),
    ...[...permissions.namespaces].flatMap(([name, rules]) =>
      role("Role", { ...clusterWide, name: policyRoleOf(id), namespace: name }, { rules }),
    ),
    ...(model.clusterPolicies
      ? role("ClusterRole", { ...clusterWide, name: `${id}.cluster-policies` }, aggregationOf(id))
      : []),
    ...viewRoleOf(model),
    ...bundleOf(model, metadata),
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: matchLabels, ports } },
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: {
        replicas: slots.value("replicas"),
        selector: { matchLabels },
        // An old Pod goes only once a new one has been ready for long enough to be an endpoint everywhere.
        minReadySeconds: 5,
        strategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
        template: serverPodOf(model, slots),
      },
    },
    {
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata,
      spec: { selector: { matchLabels }, maxUnavailable: 1, unhealthyPodEvictionPolicy: "AlwaysAllow" },
    },
  ];
}

/**
 * Policies from the cluster are not known at build time. They may read what `view` may, which leaves out Secrets, and do
 * what an administrator allows in a labelled ClusterRole, for this installation or, before a move, for Kyverno.
 */
function aggregationOf(id: string): object {
  const labels = [
    "rbac.authorization.k8s.io/aggregate-to-view",
    ...["admission", "background", "cleanup"].map((name) => `rbac.kyverno.io/aggregate-to-${name}-controller`),
  ];
  const selectors = [{ "pratique.dev/aggregate-to": id }, ...labels.map((label) => ({ [label]: "true" }))];
  return { aggregationRule: { clusterRoleSelectors: selectors.map((matchLabels) => ({ matchLabels })) } };
}

/** Kubernetes adds its rules to `view`, and so to `edit` and `admin`. */
function viewRoleOf({ id, needs }: InstallModel): KubeObject[] {
  const rules = needs
    .filter(({ viewable }) => viewable)
    .map((need) => ruleFor({ ...need, verbs: ["get", "list", "watch"] }, resourcesKnownTo(needs)));
  const labels = { ...labelsOf(id), "rbac.authorization.k8s.io/aggregate-to-view": "true" };
  const metadata = { name: `${id}.view`, labels };
  return rules.length > 0
    ? [{ apiVersion: apiVersionOf(CLUSTER_ROLE_KIND), kind: "ClusterRole", metadata, rules }]
    : [];
}

/** The namespaces in which the policies get rights. They must exist. */
export function policyNamespacesOf({ needs }: InstallModel): string[] {
  return distinct(needs.flatMap(({ namespaces = [], verbs }) => (verbs?.length ? namespaces : [])));
}

/** Only for a model whose `allowFrom` is not empty: a NetworkPolicy reads no peers as everyone. */
export function networkPolicyOf({ id }: InstallModel, slots: Slots): KubeObject {
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name: id, labels: labelsOf(id), namespace: slots.namespace },
    spec: {
      podSelector: { matchLabels: podLabelsOf(id) },
      policyTypes: ["Ingress"],
      ingress: [{ from: slots.value("allowFrom"), ports: [{ port: "webhook" }] }, { ports: [{ port: "metrics" }] }],
    },
  };
}

function bundleOf({ id, bundle }: InstallModel, metadata: object): KubeObject[] {
  if (!bundle) return [];
  if (bundle.bytes.length > MAX_CONFIG_MAP_BYTES) {
    const size = Math.ceil(bundle.bytes.length / 1024);
    throw new InputError(`the policies come to ${size} KiB compressed, and a ConfigMap holds 1024 KiB at most`);
  }
  return [
    {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { ...metadata, name: bundleNameOf(id, bundle.hash), annotations: KEPT_BY_HELM },
      immutable: true,
      binaryData: { [BUNDLE_FILE]: bundle.bytes.toString("base64") },
    },
  ];
}
