import { cloneJson, type Draft, type KubeObject, setOwn } from "@pratique/core";

/**
 * A draft that borrows all but its metadata until a mutator asks for the whole object. Most only set labels and
 * annotations, and what was never copied need not be compared either.
 */
export class WorkingCopy implements Draft {
  isReinvocation = false;
  partial: KubeObject = {};
  #borrows = true;

  constructor(source: KubeObject) {
    for (const key in source) setOwn(this.partial, key, key === "metadata" ? cloneJson(source[key]) : source[key]);
  }

  get object(): KubeObject {
    const object = this.partial;
    if (this.#borrows) for (const key in object) if (key !== "metadata") setOwn(object, key, cloneJson(object[key]));
    this.#borrows = false;
    return object;
  }

  set object(object: KubeObject) {
    this.partial = object;
    this.#borrows = false;
  }
}
