import {
  type AdmissionRequest,
  allContainersOf,
  cloneJson,
  type ClusterView,
  type Host,
  type k8s,
  type KubeObject,
  type MaybePromise,
  messageOf,
} from "@pratique/core";
import type { ServerSteps, StepResult } from "../pipeline.js";
import { GENERATED_SUFFIX } from "./controller-pod.js";

/**
 * Reads what the API server's defaults and mutating admission plugins need for a Pod, and gives a function that applies
 * them to a copy. As in the API server, that is called again after a mutation. `@pratique/built-in` has one.
 */
export type PodDefaults = (pod: KubeObject, cluster: ClusterView) => MaybePromise<(pod: KubeObject) => KubeObject>;

/** The API server's part in the creation of one Pod, in a real cluster. What it would refuse is left to it. */
export class PodSteps implements ServerSteps {
  /** False if the Pod lacks some defaults, since the cluster could not be read. */
  isComplete = true;
  #applyDefaults = withRequests;

  constructor(
    private readonly podDefaults: PodDefaults | undefined,
    private readonly host: Pick<Host, "cluster" | "log">,
  ) {}

  async beforeMutation({ uid, object }: AdmissionRequest): Promise<StepResult> {
    try {
      this.#applyDefaults = (await this.podDefaults?.(object ?? {}, this.host.cluster)) ?? withRequests;
    } catch (error) {
      this.isComplete = false;
      this.host.log.warn({ uid, reason: messageOf(error) }, "judged a workload's Pods without the cluster's defaults");
    }
    return { object: this.#applyDefaults(object ?? {}), findings: [] };
  }

  afterMutation(request: AdmissionRequest, mutated: KubeObject): ReturnType<ServerSteps["afterMutation"]> {
    const object = mutated === request.object ? mutated : this.#applyDefaults(mutated);
    const { name, generateName = "" } = object.metadata ?? {};
    const metadata = { ...object.metadata, name: name || generateName.slice(0, 58) + GENERATED_SUFFIX };
    return Promise.resolve({ object, findings: [], validated: { ...object, metadata } });
  }

  afterValidation(): [] {
    return [];
  }
}

/** The one default that rules often depend on, and that a template does not get. */
function withRequests(given: KubeObject): KubeObject {
  const pod = cloneJson(given);
  for (const { resources } of allContainersOf((pod as k8s.Pod).spec)) {
    if (resources?.limits) resources.requests = { ...resources.limits, ...resources.requests };
  }
  return pod;
}
