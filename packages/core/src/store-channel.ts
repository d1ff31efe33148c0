/** A worker thread's way to the Stores that the main thread keeps. Only `@pratique/capability` reads the messages. */
export interface StoreChannel {
  /** The link lasts as long as the thread. */
  open(firstMessage: unknown, onMessage: (message: unknown) => void): StoreLink;
}

export interface StoreLink {
  /** Sends what `take` gives before the thread next answers a review, or stops. It replaces a `take` that is waiting. */
  queue(take: () => unknown): void;
  /** Sends it earlier: once the code that is running has returned. */
  flushSoon(): void;
}
