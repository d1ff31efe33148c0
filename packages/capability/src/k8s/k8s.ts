import {
  addressOf,
  apiVersionOf,
  type ClusterView,
  type GroupVersionKind,
  type Host,
  InputError,
  isEnforcing,
  isKubeError,
  type KubeObject,
  labelKeyProblem,
  labelValueProblem,
  type ObjectAddress,
  type Patch,
  type WriteOptions,
} from "@pratique/core";
import { addFinalizer, removeFinalizer } from "@pratique/watch-queue";
import type { WatchPhase } from "../controllers/bindings.js";
import { SharedControllers } from "../controllers/shared-controllers.js";
import { currentCapability, followAsyncActions } from "../current-capability.js";
import { defaultHost } from "../default-host.js";
import { dryRunView, isDryRun } from "../dry-run.js";
import { definitionOf, exactKindOf, type KindClass, type KindDefinition } from "../kinds.js";
import type { DeepPartial } from "../requests.js";
import { reportingCalls } from "./api-calls.js";
import { applyTakingOver } from "./apply.js";
import { isCached } from "./cache-reads.js";
import { withK8sErrors } from "./error.js";
import { fieldManagerOf } from "./field-manager.js";
import { type ApiClient, apiClientOf, type ObjectSelectors, notFound, readsFrom } from "./api-client.js";
import { readLogs } from "./logs.js";
import { Watcher } from "./watcher.js";

export interface K8sFilters extends ObjectSelectors {
  kindOverride?: KindDefinition;
}

export interface K8sList<T> {
  apiVersion: string;
  kind: string;
  metadata: { resourceVersion: string };
  items: T[];
}

export interface JsonPatchOperation {
  op: "add" | "remove" | "replace" | "move" | "copy" | "test";
  path: string;
  from?: string;
  value?: unknown;
}

type K8sFunction = <T extends object>(Class: KindClass<T>, filters?: K8sFilters) => K8sCalls<T>;

/** `outsideAction` is asked when no capability is calling. With `succeedsPepr`, an Apply replaces what Pepr applied. */
export function createK8s(outsideAction: () => Host = defaultHost, { succeedsPepr = false } = {}): K8sFunction {
  const hostOf = (): Host => currentCapability()?.host ?? outsideAction();
  return (Class, { kindOverride, ...selectors } = {}) =>
    new K8sCalls(definitionOf(Class, kindOverride), selectors, hostOf, succeedsPepr);
}

/**
 * Calls to the API server for one kind. A failed one rejects with a `K8sError`. During a dry run, writes are dry runs.
 * Offline, reads come from the given objects and writes change nothing.
 */
export const K8s: K8sFunction = createK8s();

/** Narrowing changes it in place. Were it to give a copy, a caller who ignored that would delete more than they meant. */
export class K8sCalls<T> {
  readonly #kind: GroupVersionKind;
  readonly #plural: string | undefined;
  readonly #selectors: ObjectSelectors;
  readonly #hostOf: () => Host;
  readonly #succeedsPepr: boolean;
  /** A filter that was given with no value, as happens when it is read from an object that lacks it. */
  #missing: string | undefined;

  constructor(
    kind: KindDefinition,
    { labels = {}, ...rest }: ObjectSelectors,
    hostOf: () => Host,
    succeedsPepr: boolean,
  ) {
    this.#kind = exactKindOf(kind, "K8s()");
    this.#plural = kind.plural;
    this.#hostOf = hostOf;
    this.#succeedsPepr = succeedsPepr;
    this.#selectors = rest;
    for (const field of ["name", "namespace"] as const)
      if (field in rest && !rest[field]) this.#missing = `the ${field}`;
    for (const [key, value] of Object.entries(labels)) this.WithLabel(key, value);
  }

  InNamespace(namespace: string): this {
    if (this.#selectors.namespace) throw new InputError(`K8s(): the namespace is ${this.#selectors.namespace} already`);
    // Taking a missing name for all namespaces would widen a Delete.
    if (!namespace) throw new InputError("K8s(): InNamespace needs a name");
    this.#selectors.namespace = namespace;
    return this;
  }

  /** With no value, the label must only exist. */
  WithLabel(key: string, ...given: [value?: string]): this {
    const [value = ""] = given;
    if (given.length > 0 && given[0] === undefined) this.#missing = `the label ${key}`;
    // Otherwise a value from a user's object could add terms to the selector.
    const problem = labelKeyProblem(key) ?? labelValueProblem(value);
    if (problem) throw new InputError(`K8s(): ${problem}`);
    this.#selectors.labels = { ...this.#selectors.labels, [key]: value };
    return this;
  }

  WithField(path: string, value: string): this {
    this.#selectors.fields = { ...this.#selectors.fields, [path]: value };
    return this;
  }

  Get(): Promise<K8sList<T>>;
  Get(name: string): Promise<T>;
  Get(name = this.#selectors.name): Promise<T | K8sList<T>> {
    return this.#call(async (direct) => {
      const view = this.#viewToRead();
      const api = view ? { ...direct, ...readsFrom(view) } : direct;
      if (name !== undefined) return (await this.#existing(api, name)) as T;
      const { items, resourceVersion } = await api.select(this.#kind, { ...this.#selectors });
      return {
        apiVersion: apiVersionOf(this.#kind),
        kind: `${this.#kind.kind}List`,
        metadata: { resourceVersion },
        items: items as T[],
      };
    });
  }

  /** An unknown field is an error, where the API server would drop it. */
  Create(object: T): Promise<T> {
    return this.#call((api, options) => api.create<T>(this.#complete(object), options));
  }

  /** Server-side apply, as the calling capability's field manager. An unknown field is an error. */
  Apply(partial: DeepPartial<T>, { force }: { force?: boolean } = {}): Promise<T> {
    followAsyncActions();
    return this.#call(async (api, options) => {
      const [{ connection }, capability] = [this.#hostOf(), currentCapability()];
      const [object, settings] = [this.#complete(partial), { ...options, force, fieldValidation: "Strict" } as const];
      if (!connection) return api.apply<T>(object, settings);
      const isOnlyCapability = capability !== undefined && SharedControllers.of(connection).hasOnly(capability);
      const succeedsPepr = this.#succeedsPepr;
      return (await applyTakingOver(api, object, { ...settings, isOnlyCapability, succeedsPepr })) as T;
    });
  }

  /** A JSON Patch, for the object that the filters name. */
  Patch(operations: readonly JsonPatchOperation[]): Promise<T> {
    if (operations.length === 0) return Promise.reject(new InputError("K8s(): Patch needs at least one operation"));
    return this.#patch(this.#addressOf(), { type: "json", body: operations });
  }

  /** Merges the object's `status`, and nothing else of it. */
  PatchStatus(partial: DeepPartial<T>): Promise<T> {
    return this.#patch(
      this.#addressOf(partial),
      { type: "merge", body: { status: (partial as KubeObject).status } },
      "status",
    );
  }

  async Scale(replicas: number, name?: string): Promise<void> {
    // `NaN` is sent as null, which scales to zero.
    if (!Number.isInteger(replicas)) throw new InputError(`K8s(): Scale needs a whole number, not ${String(replicas)}`);
    await this.#patch(this.#addressOf(name), { type: "merge", body: { spec: { replicas } } }, "scale");
  }

  /** A missing object is no error. With no argument and no name, it deletes all that the filters select. What an object owns goes too. */
  Delete(...given: [target?: string | DeepPartial<T>]): Promise<void> {
    const { name, namespace, labels, fields = {} } = this.#selectors;
    const isCollection = given.length === 0 && !name && Boolean(namespace || labels || Object.keys(fields).length > 0);
    return this.#call(async (api, { dryRun }) => {
      const targets = isCollection ? await this.#selectedForDeletion(api) : [given[0]];
      // Left to itself, the API server orphans the Pods of a Job or a ReplicationController.
      for (const target of targets)
        await api.delete(this.#addressOf(target), { dryRun, propagationPolicy: "Background" });
    });
  }

  /** Deletes a Pod if its disruption budget allows. A missing one is no error. */
  Evict(target?: string | DeepPartial<T>): Promise<void> {
    const address = this.#addressOf(target);
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: address.name } };
    return this.#call(async (api, options) => {
      await api.post(address, "eviction", eviction, options).catch((error: unknown) => {
        if (!isKubeError(error, "NotFound")) throw error;
      });
    });
  }

  Finalize(operation: "add" | "remove", finalizer: string, name?: string): Promise<void> {
    return this.#call(async (api, options) => {
      const change = new Map([
        ["add", addFinalizer],
        ["remove", removeFinalizer],
      ]).get(operation);
      if (!change) throw new InputError(`K8s(): Finalize takes "add" or "remove", not ${JSON.stringify(operation)}`);
      await change(api, await this.#existing(api, name), finalizer, options);
    });
  }

  /** The lines of a Pod's log, or of the Pods that a workload or a Service selects, each after `[pod/NAME]`. */
  Logs(name?: string): Promise<string[]> {
    return this.#call(async (api) => readLogs(api, await this.#existing(api, name)));
  }

  /** A GET through the API server's proxy to a Pod, a Service or a Node. */
  Proxy(name?: string, port?: string | number): Promise<unknown> {
    return this.#call(async (api) => {
      const { kind, metadata = {} } = await this.#existing(api, name);
      if (kind !== "Pod" && kind !== "Service" && kind !== "Node")
        throw new InputError("K8s(): Proxy is for Pods, Services and Nodes");
      const within = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
      const target = `${metadata.name ?? ""}${port === undefined ? "" : `:${encodeURIComponent(port)}`}`;
      return api.request("GET", `/api/v1${within}/${kind.toLowerCase()}s/${target}/proxy/`);
    });
  }

  /** Any path of the API server. The reply is parsed if it is JSON. */
  Raw<Reply = T>(path: string, method = "GET"): Promise<Reply> {
    return this.#call(async (api, { dryRun }) => {
      const query = dryRun && method.toUpperCase() !== "GET" ? `${path.includes("?") ? "&" : "?"}dryRun=All` : "";
      return (await api.request(method, path + query)) as Reply;
    });
  }

  /** Pepr's second argument, with its limits on retries, is accepted and not needed. */
  Watch(callback: (object: T, phase: WatchPhase) => unknown, _settings?: object): Watcher<T> {
    return new Watcher(
      { kind: this.#kind, plural: this.#plural, selectors: { ...this.#selectors } },
      callback,
      this.#hostOf,
    );
  }

  #call<Result>(
    work: (api: ApiClient, options: WriteOptions & { fieldManager: string }) => Promise<Result>,
  ): Promise<Result> {
    return withK8sErrors(async () => {
      const [host, capability] = [this.#hostOf(), currentCapability()];
      const api = reportingCalls(apiClientOf(host), host, capability, this.#plural);
      return work(api, {
        dryRun: isDryRun() || !isEnforcing(host),
        fieldManager: fieldManagerOf(capability, host.id),
      });
    });
  }

  /** What a connected `Get` reads in place of the API server. A write is never based on it. */
  #viewToRead(): ClusterView | undefined {
    const { connection, cluster } = this.#hostOf();
    if (!connection) return undefined;
    const view = dryRunView() ?? cluster;
    return view !== cluster || isCached(this.#kind, currentCapability()?.needs) ? view : undefined;
  }

  /** Refuses a selection that is wider than its caller can have meant. */
  async #selectedForDeletion(api: ApiClient): Promise<KubeObject[]> {
    if (this.#missing)
      throw new InputError(`K8s(): Delete is refused, since ${this.#missing} in its filters has no value`);
    const { namespace } = this.#selectors;
    if (namespace && (await api.resourceOf(this.#kind))?.namespaced === false)
      throw new InputError(
        `K8s(): Delete is refused, since a ${this.#kind.kind} is in no namespace, and so not in ${namespace}`,
      );
    return (await api.select(this.#kind, this.#selectors)).items;
  }

  #patch(address: ObjectAddress, patch: Patch, subresource?: string): Promise<T> {
    return this.#call((api, options) => api.patch<T>(address, patch, { ...options, subresource }));
  }

  async #existing(api: ApiClient, name: string | undefined): Promise<KubeObject> {
    const address = this.#addressOf(name);
    const object = await api.get(address);
    if (!object) throw notFound(address, (await api.resourceOf(this.#kind))?.resource);
    return object;
  }

  #addressOf(target?: unknown): ObjectAddress {
    return addressOf(this.#complete(typeof target === "string" ? { metadata: { name: target } } : target));
  }

  /** Fills in what the class and the filters say. */
  #complete(given: unknown): KubeObject {
    const object = (given ?? {}) as KubeObject;
    const metadata = { ...object.metadata };
    for (const field of ["name", "namespace"] as const) {
      const [own, filtered] = [metadata[field], this.#selectors[field]];
      if (own && filtered && own !== filtered)
        throw new InputError(`K8s(): the ${field} is ${own}, but the filters say ${filtered}`);
      if (!own && filtered) metadata[field] = filtered;
    }
    return { ...object, apiVersion: apiVersionOf(this.#kind), kind: this.#kind.kind, metadata };
  }
}
