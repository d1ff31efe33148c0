import {
  type AdmissionRequest,
  type Admitter,
  type Call,
  Deadline,
  type Host,
  isAllowed,
  isEnforcing,
  type MaybePromise,
  messageOf,
  type Plugin,
  type PolicyFinding,
  type Verdict,
  type WorkloadMode,
  WORKLOADS_CALL,
} from "@pratique/core";
import { AS_SENT, podMatchesOf } from "@pratique/matcher";
import type { Engine } from "../engine.js";
import { admit } from "../pipeline.js";
import { judgePods, withoutRepeats } from "./judge-pods.js";
import { keepsTemplate, workloadIn } from "./pod-request.js";
import type { PodDefaults } from "./pod-steps.js";

/** Of the time that is left. A policy that hangs on the Pod must not make the workload's answer late. */
const TIME_SHARE = { phase: 0.35, all: 0.8 };

export interface WorkloadOptions {
  /** What a denial of a workload's Pods does to the workload. By default `warn`. */
  workloads?: WorkloadMode;
  /** Without them, a workload's Pod has only its template's defaults, and requests where it has limits. */
  podDefaults?: PodDefaults;
  /** Workloads come in a call of their own, as a `Registration` has them, so no other call judges their Pods. */
  hasWorkloadsWebhook?: boolean;
}

/** Whether the creation of a Pod can concern any of their policies. */
export function concernsPods(plugins: readonly Plugin[]): boolean {
  return podMatchesOf(plugins).length > 0;
}

/** Adds to the validation of a workload what would happen to its Pods. */
export class WorkloadAdmitter implements Admitter {
  #concernsPods: boolean | undefined;

  constructor(
    private readonly set: Admitter,
    private readonly plugins: readonly Plugin[],
    private readonly engine: Engine,
    private readonly options: WorkloadOptions & Pick<Host, "cluster" | "clock" | "log" | "mode">,
  ) {}

  mutate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    return this.set.mutate(request, call);
  }

  validate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    const judgesPods = !call.withoutPods && workloadIn(request) !== undefined && this.#isOn;
    if (call.versions === WORKLOADS_CALL) return judgesPods ? this.#validatePods(request, call) : { findings: [] };
    const isTheCall = judgesPods && !this.options.hasWorkloadsWebhook && (call.versions ?? AS_SENT) === AS_SENT;
    return isTheCall ? this.#validateBoth(request, call) : this.set.validate(request, call);
  }

  get #isOn(): boolean {
    return this.options.workloads !== "off" && (this.#concernsPods ??= concernsPods(this.plugins));
  }

  async #validateBoth(request: AdmissionRequest, call: Call): Promise<Verdict> {
    const deadline = new Deadline(call, this.options.clock);
    const own = await this.set.validate(request, call);
    if (!isAllowed(own)) return own;
    return { ...own, findings: [...own.findings, ...(await this.#judgePods(request, deadline, () => own))] };
  }

  async #validatePods(request: AdmissionRequest, call: Call): Promise<Verdict> {
    const deadline = new Deadline(call, this.options.clock);
    // Only to learn what the workload's other call says already.
    const own = (): MaybePromise<Verdict> =>
      this.set.validate({ ...request, dryRun: true }, { timeoutMs: deadline.remainingMs * TIME_SHARE.phase });
    return { findings: await this.#judgePods(request, deadline, own) };
  }

  async #judgePods(
    request: AdmissionRequest,
    deadline: Deadline,
    own: () => MaybePromise<Verdict>,
  ): Promise<PolicyFinding[]> {
    const { engine, options } = this;
    const steps = engine.podSteps();
    const pipeline = { engine, cluster: options.cluster, timeoutMs: deadline.remainingMs * TIME_SHARE.phase };
    try {
      const judging = judgePods(request, [], (pod) => admit(pod, pipeline, { steps }));
      const { findings = [] } = (await deadline.limit(judging, deadline.remainingMs * TIME_SHARE.all)) ?? {};
      if (findings.length === 0) return findings;
      // A workload that is in already can be scaled, labelled and released, whatever its template holds.
      const refuses =
        options.workloads === "deny" && isEnforcing(options) && steps.isComplete && !keepsTemplate(request);
      return withoutRepeats(findings, (await own()).findings).flatMap((finding) => this.#reword(finding, refuses));
    } catch (error) {
      // The Pods themselves are still judged when they come.
      const reason = messageOf(error);
      options.log.warn({ uid: request.uid, reason }, "could not judge a workload's Pods");
      return [{ policy: "pratique", action: "warn", message: `its Pods could not be judged: ${reason}` }];
    }
  }

  #reword({ code, ...finding }: PolicyFinding, refuses: boolean): PolicyFinding | [] {
    // The real Pods will have their own audit findings. In the mode `audit` there is no other way to say anything.
    if (finding.action === "audit" && this.options.mode !== "audit") return [];
    if (finding.action !== "deny") return { ...finding, message: `its Pods: ${finding.message}` };
    const message = `its Pods would be denied: ${finding.message}`;
    return refuses ? { ...finding, message, code } : { ...finding, action: "warn", message };
  }
}
