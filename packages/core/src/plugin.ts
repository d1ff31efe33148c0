import type { AdmissionRequest, Finding } from "./admission.js";
import type { Clock } from "./clock.js";
import type { ClusterView } from "./cluster-view.js";
import type { Logger } from "./logger.js";
import type { Match } from "./match.js";
import type { MaybePromise } from "./maybe-promise.js";
import type { KubeObject } from "./objects.js";

/** The one extension point. Capabilities, CEL policies, CRDs and Tenants all become plugins. */
export interface Plugin {
  name: string;
  mutators?: readonly Mutator[];
  validators?: readonly Validator[];
  /** Runs on every replica. The plugin serves once this resolves, and must stop when `host.signal` aborts. */
  start?(host: Host): MaybePromise<void>;
}

export interface Host {
  cluster: ClusterView;
  log: Logger;
  clock: Clock;
  signal: AbortSignal;
}

export const ERROR_POLICIES = ["reject", "audit", "ignore"] as const;
export type ErrorPolicy = (typeof ERROR_POLICIES)[number];

export interface Policy {
  name: string;
  match: Match;
  /** What follows when it throws or overruns, or its selectors cannot be evaluated. By default `reject`. */
  onError?: ErrorPolicy;
  /** Runs before the other policies of its phase, as a CRD's schema does. */
  first?: boolean;
}

/** The object under mutation. Edit it in place, or assign another. On DELETE it is a copy of the old object. */
export interface Draft {
  object: KubeObject;
}

export interface Mutator extends Policy {
  /** Run once more if the first pass over all mutators changed the object. */
  reinvoke?: boolean;
  /** Get the text values of a Secret's `data` decoded. They are encoded again afterwards. */
  decodeSecrets?: boolean;
  /** An annotation that records how it went: `succeeded` or `warning`. */
  statusAnnotation?: string;
  /** `request` is as it arrived, and must not be changed. */
  mutate(draft: Draft, request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[] | void>;
}

export interface Validator extends Policy {
  /** `request` is frozen. */
  validate(request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]>;
}

export interface Context {
  readonly cluster: ClusterView;
  /** Aborted at the deadline, or when the caller has gone. */
  readonly signal: AbortSignal;
  readonly log: Logger;
}
