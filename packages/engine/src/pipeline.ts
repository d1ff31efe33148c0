import {
  type AdmissionRequest,
  type Call,
  type ClusterView,
  type Effect,
  type ExceptionUse,
  isAllowed,
  type KubeObject,
  type MaybePromise,
  type PatchOperation,
  type PolicyFinding,
  type PolicyResult,
  type Verdict,
  type WorkloadMode,
} from "@pratique/core";
import type { Mutation } from "@pratique/mutate";
import type { Engine } from "./engine.js";
import { explainPhase, type Step } from "./explanation.js";
import { asSent } from "./withheld-changes.js";
import { judgePods } from "./workloads/judge-pods.js";
import { keepsTemplate, workloadIn } from "./workloads/pod-request.js";

export const PHASE_TIMEOUT_MS = 9000;

/** What admission made of one request. */
export interface Outcome {
  /** As mutation got it. */
  request: AdmissionRequest;
  allowed: boolean;
  findings: PolicyFinding[];
  patch: PatchOperation[];
  /** After mutation. Null on DELETE. */
  object: KubeObject | null;
  /** As the mutators left it, where the API server's steps made `object` differ from that. */
  mutated?: KubeObject;
  /** As validators saw it, with what the API server fills in. Absent if the request did not get that far. */
  validated?: KubeObject;
  /** Those that made a difference. Absent if none did. */
  exceptions?: ExceptionUse[];
  /** For a workload: what would become of the Pod that its controller creates. It has no `object` if nothing concerns it. */
  pods?: Outcome;
  /** For a workload's Pod: the findings that are left out, since the workload has them too. Absent if none is. */
  repeated?: PolicyFinding[];
  /** What controllers would write because of it. Absent if nothing. */
  effects?: Effect[];
  /** In a scan that asks for it: what would become of an update that leaves the stored object as it is. */
  update?: Outcome;
  /** Of each policy that was selected, if they were asked for. */
  results?: PolicyResult[];
  /** What each policy did, if an explanation was asked for. */
  steps?: Step[];
}

/** An object after one of the API server's steps, and what that step had to say. */
export interface StepResult {
  object: KubeObject;
  findings: PolicyFinding[];
}

/** The API server's own part in a CREATE or an UPDATE. No exception or mode applies to it. */
export interface ServerSteps {
  /** Defaults, pruning and its mutating plugins. */
  beforeMutation(request: AdmissionRequest): Promise<StepResult>;
  /** The same again if `mutated` is another object than the request's, and then its own validation. */
  afterMutation(
    request: AdmissionRequest,
    mutated: KubeObject,
  ): Promise<StepResult & Pick<Outcome, "mutated" | "validated">>;
  /** ResourceQuota, which it runs last of all. */
  afterValidation(request: AdmissionRequest): MaybePromise<PolicyFinding[]>;
}

export interface PipelineOptions {
  engine: Engine;
  /** The engine's. */
  cluster: ClusterView;
  /** For each phase. By default 9 seconds, which is what a webhook with the usual timeout of 10 has. */
  timeoutMs?: number;
  /** Whether outcomes have `results`. */
  withResults?: boolean;
  /** Whether outcomes have `results` and `steps`. */
  explain?: boolean;
  /** With `off`, outcomes have no `pods`. With `deny`, a workload is denied if its Pods would be. */
  workloads?: WorkloadMode;
}

/** Without them, the request is judged as it is given. */
export interface ApiServerPart {
  steps?: ServerSteps;
  /** For the Pod of the workload in a request. */
  podSteps?: (workload: AdmissionRequest) => MaybePromise<ServerSteps>;
  /** True if nobody could have anything to say of that Pod, which then is not made. */
  hasPlainPods?: (workload: AdmissionRequest) => MaybePromise<boolean>;
}

/** Takes a request through admission, in the API server's order. As there, a denial in one step skips the later ones. */
export async function admit(
  given: AdmissionRequest,
  options: PipelineOptions,
  server: ApiServerPart = {},
): Promise<Outcome> {
  const { engine, cluster, timeoutMs = PHASE_TIMEOUT_MS, withResults, explain } = options;
  const results = explain || withResults ? ([] as PolicyResult[]) : undefined;
  const call = { timeoutMs, results, explain, withoutPods: true, hasWithheldChanges: true };
  const outcome = await runPhases(given, options, server, call);
  if (results) outcome.results = results;
  if (!results || !explain) return outcome;

  const { request, validated, object } = outcome;
  const plugins = engine.ignores(request) ? [] : engine.plugins;
  outcome.steps = [
    ...(await explainPhase("mutate", results, { plugins, request, cluster })),
    ...(await explainPhase("validate", results, { plugins, request: about(validated ?? object, request), cluster })),
  ];
  return outcome;
}

async function runPhases(
  given: AdmissionRequest,
  options: PipelineOptions,
  { steps, podSteps, hasPlainPods }: ApiServerPart,
  call: Call,
): Promise<Outcome> {
  const { engine, workloads } = options;
  const before = await steps?.beforeMutation(given);
  const request = before ? { ...given, object: before.object } : given;
  const outcome: Outcome = { request, allowed: true, findings: [], patch: [], object: request.object ?? null };
  const passes = ({ findings = [], exceptions }: Partial<Verdict> = {}): boolean => {
    if (findings.length > 0) outcome.findings = [...outcome.findings, ...findings];
    if (exceptions) outcome.exceptions = [...(outcome.exceptions ?? []), ...exceptions];
    return (outcome.allowed = isAllowed(outcome));
  };
  if (!passes(before)) return outcome;

  const mutation: Mutation = await engine.mutate(request, call);
  outcome.patch = mutation.patch ?? [];
  if (mutation.object) outcome.object = asSent(mutation.object);
  if (!passes(mutation)) return outcome;

  if (steps && outcome.object) {
    const { findings, ...objects } = await steps.afterMutation(request, outcome.object);
    Object.assign(outcome, objects);
    if (!passes({ findings })) return outcome;
  }

  const toStore = about(outcome.validated ?? outcome.object, request);
  // Validators see what `enforce` would show them.
  const withheld = mutation.withheld && asSent(mutation.withheld);
  const asEnforced = withheld && steps ? (await steps.afterMutation(request, withheld)).validated : withheld;
  const toValidate = asEnforced ? about(asEnforced, request) : toStore;
  if (passes(await engine.validate(toValidate, call)) && steps)
    passes({ findings: await steps.afterValidation(toStore) });

  if (workloads === "off" || !workloadIn(toValidate)) return outcome;
  if (await hasPlainPods?.(toValidate)) {
    outcome.pods = { request, allowed: true, findings: [], patch: [], object: null };
    return outcome;
  }
  const pods = await judgePods(toValidate, outcome.findings, async (pod) =>
    admit(pod, options, { steps: (await podSteps?.(toValidate)) ?? engine.podSteps() }),
  );
  if (pods) outcome.pods = pods;
  if (workloads === "deny" && pods?.allowed === false && !keepsTemplate(toValidate)) {
    passes({ findings: [{ policy: "pratique", action: "deny", message: "its Pods would be denied" }] });
  }
  return outcome;
}

/** A generated name is in the request from validation on. */
function about(object: KubeObject | null, request: AdmissionRequest): AdmissionRequest {
  const name = request.name || object?.metadata?.name;
  return name && name !== request.name ? { ...request, name, object } : { ...request, object };
}
