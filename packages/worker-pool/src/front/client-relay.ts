import { type KubeClient, onAbort, parseJson } from "@pratique/core";
import type { ChannelToThread } from "../protocol.js";

type Method = (...args: unknown[]) => unknown;

/** Makes a thread's calls to the API server. Those under way when `signal` aborts are cut off. */
export function relayClient(channel: ChannelToThread, client: KubeClient, signal: AbortSignal): void {
  const open = new Map<number, { life: AbortController; items?: AsyncIterator<unknown> }>();
  const cancel = (id: number): void => {
    open.get(id)?.life.abort();
    open.delete(id);
  };
  onAbort(signal, () => [...open.keys()].forEach(cancel));
  channel.handle({
    async request(id, method, text) {
      const request: NonNullable<ReturnType<typeof open.get>> = { life: new AbortController() };
      open.set(id, request);
      try {
        const args = parseJson(text, Infinity) as unknown[];
        const options = { ...(args.pop() as object), signal: request.life.signal };
        const result = await (client[method as keyof KubeClient] as Method)(...args, options);
        if (method !== "pages" && method !== "watch") return result;
        request.items = (result as AsyncIterable<unknown>)[Symbol.asyncIterator]();
        return undefined;
      } finally {
        if (!request.items) open.delete(id);
      }
    },
    next: async (id) => (await open.get(id)?.items?.next()) ?? { done: true, value: undefined },
    cancel,
  });
}
