/** A worker thread's way to the Stores that the main thread keeps. Only `@pratique/capability` reads the messages. */
export interface StoreChannel {
  /** The link lasts as long as the thread. */
  open(firstMessage: unknown, onMessage: (message: unknown) => void): StoreLink;
}

export interface StoreLink {
  /** Sends what `take` gives, once the running code has returned and before any review is answered. The last call wins. */
  sendSoon(take: () => unknown): void;
}
