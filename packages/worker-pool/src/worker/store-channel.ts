import type { StoreChannel, StoreLink } from "@pratique/core";
import type { ChannelToFront } from "../protocol.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** It shares the port of the reviews, so a request sees what any request answered before it wrote to a Store. */
export class ThreadStoreChannel implements StoreChannel {
  readonly #listeners: ((message: unknown) => void)[] = [];
  readonly #due = new Map<number, () => unknown>();
  #isFlushDue = false;

  constructor(private readonly channel: ChannelToFront) {
    channel.handle({ storeMessage: (link, message) => this.#listeners[link]?.(message) });
  }

  open(firstMessage: unknown, onMessage: (message: unknown) => void): StoreLink {
    const link = this.#listeners.push(onMessage) - 1;
    // Without a timer, a thread that has no cluster would take this for a wait that can never end.
    const waiting = setTimeout(() => undefined, LONGEST_TIMER_MS);
    void this.channel.call("openStore", link, firstMessage).finally(() => clearTimeout(waiting));
    return {
      queue: (take) => void this.#due.set(link, take),
      flushSoon: () => {
        if (this.#isFlushDue) return;
        this.#isFlushDue = true;
        queueMicrotask(() => {
          this.#isFlushDue = false;
          this.flush();
        });
      },
    };
  }

  flush(): void {
    if (this.#due.size === 0) return;
    for (const [link, take] of this.#due) this.channel.post("storeMessage", link, take());
    this.#due.clear();
  }
}
