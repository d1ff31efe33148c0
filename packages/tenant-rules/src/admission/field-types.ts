import { FieldError, type GroupVersionKind, isRecord, type KubeObject } from "@pratique/core";

interface Fault {
  path: string;
  wanted: string;
}

/** Passes a value that is absent or null, but not such an item of a list. */
type Check = (value: unknown) => Fault | undefined;
type Fields = Record<string, unknown>;

const text: Check = (value) =>
  value == null || typeof value === "string" ? undefined : { path: "", wanted: "a string" };

const object =
  (inside?: (fields: Fields) => Fault | undefined): Check =>
  (value) =>
    isRecord(value) ? inside?.(value) : value == null ? undefined : { path: "", wanted: "an object" };

const list =
  (item: Check): Check =>
  (value) => {
    if (!Array.isArray(value)) return value == null ? undefined : { path: "", wanted: "a list" };
    for (let i = 0; i < value.length; i++) {
      const fault = item(value[i] ?? false);
      if (fault) return { ...fault, path: `[${i}]${fault.path}` };
    }
    return undefined;
  };

const at = (field: string, fault: Fault | undefined): Fault | undefined =>
  fault && { ...fault, path: `.${field}${fault.path}` };

/** For parts that few objects have. Those of every Pod are spelled out, since a field is read fastest by its name. */
const fields = (checks: Record<string, Check>): Check =>
  object((value) => {
    for (const field in checks) {
      const fault = at(field, checks[field]?.(value[field]));
      if (fault) return fault;
    }
    return undefined;
  });

const map = object();
const resources = object((one) => at("requests", map(one.requests)) ?? at("limits", map(one.limits)));
const containers = list(
  object(
    (one) =>
      at("image", text(one.image)) ??
      at("imagePullPolicy", text(one.imagePullPolicy)) ??
      at("resources", resources(one.resources)),
  ),
);
const imageVolume = fields({ reference: text, pullPolicy: text });
const volumes = list(object((one) => at("image", imageVolume(one.image))));
const term = fields({ namespaces: list(text) });
const terms = fields({
  requiredDuringSchedulingIgnoredDuringExecution: list(term),
  preferredDuringSchedulingIgnoredDuringExecution: list(fields({ podAffinityTerm: term })),
});
const affinity = fields({ podAffinity: terms, podAntiAffinity: terms });
const podSpec = object(
  (spec) =>
    at("containers", containers(spec.containers)) ??
    at("initContainers", containers(spec.initContainers)) ??
    at("ephemeralContainers", containers(spec.ephemeralContainers)) ??
    at("resources", resources(spec.resources)) ??
    at("schedulerName", text(spec.schedulerName)) ??
    at("volumes", volumes(spec.volumes)) ??
    at("affinity", affinity(spec.affinity)),
);
const metadata = object((one) => at("labels", map(one.labels)) ?? at("annotations", map(one.annotations)));
const status = object((one) => at("qosClass", text(one.qosClass)));
const POD = object(
  (pod) => at("metadata", metadata(pod.metadata)) ?? at("spec", podSpec(pod.spec)) ?? at("status", status(pod.status)),
);

const SERVICE = fields({
  spec: fields({
    type: text,
    externalName: text,
    externalIPs: list(text),
    loadBalancerIP: text,
    loadBalancerSourceRanges: list(text),
    ports: list(map),
  }),
});

const rule = fields({ host: text, http: fields({ paths: list(fields({ path: text })) }) });
const INGRESS = fields({ spec: fields({ ingressClassName: text, rules: list(rule) }) });

/**
 * Throws a `FieldError` if a part that the rules walk is of the wrong type. The API server sends no such object, but a
 * review can be written by hand, and an earlier mutator can make one.
 */
export function checkFieldTypes(given: KubeObject | null | undefined, kind: GroupVersionKind): void {
  const fault = checkFor(kind)?.(given);
  if (fault) throw new FieldError(fault.path.slice(1), `must be ${fault.wanted}`);
}

function checkFor({ group, kind }: GroupVersionKind): Check | undefined {
  if (group === "") return kind === "Pod" ? POD : kind === "Service" ? SERVICE : undefined;
  return kind === "Ingress" && group === "networking.k8s.io" ? INGRESS : undefined;
}
