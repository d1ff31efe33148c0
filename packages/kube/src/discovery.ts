import {
  type ApiResource,
  apiVersionOf,
  type GroupVersionKind,
  isKubeError,
  isRecord,
  type RequestOptions,
  unlessAborted,
} from "@pratique/core";
import { groupVersionPath, segment } from "./paths.js";
import { badReply } from "./replies.js";
import type { Transport } from "./transport.js";

interface Listed {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs?: string[];
}

type GroupVersion = Omit<GroupVersionKind, "kind">;

/** What the cluster serves, learnt one group version at a time, so that a broken aggregated API affects only itself. */
export class Discovery {
  readonly #known = new Map<string, ApiResource[]>();
  readonly #reading = new Map<string, Promise<ApiResource[]>>();

  constructor(private readonly transport: Transport) {}

  async resourceOf(kind: GroupVersionKind, options: RequestOptions = {}): Promise<ApiResource | undefined> {
    const isWanted = (resource: ApiResource): boolean => resource.kind === kind.kind;
    const known = this.#known.get(apiVersionOf(kind))?.find(isWanted);
    return known ?? (await this.#read(kind, options)).find(isWanted);
  }

  async groups(options: RequestOptions = {}): Promise<string[]> {
    return ["", ...(await this.#listAt<{ name: string }>("/apis", "groups", options)).map(({ name }) => name)];
  }

  async resourcesIn(group: string, options: RequestOptions = {}): Promise<ApiResource[]> {
    const versions =
      group === ""
        ? [{ version: "v1" }]
        : await this.#listAt<GroupVersion>(`/apis/${segment("group", group)}`, "versions", options);
    return (await Promise.all(versions.map(({ version }) => this.#read({ group, version }, options)))).flat();
  }

  /** For when a path that discovery gave has gone, as it does with its CustomResourceDefinition. */
  forget(groupVersion: GroupVersion): void {
    this.#known.delete(apiVersionOf(groupVersion));
  }

  /** Callers share one request, so the signal of one must not end it. */
  #read(groupVersion: GroupVersion, { signal, timeoutMs }: RequestOptions): Promise<ApiResource[]> {
    const key = apiVersionOf(groupVersion);
    let reading = this.#reading.get(key);
    if (!reading) {
      reading = this.#listAt<Listed>(groupVersionPath(groupVersion), "resources", { timeoutMs })
        .then((listed) => {
          const resources = toResources(groupVersion, listed);
          if (resources.length > 0) this.#known.set(key, resources);
          else this.#known.delete(key);
          return resources;
        })
        .finally(() => this.#reading.delete(key));
      this.#reading.set(key, reading);
    }
    return unlessAborted(reading, signal);
  }

  async #listAt<T>(path: string, field: string, options: RequestOptions): Promise<T[]> {
    try {
      const reply = await this.transport.request("GET", path, options);
      if (!isRecord(reply)) throw badReply(`GET ${path}`, "the reply is not a discovery document");
      return (reply[field] ?? []) as T[];
    } catch (error) {
      if (isKubeError(error, "NotFound")) return [];
      throw error;
    }
  }
}

function toResources({ group, version }: GroupVersion, listed: Listed[]): ApiResource[] {
  return listed
    .filter(({ name }) => !name.includes("/"))
    .map(({ name: resource, kind, namespaced, verbs }) => {
      const below = listed.filter(({ name }) => name.startsWith(`${resource}/`));
      return {
        group,
        version,
        kind,
        resource,
        namespaced,
        verbs,
        subresources: below.map(({ name }) => name.slice(resource.length + 1)),
      };
    });
}
