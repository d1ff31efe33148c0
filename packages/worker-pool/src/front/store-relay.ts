import type { SharedStores } from "@pratique/capability/shared-stores";
import type { ChannelToThread } from "../protocol.js";

/** Links a thread to the Stores that it opens, until `signal` aborts. */
export function relayStores(channel: ChannelToThread, stores: SharedStores, signal: AbortSignal): void {
  const links = new Map<number, (message: unknown) => void>();
  channel.handle({
    openStore(link, firstMessage) {
      const post = (message: unknown): void => channel.post("storeMessage", link, message);
      links.set(link, stores.open(firstMessage, post, signal));
    },
    storeMessage: (link, message) => links.get(link)?.(message),
  });
}
