import {
  type KubeClient,
  type KubeObject,
  type ObjectList,
  type ObjectPage,
  onAbort,
  type RequestOptions,
  stringifyJson,
  unlessAborted,
  type WatchEvent,
} from "@pratique/core";
import type { ChannelToFront } from "../protocol.js";

/** Has the front make its calls, so that a thread needs no credentials, connections or discovery of its own. */
export function threadClient(channel: ChannelToFront): KubeClient {
  let lastId = 0;

  async function send<T>(id: number, method: string, args: unknown[], options: RequestOptions = {}): Promise<T> {
    const { signal } = options;
    signal?.throwIfAborted();
    const answer = channel.call("request", id, method, stringifyJson([...args, dataOf(options)]));
    const stopListening = onAbort(signal, () => channel.post("cancel", id));
    return (await unlessAborted(answer, signal).finally(stopListening)) as T;
  }
  const request = <T>(method: string, args: unknown[], options?: RequestOptions): Promise<T> =>
    send(++lastId, method, args, options);

  async function open<T>(method: string, args: unknown[], options?: RequestOptions): Promise<AsyncIterable<T>> {
    const id = ++lastId;
    await send(id, method, args, options);
    const cancel = (): void => channel.post("cancel", id);
    const stopListening = onAbort(options?.signal, cancel);
    return (async function* () {
      try {
        for (;;) {
          const next = await unlessAborted(channel.call("next", id), options?.signal);
          if (next.done) return;
          yield next.value as T;
        }
      } finally {
        stopListening();
        cancel();
      }
    })();
  }

  const client: KubeClient = {
    get: (address, options) => request("get", [address], options),
    // Page by page, so that the front is never busy for long.
    async list<T = KubeObject>(...args: Parameters<KubeClient["list"]>): Promise<ObjectList<T>> {
      const list = { items: [] as T[], resourceVersion: "" };
      for await (const { items, resourceVersion } of client.pages<T>(...args)) {
        for (const item of items) list.items.push(item);
        list.resourceVersion = resourceVersion;
      }
      return list;
    },
    async *pages<T = KubeObject>(...[kind, options]: Parameters<KubeClient["pages"]>): AsyncGenerator<ObjectPage<T>> {
      yield* await open<ObjectPage<T>>("pages", [kind], options);
    },
    watch: (kind, options) => open<WatchEvent>("watch", [kind], options),
    create: (object, options) => request("create", [object], options),
    post: (address, subresource, body, options) => request("post", [address, subresource, body], options),
    update: (object, options) => request("update", [object], options),
    apply: (object, options) => request("apply", [object], options),
    patch: (address, patch, options) => request("patch", [address, patch], options),
    delete: (address, options) => request("delete", [address], options),
    resourceOf: (kind, options) => request("resourceOf", [kind], options),
    groups: (options) => request("groups", [], options),
    resourcesIn: (group, options) => request("resourcesIn", [group], options),
    request: (method, path, options) => request("request", [method, path], options),
  };
  return client;
}

/** Callers pass whatever has the right members, such as a whole host. */
function dataOf(options: object): object {
  const isData = ([name, value]: [string, unknown]): boolean =>
    typeof value !== "object" || name === "body" || name === "preconditions";
  return Object.fromEntries(Object.entries(options).filter(isData));
}
