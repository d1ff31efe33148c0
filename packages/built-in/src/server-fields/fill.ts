import {
  type AdmissionRequest,
  type GroupVersionKind,
  jsonEqual,
  type k8s,
  kindKey,
  type KubeObject,
  type ObjectMeta,
  qosClassOf,
  qualifiedResource,
  recordOf,
} from "@pratique/core";
import { applyDefaults, builtInShape } from "@pratique/schema/fields";
import { withGeneratedSelector } from "./job.js";
import { withLabelKeysSelected } from "./pod.js";
import type { ServiceRanges } from "./service-ranges.js";
import { withAllocations } from "./service.js";

/** Fixed, so that each run gives the same result. A new object is later than any date in a policy, and a stored one earlier. */
export const CREATED = { new: "2100-01-01T00:00:00Z", stored: "2000-01-01T00:00:00Z" };

/** The built-in kinds whose `generation` counts their changes. Every custom kind's does. */
const COUNTS_GENERATIONS = new Set(
  `Pod PodTemplate ReplicationController Deployment ReplicaSet DaemonSet StatefulSet Job CronJob Ingress IngressClass
  NetworkPolicy EndpointSlice PodDisruptionBudget PriorityClass CustomResourceDefinition FlowSchema
  PriorityLevelConfiguration MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy
  ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding`.split(/\s+/),
);

const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

/** Fills in what the API server sets between mutation and validation. */
export class ServerFields {
  readonly #firstStatus = new Map<string, unknown>();
  #uids = 0;

  constructor(private readonly services: ServiceRanges) {}

  /** The request's object stays as it is. */
  fill(request: AdmissionRequest): KubeObject {
    const { kind, object: given } = request;
    const old = request.oldObject ?? undefined;
    const metadata = old ? keptMetadata(given?.metadata, old) : this.#newMetadata(given?.metadata);
    let object: KubeObject = { ...given, metadata };
    const isBuiltIn = builtInShape(kind) !== undefined;
    // A kubelet registers its Node with a status.
    if (isBuiltIn && "status" in object && (old || kind.kind !== "Node")) {
      object.status = old?.status ?? this.#firstStatusOf(kind, object);
    }

    switch (qualifiedResource(request.resource)) {
      case "pods":
        if (old) break;
        object = withLabelKeysSelected(object);
        object.status = { phase: "Pending", qosClass: qosClassOf(object) };
        break;
      case "namespaces":
        object.spec = old?.spec ?? withOwnFinalizer(object);
        break;
      case "services": {
        const allocator = this.services.allocatorFor(object);
        object.spec = withAllocations(recordOf(object.spec), old && recordOf(old.spec), allocator);
        break;
      }
      case "jobs.batch":
        if (!old) object = withGeneratedSelector(object);
        break;
      case "daemonsets.apps":
        metadata.annotations = { ...metadata.annotations, [TEMPLATE_GENERATION]: templateGenerationOf(object, old) };
        break;
    }
    if (object.metadata && (!isBuiltIn || COUNTS_GENERATIONS.has(kind.kind))) {
      object.metadata.generation = generationOf(object, old, kind);
    }
    return object;
  }

  #newMetadata(given: ObjectMeta = {}): ObjectMeta {
    const uid = `00000000-0000-4000-a000-${String(++this.#uids).padStart(12, "0")}`;
    // Not a spread: V8 is slow to add keys to what a spread made.
    const metadata: ObjectMeta = Object.assign({}, given, { uid, creationTimestamp: CREATED.new });
    if (metadata.deletionTimestamp) delete metadata.deletionTimestamp;
    return metadata;
  }

  #firstStatusOf(kind: GroupVersionKind, { apiVersion }: KubeObject): unknown {
    const key = kindKey(kind);
    if (!this.#firstStatus.has(key)) this.#firstStatus.set(key, applyDefaults({ apiVersion, kind: kind.kind }).status);
    return this.#firstStatus.get(key) ?? {};
  }
}

function keptMetadata(metadata: ObjectMeta = {}, { metadata: old = {} }: KubeObject): ObjectMeta {
  const { uid, creationTimestamp, deletionTimestamp, resourceVersion = "1" } = old;
  return {
    ...(uid && { uid }),
    resourceVersion,
    ...metadata,
    ...(creationTimestamp && { creationTimestamp }),
    ...(deletionTimestamp && { deletionTimestamp }),
  };
}

function withOwnFinalizer({ spec }: k8s.Namespace): k8s.NamespaceSpec {
  return { finalizers: [...new Set([...(spec?.finalizers ?? []), "kubernetes"])] };
}

function generationOf(object: KubeObject, old: KubeObject | undefined, kind: GroupVersionKind): number {
  if (!old) return 1;
  // A Deployment's annotations are copied to its ReplicaSets, so they count too.
  const withAnnotations = kind.kind === "Deployment" && kind.group === "apps";
  const contentOf = ({ metadata, status, ...content }: KubeObject): unknown => [
    content,
    (withAnnotations && metadata?.annotations) ?? false,
  ];
  return (old.metadata?.generation ?? 1) + (jsonEqual(contentOf(object), contentOf(old)) ? 0 : 1);
}

function templateGenerationOf(object: k8s.DaemonSet, old: k8s.DaemonSet | undefined): string {
  const stated = Math.max(1, Number((old ?? object).metadata?.annotations?.[TEMPLATE_GENERATION]) || 1);
  return String(old && !jsonEqual(object.spec?.template, old.spec?.template) ? stated + 1 : stated);
}
