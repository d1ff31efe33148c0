import { FieldError, type GroupVersionKind, isRecord, type KubeObject, workloadOf } from "@pratique/core";

/** Text, a list of one outline, or an object with some of its fields. Any field may be absent or null. */
type Outline = "text" | [Outline] | { [field: string]: Outline };

const CONTAINERS: Outline = [{ image: "text", imagePullPolicy: "text", resources: { requests: {}, limits: {} } }];
const TERM = { namespaces: ["text"] } satisfies Outline;
const TERMS: Outline = {
  requiredDuringSchedulingIgnoredDuringExecution: [TERM],
  preferredDuringSchedulingIgnoredDuringExecution: [{ podAffinityTerm: TERM }],
};

const POD: Outline = {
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

const SERVICE: Outline = {
  spec: {
    type: "text",
    externalName: "text",
    externalIPs: ["text"],
    loadBalancerIP: "text",
    loadBalancerSourceRanges: ["text"],
    ports: [{}],
  },
};

const INGRESS: Outline = {
  spec: { ingressClassName: "text", rules: [{ host: "text", http: { paths: [{ path: "text" }] } }] },
};

/**
 * Throws a `FieldError` if a part that the rules walk is of the wrong type. The API server sends no such object, but a
 * review can be written by hand, and an earlier mutator can make one.
 */
export function checkOutline(object: KubeObject | null | undefined, kind: GroupVersionKind): void {
  const outline = outlineOf(kind);
  const fault = outline && object && faultIn(object, outline);
  if (fault) throw new FieldError(fault.path.slice(1), `must be ${fault.wanted}`);
}

function outlineOf(kind: GroupVersionKind): Outline | undefined {
  if (kind.kind === "Service" && kind.group === "") return SERVICE;
  if (kind.kind === "Ingress" && kind.group === "networking.k8s.io") return INGRESS;
  return workloadOf(kind)?.templatePath.reduceRight<Outline>((inner, field) => ({ [field]: inner }), POD);
}

function faultIn(value: unknown, outline: Outline): { path: string; wanted: string } | undefined {
  if (outline === "text") return typeof value === "string" ? undefined : { path: "", wanted: "a string" };
  if (Array.isArray(outline)) {
    if (!Array.isArray(value)) return { path: "", wanted: "a list" };
    for (let i = 0; i < value.length; i++) {
      const fault = faultIn(value[i], outline[0]);
      if (fault) return { ...fault, path: `[${i}]${fault.path}` };
    }
    return undefined;
  }
  if (!isRecord(value)) return { path: "", wanted: "an object" };
  for (const field in outline) {
    const child = value[field];
    const fault = child != null && faultIn(child, outline[field] as Outline);
    if (fault) return { ...fault, path: `.${field}${fault.path}` };
  }
  return undefined;
}
