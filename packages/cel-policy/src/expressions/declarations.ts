import { BOOL, DYN, INT, listOf, mapOf, objectType, STRING, TIMESTAMP, type Type } from "@pratique/cel";

const strings = (...names: string[]): Record<string, Type> => Object.fromEntries(names.map((name) => [name, STRING]));

const KIND = objectType("kubernetes.GroupVersionKind", strings("group", "version", "kind"));
const RESOURCE = objectType("kubernetes.GroupVersionResource", strings("group", "version", "resource"));

const REQUEST = objectType("kubernetes.AdmissionRequest", {
  ...strings("name", "namespace", "operation", "subResource", "requestSubResource"),
  kind: KIND,
  requestKind: KIND,
  resource: RESOURCE,
  requestResource: RESOURCE,
  userInfo: objectType("kubernetes.UserInfo", {
    ...strings("username", "uid"),
    groups: listOf(STRING),
    extra: mapOf(STRING, listOf(STRING)),
  }),
  dryRun: BOOL,
  options: DYN,
});

const NAMESPACE_CONDITION = objectType("kubernetes.NamespaceCondition", {
  ...strings("type", "status", "reason", "message"),
  lastTransitionTime: TIMESTAMP,
});

const NAMESPACE = objectType("kubernetes.Namespace", {
  metadata: objectType("kubernetes.NamespaceMetadata", {
    // The API server does declare `UID` in capitals, so that neither spelling can be read.
    ...strings("name", "generateName", "namespace", "UID", "resourceVersion"),
    labels: mapOf(STRING, STRING),
    annotations: mapOf(STRING, STRING),
    finalizers: listOf(STRING),
    generation: INT,
    creationTimestamp: TIMESTAMP,
    deletionTimestamp: TIMESTAMP,
    deletionGracePeriodSeconds: INT,
  }),
  spec: objectType("kubernetes.NamespaceSpec", { finalizers: listOf(STRING) }),
  status: objectType("kubernetes.NamespaceStatus", { phase: STRING, conditions: listOf(NAMESPACE_CONDITION) }),
});

/** What every expression of a policy can read. */
export const ADMISSION_VARIABLES = { object: DYN, oldObject: DYN, request: REQUEST, namespaceObject: NAMESPACE };

export const VARIABLES_TYPE_NAME = "kubernetes.variables";
