import type { ApiResource } from "./cluster-view.js";
import { type GroupVersionKind, type KubeObject, kindOf } from "./objects.js";

/** One object. The namespace is ignored for a cluster-scoped kind. */
export interface ObjectAddress {
  kind: GroupVersionKind;
  name: string;
  namespace?: string;
}

/** Some of a kind's objects. Selectors are in the API server's syntax: `app=web,!canary`. */
export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface RequestOptions {
  signal?: AbortSignal;
  /** For one request, its waits for `Retry-After` included. By default, the client's. */
  timeoutMs?: number;
}

export interface ReadOptions extends RequestOptions {
  subresource?: string;
}

export interface WriteOptions extends ReadOptions {
  /** By default, the client's. */
  fieldManager?: string;
  fieldValidation?: "Ignore" | "Warn" | "Strict";
  dryRun?: boolean;
}

export interface DeleteOptions extends RequestOptions {
  preconditions?: { uid?: string; resourceVersion?: string };
  propagationPolicy?: "Orphan" | "Background" | "Foreground";
  gracePeriodSeconds?: number;
  dryRun?: boolean;
}

export interface WatchOptions extends Selection {
  /** Where to begin: the version of a list, or of the last event seen. */
  resourceVersion: string;
  /** When the API server is to end the watch. A connection that outlives it is taken for dead. */
  timeoutSeconds: number;
  signal?: AbortSignal;
}

export interface RawOptions extends RequestOptions {
  /** Sent as JSON. */
  body?: unknown;
  contentType?: string;
  /** Opens a connection for this request alone, which a load balancer may give to another API server. */
  freshConnection?: boolean;
}

/** The object of a `BOOKMARK` has only a `resourceVersion`. */
export interface WatchEvent {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: KubeObject;
}

export interface ObjectList<T = KubeObject> {
  items: T[];
  resourceVersion: string;
}

export interface PageOptions extends Selection, RequestOptions {
  /** By default, the client's. */
  pageSize?: number;
  /** When the API server has dropped the snapshot, as it does after about five minutes, go on in a newer one. */
  outlastsSnapshot?: boolean;
}

export interface ObjectPage<T = KubeObject> extends ObjectList<T> {
  /** About how many objects the later pages hold; 0 if the API server does not say. */
  remaining: number;
}

export type Patch = { type: "json"; body: readonly unknown[] } | { type: "merge" | "strategic"; body: object };

/**
 * The API server, in plain JSON. Objects pass through untouched, and those that are read always have `apiVersion` and
 * `kind`. Every failure is a `KubeError`, except that an aborted call rejects with its signal's reason.
 */
export interface KubeClient {
  /** Undefined if there is no such object. */
  get<T = KubeObject>(address: ObjectAddress, options?: ReadOptions): Promise<T | undefined>;
  /** One consistent snapshot, read a page at a time. */
  list<T = KubeObject>(kind: GroupVersionKind, options?: Selection & RequestOptions): Promise<ObjectList<T>>;
  /** The same snapshot, for a reader that need not hold all of it. */
  pages<T = KubeObject>(kind: GroupVersionKind, options?: PageOptions): AsyncIterable<ObjectPage<T>>;
  /** Resolves once the API server has accepted the watch. The events end when it does; an `ERROR` event is thrown. */
  watch(kind: GroupVersionKind, options: WatchOptions): Promise<AsyncIterable<WatchEvent>>;
  create<T = KubeObject>(object: KubeObject, options?: Omit<WriteOptions, "subresource">): Promise<T>;
  /** Creates a subresource, such as a Pod's `eviction` or a ServiceAccount's `token`. */
  post<T = KubeObject>(address: ObjectAddress, subresource: string, body: object, options?: WriteOptions): Promise<T>;
  /** A compare-and-swap if the object has a `resourceVersion`: the loser gets the reason `Conflict`. */
  update<T = KubeObject>(object: KubeObject, options?: WriteOptions): Promise<T>;
  /** Server-side apply. */
  apply<T = KubeObject>(object: KubeObject, options?: WriteOptions & { force?: boolean }): Promise<T>;
  patch<T = KubeObject>(address: ObjectAddress, patch: Patch, options?: WriteOptions): Promise<T>;
  /** False if there was no such object. */
  delete(address: ObjectAddress, options?: DeleteOptions): Promise<boolean>;
  /** Asks discovery again about a kind that it does not know. Undefined if the cluster does not serve it. */
  resourceOf(kind: GroupVersionKind, options?: RequestOptions): Promise<ApiResource | undefined>;
  /** The names of the API groups, the core group `""` first. */
  groups(options?: RequestOptions): Promise<string[]>;
  /** Every version of every resource of one API group, afresh. */
  resourcesIn(group: string, options?: RequestOptions): Promise<ApiResource[]>;
  /** Any path, with its query. The reply is parsed if it is JSON, and is text otherwise. */
  request(method: string, path: string, options?: RawOptions): Promise<unknown>;
}

export function addressOf(object: KubeObject): ObjectAddress {
  return { kind: kindOf(object), name: object.metadata?.name ?? "", namespace: object.metadata?.namespace };
}
