import type { AdmissionRequest, Finding, Phase, Verdict } from "./admission.js";
import type { ClusterIndex, ClusterView } from "./cluster-view.js";
import type { Effect } from "./effects.js";
import type { ExceptionSource, PolicyException } from "./exceptions.js";
import type { Host } from "./host.js";
import type { Logger } from "./logger.js";
import type { Match } from "./match.js";
import type { MaybePromise } from "./maybe-promise.js";
import type { Mode } from "./mode.js";
import type { GroupKind, GroupVersionKind, KubeObject } from "./objects.js";

/** The one extension point. Capabilities, CEL policies, CRDs and Tenants all become plugins. */
export interface Plugin {
  name: string;
  mutators?: readonly Mutator[];
  validators?: readonly Validator[];
  /** Judge stored objects in a background scan, in place of `validators`. */
  backgroundValidators?: readonly Validator[];
  /** For policies that match more than they judge: a background scan reads only these kinds for them. `*` is any. */
  backgroundKinds?: readonly GroupKind[];
  /** They apply to the policies of every plugin in the set. */
  exceptions?: ExceptionSource;
  /** Its controllers run, and its writes are real, in the modes `warn` and `audit` too. For one that keeps reports. */
  everyMode?: boolean;
  /** Runs on every replica. The plugin serves once this resolves, and must stop when `host.signal` aborts. */
  start?(host: Host): MaybePromise<void>;
  /**
   * Runs after `start`, to fill what admission reads. It may wait out an outage. The first set serves meanwhile, but
   * the replica is not ready and runs no controller; a later set is not swapped in.
   */
  prepare?(host: Host): MaybePromise<unknown>;
  /** Awaited after `host.signal` has aborted, to finish what must not be lost. */
  stopped?(): MaybePromise<void>;
  needs?: readonly ClusterNeed[];
  /** Run on the leader alone. */
  controllers?: readonly Controller[];
  /** For `check`: the objects that its controllers keep in a namespace, which its manifests would find there. */
  keptIn?(namespace: KubeObject, host: Pick<Host, "cluster">): Promise<readonly KubeObject[]>;
  /** For `check`, which runs no controller: what they would write because of a request that has been admitted. */
  preview?(request: AdmissionRequest, host: Host): Promise<readonly Effect[]>;
  /**
   * Called on every replica in the modes `warn` and `audit`, in place of the controllers, with a client that really
   * writes. Until `host.signal` aborts, it must keep the finalizers that they added from holding up a deletion.
   */
  releaseFinalizers?(host: Host): void;
  /** A message for each of its actions that no object can reach. `build` fails with them. */
  unreachable?: readonly string[];
  /** Once started, it keeps what its controllers need to take over. So their thread runs on every replica. */
  standsBy?: boolean;
  /** Called for every admission call, whatever it matches. They change nothing, but one that throws denies. */
  hooks?: {
    before?(phase: Phase, request: AdmissionRequest): void;
    after?(phase: Phase, request: AdmissionRequest, verdict: Verdict): void;
  };
}

/** What becomes plugins once the operator's settings are known, as a capability does. */
export interface PluginSource {
  toPlugins(settings?: PluginSettings): Plugin[];
  /** The sources whose plugins it gives. They are not loaded a second time, though a file exports them. */
  readonly parts?: readonly PluginSource[];
}

export const KEY_STRATEGIES = ["kindNsName", "kindNs", "kind", "global"] as const;

/** Which objects wait for each other in a queue: none, those of one kind in one namespace, those of one kind, or all. */
export type KeyStrategy = (typeof KEY_STRATEGIES)[number];

export interface PluginSettings {
  /** What follows when a capability's Mutate throws or overruns. */
  onError?: ErrorPolicy;
  /** For a capability's Reconcile. By default `kindNsName`. */
  reconcileStrategy?: KeyStrategy;
}

/** One kind that a plugin uses. Needs decide what is cached, and what Pratique's account must be allowed. */
export interface ClusterNeed {
  kind: GroupVersionKind;
  /** The plural, for a kind that is neither built in nor given a `definition`. */
  resource?: string;
  /**
   * Admission reads it through the `ClusterView`. Every replica then keeps it in a cache, and is ready once that is
   * filled. It implies the verbs `get`, `list` and `watch`.
   */
  cached?: boolean;
  /** Built as the cache fills, so that no request pays for it. They imply `cached`. */
  indexes?: readonly ClusterIndex[];
  /** The RBAC verbs of what it does with the client and the informers. */
  verbs?: readonly string[];
  /** `verbs` are needed only for this subresource, for these names, or in `host.namespace`. */
  subresource?: string;
  resourceNames?: readonly string[];
  inOwnNamespace?: boolean;
  /** `verbs` are needed only in these namespaces, through a Role in each. An empty list grants nothing. */
  namespaces?: readonly string[];
  /** The finalizer of the installation is put on objects of this kind, so uninstalling must take it off. */
  finalized?: boolean;
  /** The manifests let whoever has `view`, `edit` or `admin` in a namespace read this kind there. */
  viewable?: boolean;
  /** The CustomResourceDefinition of a kind that the plugin brings. A connected server installs it. */
  definition?: KubeObject;
}

/** Work that one replica does for all. A server with no cluster is its own leader; `check` runs no controller. */
export interface Controller {
  name: string;
  /**
   * Called each time this replica becomes the leader. `host.signal` aborts when it no longer is, or the plugin is
   * replaced. If it returns a promise, that should resolve once the work has stopped. If it fails, it is run again.
   */
  run(host: Host): MaybePromise<void>;
}

export const ERROR_POLICIES = ["reject", "audit", "ignore"] as const;
export type ErrorPolicy = (typeof ERROR_POLICIES)[number];

export const EXEMPTIONS = ["housekeeping", "finalizer-removal", "nothing"] as const;

export const SEVERITIES = ["critical", "high", "medium", "low", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What reports say about a policy. It changes no verdict. */
export interface PolicyMetadata {
  severity?: Severity;
  /** Groups policies, such as `Pod Security`. */
  category?: string;
  /** What it asks for and why, in a sentence or two. */
  description?: string;
  /** With `false`, a PolicyReport gives its failures as `warn`. */
  scored?: boolean;
  /** For listings: `warn` or `audit` says that it never denies. By default `enforce`. */
  mode?: Mode;
}

export interface Policy extends PolicyMetadata {
  name: string;
  /** Tells it from others of its name, and should outlast changes to them. By default `PLUGIN/PHASE/NAME`. */
  id?: string;
  match: Match;
  /** What follows when it throws or overruns, or its selectors cannot be evaluated. By default `reject`. */
  onError?: ErrorPolicy;
  /** Runs before the other policies of its phase, as a CRD's schema does. */
  first?: boolean;
  /**
   * The updates that pass without it. By default `housekeeping`: one of Kubernetes' controllers only removes finalizers
   * or owner references, or scales a Deployment's ReplicaSet down. `finalizer-removal` adds anyone's removal of
   * finalizers from a terminating object. `nothing` is for a policy that stands for one of the API server's own.
   */
  exempts?: (typeof EXEMPTIONS)[number];
  /** It stands for what the API server does by itself, as a CRD's schema does, so no exception or mode applies. */
  builtIn?: boolean;
  /** False for a guard that no exception may lift. The mode still applies. */
  allowsExceptions?: boolean;
}

/** The object under mutation. Edit it in place, or assign another. On DELETE it is a copy of the old object. */
export interface Draft {
  object: KubeObject;
  /** The same object, for work on its metadata alone. It is cheaper, since the rest is copied only for `object`. */
  readonly partial?: Pick<KubeObject, "metadata">;
  /** Whether this is the second pass. */
  readonly isReinvocation?: boolean;
}

export interface Mutator extends Policy {
  /** Run once more if the first pass over all mutators changed the object. */
  reinvoke?: boolean;
  /** Is selected by the object as a pass begins, whatever labels the pass then changes, as an admission policy is. */
  selectOnce?: boolean;
  /** Runs after the other mutators, and again after any are reinvoked, as a CRD's pruning does. */
  last?: boolean;
  /** Get the text values of a Secret's `data` decoded. They are encoded again afterwards. */
  decodeSecrets?: boolean;
  /** An annotation that records how it went: `succeeded` or `warning`. */
  statusAnnotation?: string;
  /** `request` is as it arrived, and must not be changed. */
  mutate(draft: Draft, request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[] | void>;
}

export interface Validator extends Policy {
  /** Vouches that it never writes to the request, which then need not be frozen for its sake. */
  readsOnly?: boolean;
  /** `request` is frozen, unless every validator that it concerns is `readsOnly`. */
  validate(request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]>;
  /**
   * Takes what the request will use up, such as a share of a quota. Called in the validators' order, only once all of
   * them have passed, and never on a dry run. Another webhook may yet deny the request, so what is taken must expire.
   * It is called under an exception too, since the object still counts, but not in the modes `warn` and `audit`.
   */
  reserve?(request: AdmissionRequest, context: Context): MaybePromise<Reservation | undefined>;
  /** A second `reserve` for the same object takes nothing more, so a request may be run again in another thread. */
  reservesIdempotently?: boolean;
  /** Its `reserve` is called after those without this, since what it takes is held only briefly. */
  reservesLast?: boolean;
}

export interface Reservation {
  /** A denial says that there was no room. */
  readonly findings?: readonly Finding[];
  /** Gives back what was taken. Called if this reservation or a later one denies or fails, or if it comes too late. */
  release?(): MaybePromise<void>;
}

export interface Context {
  readonly cluster: ClusterView;
  /** Aborted at the deadline, or when the caller has gone. */
  readonly signal: AbortSignal;
  readonly log: Logger;
  /** Present only when someone asks for an explanation, so a policy may work hard for it. */
  readonly trace?: Trace;
  /** An exception or the mode sets its denials and changes aside. A reservation should be taken even with no room. */
  readonly isAdvisory?: boolean;
  /** Lists, such as `allowedImages`, from the exceptions that leave it to the policy to apply them. */
  readonly allowances?: PolicyException["allowances"];
  /** Says that the policy does not apply after all. If it finds nothing, its result is then `skip` and not `pass`. */
  skip?(reason: string): void;
}

export interface Trace {
  /** Tells the user how the policy came to its answer. */
  note(text: string): void;
}

/** The order in which a phase runs its policies. */
export function inRunningOrder<P extends Policy & Pick<Mutator, "last">>(policies: readonly P[]): P[] {
  const rank = ({ first, last }: P): number => (last ? 1 : first ? -1 : 0);
  return policies.toSorted((a, b) => rank(a) - rank(b));
}
