import {
  type AdmissionRequest,
  type Admitter,
  type Call,
  type ClusterView,
  Deadline,
  type Host,
  isAllowed,
  type KubeObject,
  type MaybePromise,
  parseJson,
  stringifyJson,
} from "@pratique/core";
import type { Mutation } from "@pratique/mutate";
import type { Outcome } from "../pipeline.js";
import { GENERATED_SUFFIX } from "./controller-pod.js";

/**
 * Reads what the API server's defaults and mutating admission plugins need for a Pod, and gives a function that applies
 * them to a copy. As in the API server, that is called again after a mutation.
 */
export type PodDefaults = (pod: KubeObject, cluster: ClusterView) => MaybePromise<(pod: KubeObject) => KubeObject>;

export interface CreatePodOptions extends Pick<Host, "cluster" | "clock"> {
  /** Without them, the Pod has only its template's defaults, and requests where it has limits. */
  podDefaults?: PodDefaults;
}

/** Takes a Pod through both phases, within one call's time. What the API server itself would refuse is left to it. */
export async function createPod(
  given: AdmissionRequest,
  admitter: Admitter,
  call: Call,
  { cluster, clock, podDefaults = () => withRequests }: CreatePodOptions,
): Promise<Outcome> {
  const deadline = new Deadline(call, clock);
  const rest = (): Call => ({ ...call, timeoutMs: deadline.remainingMs });
  const applyDefaults = await deadline.limit(Promise.resolve(podDefaults(given.object ?? {}, cluster)));
  const sent = applyDefaults(given.object ?? {});
  const request = { ...given, object: sent };

  const mutation: Mutation = await admitter.mutate(request, rest());
  const object = mutation.object ? applyDefaults(copyOf(mutation.object)) : sent;
  const named = withName(object);
  const validation = isAllowed(mutation)
    ? await admitter.validate({ ...request, name: named.metadata?.name, object: named }, rest())
    : undefined;
  const findings = [...mutation.findings, ...(validation?.findings ?? [])];
  const outcome = { request, allowed: isAllowed({ findings }), findings, patch: mutation.patch ?? [], object };
  return call.results ? { ...outcome, results: call.results } : outcome;
}

/** Through text, as over the wire. */
function copyOf(object: KubeObject): KubeObject {
  return parseJson(stringifyJson(object), Infinity) as KubeObject;
}

function withName(pod: KubeObject): KubeObject {
  const { name, generateName = "" } = pod.metadata ?? {};
  return name ? pod : { ...pod, metadata: { ...pod.metadata, name: generateName.slice(0, 58) + GENERATED_SUFFIX } };
}

function withRequests(given: KubeObject): KubeObject {
  const pod = copyOf(given);
  type Containers = { resources?: { limits?: object; requests?: object } }[];
  const { containers = [], initContainers = [] } = (pod.spec ?? {}) as Partial<Record<string, Containers>>;
  for (const { resources } of [...containers, ...initContainers]) {
    if (resources?.limits) resources.requests = { ...resources.limits, ...resources.requests };
  }
  return pod;
}
