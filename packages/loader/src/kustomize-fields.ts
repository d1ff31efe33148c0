import {
  allContainersOf,
  builtInResources,
  cloneJson,
  isRecord,
  type JsonObject,
  kindOf,
  type KubeObject,
  listOf,
  podTemplateOf,
  recordOf,
  workloadOf,
} from "@pratique/core";

/** Manifests rely on these for what they leave out, such as a selector, so without them they would be denied wrongly. */
export const APPLIED_FIELDS = ["namespace", "commonLabels", "labels", "commonAnnotations", "images", "replicas"];

/** A copy of a kustomization's resource, with the `APPLIED_FIELDS` of that kustomization. */
export function withCommonFields<T extends KubeObject>(given: T, kustomization: JsonObject): T {
  if (!APPLIED_FIELDS.some((field) => field in kustomization)) return given;
  const object = cloneJson(given);
  const { namespace, commonLabels, labels, commonAnnotations, images, replicas } = kustomization;
  if (typeof namespace === "string" && namespace !== "") setNamespace(object, namespace);
  for (const entry of [...listOf(labels), { pairs: commonLabels, includeSelectors: true }])
    addLabels(object, recordOf(entry));
  for (const path of [[], ...templatePathsOf(object)])
    merge(object, [...path, "metadata", "annotations"], commonAnnotations);
  for (const image of listOf(images)) setImage(object, recordOf(image));
  for (const { name, count } of listOf(replicas).map(recordOf)) {
    const isScalable = /^(Deployment|ReplicaSet|ReplicationController|StatefulSet)$/.test(object.kind ?? "");
    if (isScalable && name === object.metadata?.name) merge(object, ["spec"], { replicas: count });
  }
  return object;
}

function setNamespace(object: KubeObject, namespace: string): void {
  const { group, kind } = kindOf(object);
  const known = builtInResources.find((one) => one.group === group && one.kind === kind);
  if (group === "" && kind === "Namespace") merge(object, ["metadata"], { name: namespace });
  else if (known?.namespaced !== false) merge(object, ["metadata"], { namespace });
  if (group !== "rbac.authorization.k8s.io") return;
  for (const subject of listOf(object.subjects)) {
    if (isRecord(subject) && subject.kind === "ServiceAccount") subject.namespace ??= namespace;
  }
}

function addLabels(object: KubeObject, { pairs, includeSelectors, includeTemplates }: Record<string, unknown>): void {
  const templates = includeSelectors || includeTemplates ? templatePathsOf(object) : [];
  for (const path of [[], ...templates]) merge(object, [...path, "metadata", "labels"], pairs);
  if (!includeSelectors) return;
  const { group, kind } = kindOf(object);
  if (group === "" && (kind === "Service" || kind === "ReplicationController"))
    merge(object, ["spec", "selector"], pairs);
  else if (group === "apps" && workloadOf({ group, kind })) merge(object, ["spec", "selector", "matchLabels"], pairs);
}

function templatePathsOf(object: KubeObject): (readonly string[])[] {
  const path = workloadOf(kindOf(object))?.templatePath ?? [];
  if (path[0] !== "spec") return [];
  return object.kind === "CronJob" ? [path.slice(0, 2), path] : [path];
}

function setImage(object: KubeObject, { name, newName, newTag, digest }: Record<string, unknown>): void {
  const spec = podTemplateOf(object)?.spec;
  const lists = [spec?.containers, spec?.initContainers, spec?.ephemeralContainers];
  if (!lists.every((list) => list === undefined || Array.isArray(list))) return;
  for (const container of allContainersOf(spec).filter(isRecord)) {
    const [, repository, version = ""] = /^([^@]*?)((?::[^:/@]+)?(?:@.+)?)$/.exec(String(container.image)) ?? [];
    if (repository !== name) continue;
    const wanted = (typeof newTag === "string" ? `:${newTag}` : "") + (typeof digest === "string" ? `@${digest}` : "");
    container.image = `${typeof newName === "string" ? newName : (repository ?? "")}${wanted || version}`;
  }
}

/** What is there and is no map is left for validation to report. */
function merge(object: object, path: readonly string[], fields: unknown): void {
  if (!isRecord(fields) || Object.keys(fields).length === 0) return;
  let parent = object as Record<string, unknown>;
  for (const [i, key] of path.entries()) {
    const child = parent[key] ?? {};
    if (!isRecord(child)) return;
    parent = parent[key] = i === path.length - 1 ? { ...child, ...fields } : child;
  }
}
