import { FieldError, type GroupVersionKind, isRecord, type KubeObject, workloadOf } from "@pratique/core";

/** Text, a list of one type, or an object with some of its fields. Any field may be absent or null. */
type FieldTypes = "text" | [FieldTypes] | { [field: string]: FieldTypes };

const CONTAINERS: FieldTypes = [{ image: "text", imagePullPolicy: "text", resources: { requests: {}, limits: {} } }];
const TERM = { namespaces: ["text"] } satisfies FieldTypes;
const TERMS: FieldTypes = {
  requiredDuringSchedulingIgnoredDuringExecution: [TERM],
  preferredDuringSchedulingIgnoredDuringExecution: [{ podAffinityTerm: TERM }],
};

const POD: FieldTypes = {
  metadata: { labels: {}, annotations: {} },
  spec: {
    containers: CONTAINERS,
    initContainers: CONTAINERS,
    ephemeralContainers: CONTAINERS,
    resources: { requests: {}, limits: {} },
    schedulerName: "text",
    volumes: [{ image: { reference: "text", pullPolicy: "text" } }],
    affinity: { podAffinity: TERMS, podAntiAffinity: TERMS },
  },
  status: { qosClass: "text" },
};

const SERVICE: FieldTypes = {
  spec: {
    type: "text",
    externalName: "text",
    externalIPs: ["text"],
    loadBalancerIP: "text",
    loadBalancerSourceRanges: ["text"],
    ports: [{}],
  },
};

const INGRESS: FieldTypes = {
  spec: { ingressClassName: "text", rules: [{ host: "text", http: { paths: [{ path: "text" }] } }] },
};

/**
 * Throws a `FieldError` if a part that the rules walk is of the wrong type. The API server sends no such object, but a
 * review can be written by hand, and an earlier mutator can make one.
 */
export function checkFieldTypes(object: KubeObject | null | undefined, kind: GroupVersionKind): void {
  const types = fieldTypesOf(kind);
  const fault = types && object && faultIn(object, types);
  if (fault) throw new FieldError(fault.path.slice(1), `must be ${fault.wanted}`);
}

function fieldTypesOf(kind: GroupVersionKind): FieldTypes | undefined {
  if (kind.kind === "Service" && kind.group === "") return SERVICE;
  if (kind.kind === "Ingress" && kind.group === "networking.k8s.io") return INGRESS;
  return workloadOf(kind)?.templatePath.reduceRight<FieldTypes>((inner, field) => ({ [field]: inner }), POD);
}

function faultIn(value: unknown, types: FieldTypes): { path: string; wanted: string } | undefined {
  if (types === "text") return typeof value === "string" ? undefined : { path: "", wanted: "a string" };
  if (Array.isArray(types)) {
    if (!Array.isArray(value)) return { path: "", wanted: "a list" };
    for (let i = 0; i < value.length; i++) {
      const fault = faultIn(value[i], types[0]);
      if (fault) return { ...fault, path: `[${i}]${fault.path}` };
    }
    return undefined;
  }
  if (!isRecord(value)) return { path: "", wanted: "an object" };
  for (const field in types) {
    const child = value[field];
    const fault = child != null && faultIn(child, types[field] as FieldTypes);
    if (fault) return { ...fault, path: `.${field}${fault.path}` };
  }
  return undefined;
}
