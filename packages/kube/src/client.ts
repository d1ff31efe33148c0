import {
  addressOf,
  type ApiResource,
  apiVersionOf,
  type Clock,
  type DeleteOptions,
  type GroupVersionKind,
  isKubeError,
  isRecord,
  type KubeClient,
  KubeError,
  type KubeObject,
  type ObjectAddress,
  type ObjectList,
  type ObjectPage,
  type PageOptions,
  type Patch,
  type RawOptions,
  type ReadOptions,
  type RequestOptions,
  type Selection,
  systemClock,
  type WatchEvent,
  type WatchOptions,
  type WriteOptions,
} from "@pratique/core";
import { Discovery } from "./discovery.js";
import type { Endpoint } from "./endpoint.js";
import { collectionPath, objectPath, withQuery } from "./paths.js";
import { badReply, badRequest } from "./replies.js";
import { Transport } from "./transport.js";

export interface ClientOptions {
  /** Who its writes are recorded as, and its User-Agent. By default `pratique`. */
  fieldManager?: string;
  /** For each request. By default 30 s. */
  timeoutMs?: number;
  /** How many objects a list asks for at a time. By default 500. */
  pageSize?: number;
  clock?: Clock;
}

interface Page {
  items: KubeObject[] | null;
  metadata: { resourceVersion?: string; continue?: string; remainingItemCount?: number };
}

const PATCH_TYPES = {
  json: "application/json-patch+json",
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
};

/** How long a watch may outlive its `timeoutSeconds` before its connection is taken for dead. */
const WATCH_GRACE_MS = 3000;

/** The `KubeClient` for a real API server. It opens no connection before its first call. */
export class HttpKubeClient implements KubeClient {
  readonly #transport: Transport;
  readonly #discovery: Discovery;
  readonly #fieldManager: string;
  readonly #pageSize: number;

  constructor(endpoint: Endpoint, options: ClientOptions = {}) {
    const { fieldManager = "pratique", timeoutMs = 30_000, pageSize = 500, clock = systemClock } = options;
    this.#transport = new Transport(endpoint, clock, timeoutMs, fieldManager);
    this.#discovery = new Discovery(this.#transport);
    this.#fieldManager = fieldManager;
    this.#pageSize = pageSize;
  }

  async get<T = KubeObject>(address: ObjectAddress, options: ReadOptions = {}): Promise<T | undefined> {
    const path = await this.#pathOf(address, options);
    return (await this.#call(address.kind, "GET", path, options).catch(unlessNotFound)) as T | undefined;
  }

  async list<T = KubeObject>(kind: GroupVersionKind, options?: Selection & RequestOptions): Promise<ObjectList<T>> {
    const list: ObjectList<T> = { items: [], resourceVersion: "" };
    for await (const { items, resourceVersion } of this.pages<T>(kind, options)) {
      for (const item of items) list.items.push(item);
      list.resourceVersion = resourceVersion;
    }
    return list;
  }

  async *pages<T = KubeObject>(kind: GroupVersionKind, options: PageOptions = {}): AsyncIterable<ObjectPage<T>> {
    const { namespace, labelSelector, fieldSelector } = options;
    const path = collectionPath(await this.#served(kind, options), namespace);
    const apiVersion = apiVersionOf(kind);
    let next: string | undefined;
    do {
      const query = { labelSelector, fieldSelector, limit: options.pageSize ?? this.#pageSize, continue: next };
      const page = await this.#call(kind, "GET", withQuery(path, query), options).catch((error: unknown) => {
        const token = options.outlastsSnapshot && isKubeError(error, "Expired") && error.status?.metadata?.continue;
        if (!token) throw error;
        return this.#call(kind, "GET", withQuery(path, { ...query, continue: token }), options);
      });
      if (!isPage(page)) throw badReply(`GET ${path}`, "the reply is not a list");
      const { resourceVersion = "", remainingItemCount: remaining = 0 } = page.metadata;
      next = page.metadata.continue;
      // The items of a built-in kind's list do not say what they are.
      const items = (page.items ?? []).map((item) => ({ apiVersion, kind: kind.kind, ...item }) as T);
      yield { items, resourceVersion, remaining };
    } while (next);
  }

  async watch(kind: GroupVersionKind, options: WatchOptions): Promise<AsyncIterable<WatchEvent>> {
    const { namespace, labelSelector, fieldSelector, resourceVersion, timeoutSeconds, signal } = options;
    const query = {
      watch: true,
      allowWatchBookmarks: true,
      labelSelector,
      fieldSelector,
      resourceVersion,
      timeoutSeconds,
    };
    const path = withQuery(collectionPath(await this.#served(kind, options), namespace), query);
    return this.#transport.stream(path, timeoutSeconds * 1000 + WATCH_GRACE_MS, signal);
  }

  async create<T = KubeObject>(object: KubeObject, options: WriteOptions = {}): Promise<T> {
    const { kind, namespace = "" } = addressOf(object);
    return this.#write(kind, "POST", collectionPath(await this.#served(kind, options), namespace), object, options);
  }

  async post<T = KubeObject>(
    address: ObjectAddress,
    subresource: string,
    body: object,
    options?: WriteOptions,
  ): Promise<T> {
    return this.#write(address.kind, "POST", await this.#pathOf(address, { ...options, subresource }), body, options);
  }

  async update<T = KubeObject>(object: KubeObject, options: WriteOptions = {}): Promise<T> {
    const address = addressOf(object);
    return this.#write(address.kind, "PUT", await this.#pathOf(address, options), object, options);
  }

  async apply<T = KubeObject>(object: KubeObject, options: WriteOptions & { force?: boolean } = {}): Promise<T> {
    const address = addressOf(object);
    const path = await this.#pathOf(address, options);
    return this.#write(address.kind, "PATCH", path, object, {
      ...options,
      contentType: "application/apply-patch+yaml",
    });
  }

  async patch<T = KubeObject>(address: ObjectAddress, { type, body }: Patch, options: WriteOptions = {}): Promise<T> {
    const path = await this.#pathOf(address, options);
    return this.#write(address.kind, "PATCH", path, body, { ...options, contentType: PATCH_TYPES[type] });
  }

  async delete(address: ObjectAddress, options: DeleteOptions = {}): Promise<boolean> {
    const { signal, timeoutMs, dryRun, ...rest } = options;
    const body = { apiVersion: "v1", kind: "DeleteOptions", ...rest, dryRun: dryRun ? ["All"] : undefined };
    const path = await this.#pathOf(address, options);
    return (
      (await this.#call(address.kind, "DELETE", path, { signal, timeoutMs, body }).catch(unlessNotFound)) !== undefined
    );
  }

  resourceOf(kind: GroupVersionKind, options?: RequestOptions): Promise<ApiResource | undefined> {
    return this.#discovery.resourceOf(kind, options);
  }

  groups(options?: RequestOptions): Promise<string[]> {
    return this.#discovery.groups(options);
  }

  resourcesIn(group: string, options?: RequestOptions): Promise<ApiResource[]> {
    return this.#discovery.resourcesIn(group, options);
  }

  async request(method: string, path: string, options?: RawOptions): Promise<unknown> {
    if (!path.startsWith("/")) throw badRequest(`the path "${path}" must start with /`);
    return this.#transport.request(method, path, options);
  }

  /** Closes its connections, those of open watches included. */
  close(): void {
    this.#transport.close();
  }

  async #served(kind: GroupVersionKind, options: RequestOptions): Promise<ApiResource> {
    const resource = await this.resourceOf(kind, options);
    if (resource) return resource;
    throw new KubeError(`the cluster does not serve ${kind.kind} in ${apiVersionOf(kind)}`, {
      code: 404,
      reason: "KindNotServed",
    });
  }

  async #pathOf({ kind, name, namespace }: ObjectAddress, options: ReadOptions): Promise<string> {
    return objectPath(await this.#served(kind, options), name, namespace, options.subresource);
  }

  async #write<T>(
    kind: GroupVersionKind,
    method: string,
    path: string,
    body: unknown,
    options: WriteOptions & RawOptions & { force?: boolean } = {},
  ): Promise<T> {
    const { fieldManager = this.#fieldManager, fieldValidation, dryRun, force } = options;
    const query = { fieldManager, fieldValidation, force, dryRun: dryRun ? "All" : undefined };
    return (await this.#call(kind, method, withQuery(path, query), { ...options, body })) as T;
  }

  async #call(kind: GroupVersionKind, method: string, path: string, options: RawOptions): Promise<unknown> {
    try {
      const reply = await this.#transport.request(method, path, options);
      if (isRecord(reply)) return reply;
      throw badReply(`${method} ${path}`, "the reply is not a JSON object");
    } catch (error) {
      // A missing object is named in the reply. Otherwise it is the path that is missing.
      if (isKubeError(error, "NotFound") && !error.status?.details?.name) {
        this.#discovery.forget(kind);
        await this.#served(kind, options);
      }
      throw error;
    }
  }
}

function isPage(reply: unknown): reply is Page {
  return isRecord(reply) && isRecord(reply.metadata) && (reply.items === null || Array.isArray(reply.items));
}

function unlessNotFound(error: unknown): undefined {
  if (!isKubeError(error, "NotFound")) throw error;
}
