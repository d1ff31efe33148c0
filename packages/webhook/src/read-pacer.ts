export interface Paced {
  readonly incoming: { pause(): unknown; resume(): unknown };
  /** The body with the fewest goes on first. */
  readonly unreadBytes: number;
}

/** About a millisecond's decryption. */
const BYTES_PER_TURN = 2 ** 20;
/** Each gives a read or two, of 64 KiB, before it can be paused again. */
const RESUMED_PER_TURN = 8;

/**
 * Bounds what is read of large bodies in one turn of the event loop. Node would read up to 2 MiB from every socket, so
 * beside 200 uploads each turn would take half a second, and an ordinary call needs several turns.
 */
export class ReadPacer {
  readonly #paused = new Set<Paced>();
  #bytes = 0;
  #isTurnEnding = false;

  noteRead(body: Paced, bytes: number): void {
    this.#endTurnLater();
    this.#bytes += bytes;
    if (this.#bytes <= BYTES_PER_TURN) return;
    body.incoming.pause();
    this.#paused.add(body);
  }

  #endTurnLater(): void {
    if (this.#isTurnEnding) return;
    this.#isTurnEnding = true;
    setImmediate(() => this.#endTurn());
  }

  /** Nothing waits for a body that was resumed, so a slow client holds no place. */
  #endTurn(): void {
    this.#isTurnEnding = false;
    this.#bytes = 0;
    for (const body of [...this.#paused].sort((a, b) => a.unreadBytes - b.unreadBytes).slice(0, RESUMED_PER_TURN)) {
      this.#paused.delete(body);
      body.incoming.resume();
    }
    if (this.#paused.size > 0) this.#endTurnLater();
  }
}
