import type { ClusterView } from "./cluster-view.js";
import type { Logger } from "./logger.js";
import type { Context, Trace } from "./plugin.js";
import type { PolicyResult } from "./policy-result.js";

/** The context of one policy in one call. Its signal is made only if the policy asks for it. */
export class PolicyContext implements Context {
  #controller?: AbortController;
  /** Why the policy said that it does not apply. */
  skipped: string | undefined;

  constructor(
    readonly cluster: ClusterView,
    readonly log: Logger,
    readonly trace: Trace | undefined,
    readonly isAdvisory: boolean,
    readonly allowances?: Context["allowances"],
  ) {}

  skip(reason: string): void {
    this.skipped = reason;
  }

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  abort(reason: Error): void {
    (this.#controller ??= new AbortController()).abort(reason);
  }
}

export function traceInto({ notes }: PolicyResult): Trace {
  return {
    note(text) {
      if (!notes.includes(text)) notes.push(text);
    },
  };
}
