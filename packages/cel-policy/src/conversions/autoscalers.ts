import { DYN, ErrorValue, LazyObject, mapOf, type ValueOrError, STRING } from "@pratique/cel";
import type { KubeObject, ObjectMeta } from "@pratique/core";

interface Metric {
  type?: string;
  resource?: { name?: string; target?: { averageUtilization?: number } };
}

/** The fields of either version. */
interface Autoscaler extends KubeObject {
  spec?: { metrics?: Metric[]; behavior?: unknown; targetCPUUtilizationPercentage?: number };
  status?: { currentMetrics?: unknown[] | null; conditions?: unknown[]; currentReplicas?: number };
}

/** In v1, what only v2 has fields for is kept in annotations under this prefix. */
const CARRIED = "autoscaling.alpha.kubernetes.io/";
const DEFAULT_CPU_PERCENTAGE = 80;

/** A HorizontalPodAutoscaler in another version. Whatever would pass through those annotations is `unknown`. */
export function convertAutoscaler(object: Autoscaler, apiVersion: string, unknown: ErrorValue): ValueOrError {
  const parts = apiVersion === "autoscaling/v1" ? toV1(object, unknown) : toV2(object, unknown);
  return partlyKnown({ apiVersion, kind: object.kind, ...parts });
}

function toV1({ metadata, spec = {}, status = {} }: Autoscaler, unknown: ErrorValue): Record<string, unknown> {
  const { metrics = [], behavior, ...sharedSpec } = spec;
  const { currentMetrics, conditions, ...sharedStatus } = status;
  const targets = metrics.flatMap(({ type, resource }) =>
    type === "Resource" && resource?.name === "cpu" ? (resource.target?.averageUtilization ?? []) : [],
  );
  const carries = targets.length < metrics.length || behavior || currentMetrics?.length || conditions?.length;
  return {
    metadata: carries ? partlyKnown({ ...metadata, annotations: unknown }) : metadata,
    spec: partlyKnown({ ...sharedSpec, targetCPUUtilizationPercentage: targets[0] }),
    status: currentMetrics?.length ? unknown : { currentReplicas: 0, ...sharedStatus },
  };
}

function toV2({ metadata, spec = {}, status = {} }: Autoscaler, unknown: ErrorValue): Record<string, unknown> {
  const carried = Object.keys(metadata?.annotations ?? {}).filter((key) => key.startsWith(CARRIED));
  const { targetCPUUtilizationPercentage: averageUtilization = DEFAULT_CPU_PERCENTAGE, ...sharedSpec } = spec;
  const cpu = { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization } } };
  const { currentReplicas, ...sharedStatus } = status;
  return {
    metadata: carried.length > 0 ? withoutAnnotations(metadata ?? {}, carried) : metadata,
    spec: partlyKnown({
      ...sharedSpec,
      metrics: carried.includes(`${CARRIED}metrics`) ? unknown : [cpu],
      behavior: carried.includes(`${CARRIED}behavior`) ? unknown : undefined,
    }),
    status:
      "currentCPUUtilizationPercentage" in status || carried.some((key) => /(conditions|current-metrics)$/.test(key))
        ? unknown
        : { ...sharedStatus, ...(currentReplicas && { currentReplicas }), currentMetrics: null },
  };
}

function withoutAnnotations({ annotations = {}, ...rest }: ObjectMeta, keys: string[]): ObjectMeta {
  const kept = Object.entries(annotations).filter(([key]) => !keys.includes(key));
  return kept.length > 0 ? { ...rest, annotations: Object.fromEntries(kept) } : rest;
}

/** A map of the fields that are defined, in which reading an error fails. */
function partlyKnown(fields: Record<string, unknown>): ValueOrError {
  const defined = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (!defined.some(([, value]) => value instanceof ErrorValue)) return Object.fromEntries(defined) as ValueOrError;
  const names = defined.map(([name]) => name);
  return new LazyObject(mapOf(STRING, DYN), names, (name) => fields[name] as ValueOrError);
}
