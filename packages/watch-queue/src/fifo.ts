interface Link<T> {
  value: T;
  next?: Link<T>;
}

/** A queue with constant-time steps. Taking the first of a long array, or of a `Set`, is not. */
export class Fifo<T> {
  #first: Link<T> | undefined;
  #last: Link<T> | undefined;

  get isEmpty(): boolean {
    return this.#first === undefined;
  }

  push(value: T): void {
    const link = { value };
    if (this.#last) this.#last.next = link;
    else this.#first = link;
    this.#last = link;
  }

  shift(): T | undefined {
    const link = this.#first;
    this.#first = link?.next;
    if (!this.#first) this.#last = undefined;
    return link?.value;
  }
}
