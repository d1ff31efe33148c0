import type { AccessAttributes, AccessDecision } from "./authorization.js";
import type { MaybePromise } from "./maybe-promise.js";
import type { GroupVersionKind, GroupVersionResource, KubeObject } from "./objects.js";

/** One version of one resource, as discovery describes it. */
export interface ApiResource extends GroupVersionKind, GroupVersionResource {
  namespaced: boolean;
  subresources: readonly string[];
  /** Known only from a real server. */
  verbs?: readonly string[];
  /** Known only from a CRD. Objects of its other versions can then be converted by the API server alone. */
  hasConversionWebhook?: boolean;
}

/** A way to find objects of one kind by key. Views tell indexes apart by identity, so make each one once. */
export interface ClusterIndex {
  kind: GroupVersionKind;
  keys(object: KubeObject): readonly string[];
}

/** How a policy sees the cluster during admission. The objects are shared, and frozen. */
export interface ClusterView {
  /** The request stands for an object that is stored already, so a ledger or a cache of the policy's own counts it. */
  readonly isBackgroundScan?: boolean;
  get(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined>;
  /** With no namespace: the objects of all namespaces. */
  list(kind: GroupVersionKind, namespace?: string): MaybePromise<readonly KubeObject[]>;
  lookup(index: ClusterIndex, key: string): MaybePromise<readonly KubeObject[]>;
  /** Undefined for a kind that the cluster does not serve. */
  resourceOf(kind: GroupVersionKind): MaybePromise<ApiResource | undefined>;
  /** For a plural that `equivalentsOf` does not know: what discovery, or the objects at hand, say of it. */
  resourceNamed?(resource: GroupVersionResource): MaybePromise<ApiResource | undefined>;
  /** Every known way to address the same stored objects, the given one included if it is known. */
  equivalentsOf(resource: GroupVersionResource): readonly ApiResource[];
  /** Never fails: a question that could not be asked is not allowed, and has an `error`. */
  authorize(attributes: AccessAttributes): MaybePromise<AccessDecision>;
  /**
   * Under `check`, where lookups also see the inputs that are yet to be judged: the cluster without those. Read it to
   * count usage, or to give something to whoever came first.
   */
  readonly admitted?: ClusterView;
  /**
   * Under `scan`, where the view leaves out the object that is being judged: the cluster with it, which never changes,
   * and what is left out now. A sum over the cluster then need not be made again for each object.
   */
  readonly snapshot?: {
    whole: Pick<ClusterView, "list" | "lookup">;
    leftOut(kind: GroupVersionKind, namespace: string): MaybePromise<readonly KubeObject[]>;
  };
  /** Offline, where there are no informers: tells of each object that is stored from now on. Returns its own end. */
  onPut?(listener: (object: KubeObject) => void): () => void;
}

export const NAMESPACE_KIND: GroupVersionKind = { group: "", version: "v1", kind: "Namespace" };
export const NAMESPACE_NAME_LABEL = "kubernetes.io/metadata.name";

export function isNamespaceKind({ group, kind }: GroupVersionKind): boolean {
  return kind === "Namespace" && group === "";
}
