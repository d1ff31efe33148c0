import { cloneJson, type Draft, type KubeObject, setOwn } from "@pratique/core";

/**
 * A draft that borrows all but its metadata until a mutator asks for the whole object. Most only set labels and
 * annotations, and what was never copied need not be compared either.
 */
export class WorkingCopy implements Draft {
  isReinvocation = false;
  partial: KubeObject = {};
  #borrows = true;
  readonly #source: KubeObject;
  readonly #original: KubeObject;

  /** `original` is the request's object, from which the patch will be the difference. */
  constructor(source: KubeObject, original: KubeObject) {
    this.#source = source;
    this.#original = original;
    for (const key in source) setOwn(this.partial, key, key === "metadata" ? cloneJson(source[key]) : source[key]);
  }

  get object(): KubeObject {
    const object = this.partial;
    if (this.#borrows) for (const key in object) if (key !== "metadata") setOwn(object, key, cloneJson(object[key]));
    this.#borrows = false;
    return object;
  }

  /** A spread of `partial`, or of the request's object, brings parts along that no later edit may reach. */
  set object(given: KubeObject) {
    const object = given === this.#original ? cloneJson(given) : given;
    for (const key in object) {
      const part = object[key];
      if (typeof part === "object" && part !== null && (part === this.#source[key] || part === this.#original[key])) {
        setOwn(object, key, cloneJson(part));
      }
    }
    this.partial = object;
    this.#borrows = false;
  }
}
