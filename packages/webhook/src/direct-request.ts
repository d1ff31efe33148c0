import { IncomingMessage } from "node:http";

export interface BodyReader {
  receive(chunk: Buffer): void;
  complete(): void;
}

/**
 * A request that can hand its body over straight from Node's parser. The stream in between, with its ticks and events,
 * is a seventh of what a bare HTTPS server spends on a review.
 */
export class DirectRequest extends IncomingMessage {
  #isDiverted = false;
  #reader: BodyReader | undefined;

  /** Call it as the request arrives. From then on the stream gives nothing but its errors. */
  divertTo(reader: BodyReader): void {
    this.#isDiverted = true;
    this.#reader = reader;
  }

  override push(chunk: Buffer | null): boolean {
    const reader = this.#reader;
    if (!reader) return super.push(chunk);
    if (chunk) {
      reader.receive(chunk);
    } else {
      this.#reader = undefined;
      reader.complete();
    }
    return true;
  }

  /** Node resumes a request once it is answered, to drain the stream. */
  override resume(): this {
    return this.#isDiverted ? this : super.resume();
  }
}
