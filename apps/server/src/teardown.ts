import type { MaybePromise } from "@pratique/core";

/** Stops what was started, the latest first. */
export class Teardown {
  readonly #steps: (() => MaybePromise<void>)[] = [];

  add(step: () => MaybePromise<void>): void {
    this.#steps.unshift(step);
  }

  async run(): Promise<void> {
    for (const step of this.#steps.splice(0)) await step();
  }
}
