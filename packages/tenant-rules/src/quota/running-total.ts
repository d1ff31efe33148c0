import { addTo, type Amounts, type KubeObject, type Quantity, subtractFrom } from "@pratique/core";

/**
 * The usage of a list of objects that is asked for again and again with small changes, as in a scan.
 * Only what lies between the unchanged start and end of the list is summed again.
 */
export class RunningTotal {
  readonly #total = new Map<string, Quantity>();
  #objects: readonly KubeObject[] = [];

  /** `usageOf` must always give the same answer for one object. */
  of(objects: readonly KubeObject[], usageOf: (object: KubeObject) => Amounts): Amounts {
    const before = this.#objects;
    const shorter = Math.min(before.length, objects.length);
    let [head, tail] = [0, 0];
    while (head < shorter && before[head] === objects[head]) head++;
    while (head + tail < shorter && before[before.length - 1 - tail] === objects[objects.length - 1 - tail]) tail++;

    // Measured first, so that an object which cannot be measured leaves the total as it was.
    const [gone, come] = [before, objects].map((list) => list.slice(head, list.length - tail).map(usageOf));
    for (const usage of gone ?? []) subtractFrom(this.#total, usage);
    for (const usage of come ?? []) addTo(this.#total, usage);
    this.#objects = objects;
    return this.#total;
  }
}
