import type { ExceptionUse } from "./exceptions.js";
import type { MaybePromise } from "./maybe-promise.js";
import type { GroupVersionKind, GroupVersionResource, KubeObject } from "./objects.js";
import type { Severity } from "./plugin.js";
import type { PolicyResult } from "./policy-result.js";

export const OPERATIONS = ["CREATE", "UPDATE", "DELETE", "CONNECT"] as const;
export type Operation = (typeof OPERATIONS)[number];

export interface UserInfo {
  username?: string;
  uid?: string;
  groups?: string[];
  extra?: Record<string, string[]>;
}

/** The `request` of an admission.k8s.io/v1 AdmissionReview. */
export interface AdmissionRequest<T = KubeObject> {
  readonly uid: string;
  readonly kind: GroupVersionKind;
  readonly resource: GroupVersionResource;
  readonly subResource?: string;
  /** What the client asked for, where the API server converted the object for this webhook. */
  readonly requestKind?: GroupVersionKind;
  readonly requestResource?: GroupVersionResource;
  readonly requestSubResource?: string;
  /** Absent under `generateName` while mutating, and for the items of a collection delete. */
  readonly name?: string;
  /** For a Namespace, its own name. */
  readonly namespace?: string;
  readonly operation: Operation;
  readonly userInfo: UserInfo;
  /** Null on DELETE. */
  readonly object?: T | null;
  /** Null on CREATE and CONNECT. */
  readonly oldObject?: T | null;
  readonly dryRun?: boolean;
  readonly options?: KubeObject | null;
}

/** What a policy has to say about a request. Only `deny` changes the verdict. */
export interface Finding {
  action: "deny" | "warn" | "audit";
  message: string;
  /** The field concerned, such as `spec.containers[0].image`. */
  field?: string;
  /** The HTTP status of a denial, 400 to 599. By default 403. */
  code?: number;
  /**
   * It stands for a part of the policy that could not be evaluated, and is logged and counted as a thrown error is. The
   * policy's `onError` applies to an `ignorable` one.
   */
  failure?: "ignorable" | "enforced";
}

export interface PolicyFinding extends Omit<Finding, "failure"> {
  policy: string;
  /** Tells policies of one name apart. Absent if the finding is Pratique's own, and no policy's. */
  id?: string;
  /** The exception that made it a warning or an audit finding. It would be a denial otherwise. */
  exception?: string;
  /** The policy's. */
  severity?: Severity;
}

export type PatchOperation = { op: "add" | "replace"; path: string; value: unknown } | { op: "remove"; path: string };

export type Phase = "mutate" | "validate";

/** The outcome of one phase. A denied request has no patch. */
export interface Verdict {
  findings: PolicyFinding[];
  patch?: PatchOperation[];
  /** Those that made a difference. Absent if none did. */
  exceptions?: ExceptionUse[];
}

export function isAllowed({ findings }: Verdict): boolean {
  return findings.every((finding) => finding.action !== "deny");
}

/** The circumstances of one admission call. */
export interface Call {
  /** How long the policies may take in all. */
  readonly timeoutMs: number;
  /** Aborted when the caller has gone. Read only when a policy waits, so it can be a lazy getter. */
  readonly signal?: AbortSignal;
  /**
   * Set where a request makes one call for each version that policies are written for: the `versions` of the webhook
   * that made this one. Only its policies run. Without it, all do.
   */
  readonly versions?: string;
  /** Gets a result for each policy that is selected, in running order. Without it, none is made. */
  readonly results?: PolicyResult[];
  /** With `results`: each policy gets a trace, which may cost it much. */
  readonly explain?: boolean;
  /** Called before each reservation. It throws if another thread has taken the request over. */
  beforeReserve?(isIdempotent: boolean): void;
  /** The caller judges a workload's Pods itself, and wants only the workload's own findings. */
  readonly withoutPods?: boolean;
  /** The caller has put into the object the changes that the mode `warn` or `audit` withheld. */
  readonly hasWithheldChanges?: boolean;
}

/** Whatever answers admission calls: what a webhook serves. */
export interface Admitter {
  mutate(request: AdmissionRequest, call: Call): MaybePromise<Verdict>;
  validate(request: AdmissionRequest, call: Call): MaybePromise<Verdict>;
}
