import {
  type AdmissionRequest,
  type Admitter,
  type Call,
  type Host,
  isAllowed,
  type MaybePromise,
  messageOf,
  type Plugin,
  type PolicyFinding,
  type Verdict,
  type WorkloadMode,
  WORKLOADS_CALL,
} from "@pratique/core";
import { AS_SENT, podMatchesOf } from "@pratique/matcher";
import { createPod, type CreatePodOptions } from "./create-pod.js";
import { judgePods, withoutRepeats } from "./judge-pods.js";
import { keepsTemplate, workloadIn } from "./pod-request.js";

/** Of the time that is left. A policy that hangs on the Pod must not make the workload's answer late. */
const TIME_SHARE = 0.8;

export interface WorkloadOptions extends Pick<CreatePodOptions, "podDefaults"> {
  /** What a denial of a workload's Pods does to the workload. By default `warn`. */
  workloads?: WorkloadMode;
  /** Workloads come in a call of their own, as a `Registration` has them, so no other call judges their Pods. */
  hasWorkloadsWebhook?: boolean;
}

/** Adds to the validation of a workload what would happen to its Pods. */
export class WorkloadAdmitter implements Admitter {
  readonly #judgesPods: boolean;

  constructor(
    private readonly set: Admitter,
    plugins: readonly Plugin[],
    private readonly options: WorkloadOptions & Pick<Host, "cluster" | "clock" | "log">,
  ) {
    this.#judgesPods = options.workloads !== "off" && podMatchesOf(plugins).length > 0;
  }

  mutate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    return this.set.mutate(request, call);
  }

  validate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    const isOwnCall = call.versions === WORKLOADS_CALL;
    if (!this.#judgesPods || !workloadIn(request) || call.withoutPods) {
      return isOwnCall ? { findings: [] } : this.set.validate(request, call);
    }
    if (isOwnCall) return this.#validatePods(request, call);
    const isTheCall = !this.options.hasWorkloadsWebhook && (call.versions ?? AS_SENT) === AS_SENT;
    return isTheCall ? this.#validateBoth(request, call) : this.set.validate(request, call);
  }

  async #validateBoth(request: AdmissionRequest, call: Call): Promise<Verdict> {
    const endsAt = this.options.clock.now() + call.timeoutMs;
    const own = await this.set.validate(request, call);
    if (!isAllowed(own)) return own;
    const ofPods = await this.#findingsOfPods(request, this.#callUntil(endsAt, call));
    return { findings: [...own.findings, ...this.#reword(request, withoutRepeats(ofPods, own.findings))] };
  }

  async #validatePods(request: AdmissionRequest, call: Call): Promise<Verdict> {
    const endsAt = this.options.clock.now() + call.timeoutMs;
    const ofPods = await this.#findingsOfPods(request, this.#callUntil(endsAt, call));
    if (ofPods.length === 0) return { findings: [] };
    // Only to learn what the workload's other call says already.
    const own = await this.set.validate({ ...request, dryRun: true }, this.#callUntil(endsAt, call));
    return { findings: this.#reword(request, withoutRepeats(ofPods, own.findings)) };
  }

  #callUntil(endsAt: number, { signal }: Call): Call {
    return { timeoutMs: Math.max(0, endsAt - this.options.clock.now()) * TIME_SHARE, signal };
  }

  async #findingsOfPods(request: AdmissionRequest, call: Call): Promise<PolicyFinding[]> {
    try {
      const pods = await judgePods(request, [], (pod) => createPod(pod, this.set, call, this.options));
      return pods?.findings ?? [];
    } catch (error) {
      // The Pods themselves are still judged when they come.
      const reason = messageOf(error);
      this.options.log.warn({ uid: request.uid, reason }, "could not judge a workload's Pods");
      return [{ policy: "pratique", action: "warn", message: `they could not be judged: ${reason}` }];
    }
  }

  /** Audit findings are left to the real Pods. */
  #reword(request: AdmissionRequest, findings: PolicyFinding[]): PolicyFinding[] {
    // A workload that is in already can be scaled, labelled and released, whatever its template holds.
    const refuses = this.options.workloads === "deny" && !keepsTemplate(request);
    return findings.flatMap(({ code, ...finding }): PolicyFinding | [] => {
      if (finding.action === "audit") return [];
      if (finding.action === "warn") return { ...finding, message: `its Pods: ${finding.message}` };
      const message = `its Pods would be denied: ${finding.message}`;
      return refuses ? { ...finding, message, code } : { ...finding, action: "warn", message };
    });
  }
}
