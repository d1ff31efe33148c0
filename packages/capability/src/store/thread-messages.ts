import type { Edit, KeyEdit } from "./contents.js";
import type { StorePlace } from "./resource.js";

/** A worker thread's first message to the main thread about a Store. */
export interface OpeningMessage {
  place: StorePlace;
  /** With no cluster, the first thread to open a Store says what it starts with. */
  initial?: ReadonlyMap<string, string>;
}

/** Each later one: the writes that were made in one go. */
export interface WriteMessage {
  /** One that is awaited has a number, which its outcome repeats. */
  writes: [edit: Edit, awaited?: number][];
}

/** What the main thread sends back. */
export type MainMessage =
  /** The time until which the Store is known to be current. It is in shared memory, so that it runs out by itself. */
  | { type: "opened"; freshUntil: BigInt64Array }
  | { type: "status"; isSettled: boolean; lastFailure: string | undefined }
  /** This thread's oldest batch of writes has come. From here on, `pending` accounts for it. */
  | { type: "received" }
  /** Another thread's writes. */
  | { type: "written"; edits: Edit[] }
  /** What has changed in the stored data, if that has loaded, and all the plain writes that are still on their way. */
  | { type: "settled"; changes: KeyEdit[] | undefined; pending: Edit[] }
  /** A text says why the write was refused. There is none if it has taken too long. */
  | { type: "outcome"; awaited: number; outcome: boolean | string | undefined };
