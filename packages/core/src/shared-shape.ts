/**
 * A shallow copy with the hidden class of every other such copy that has the same keys. V8 gives each result of a spread
 * one of its own, which slows down every read in code that goes through many, as the runner does through policies.
 */
export function withSharedShape<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object)) as T;
}
