import { WorkMeter } from "@pratique/cel";
import {
  type AccessAttributes,
  type AccessDecision,
  type AdmissionRequest,
  type ApiResource,
  type ClusterView,
  type Context,
  type GroupVersionKind,
  isPromise,
  type KubeObject,
  type MaybePromise,
  stringifyJson,
} from "@pratique/core";
import type { ParamIndex } from "./param-index.js";

/** Thrown through an evaluation that needs an answer which is still on its way. */
class Pending extends Error {
  constructor(readonly arrival: Promise<unknown>) {
    super("waiting for the cluster");
  }
}

/** Answers that had to be waited for. All the policies of a request share them, so each question is asked once. */
const awaited = new WeakMap<AdmissionRequest, Map<string, () => unknown>>();

/** One part of a binding's work, kept across waits. */
export class Progress {
  finished: { result: unknown; stepsLeft: number } | undefined;
  #parts: Map<unknown, Progress> | undefined;

  part(key: unknown): Progress {
    let part = this.#parts?.get(key);
    if (!part) (this.#parts ??= new Map()).set(key, (part = new Progress()));
    return part;
  }
}

/** The cluster, for CEL, which cannot wait. */
export class Lookups {
  readonly cluster: ClusterView;
  readonly trace: Context["trace"];
  /** For all that one binding evaluates for the request, with every param. What a wait interrupts does not count. */
  meter = new WorkMeter();
  /** The part that is running. Without the authorizer there are only a few waits, and nothing is worth keeping. */
  progress: Progress | undefined;

  constructor(
    readonly request: AdmissionRequest,
    private readonly context: Pick<Context, "cluster" | "signal" | "trace">,
    usesAuthorizer = false,
  ) {
    this.progress = usesAuthorizer ? new Progress() : undefined;
    this.cluster = context.cluster;
    this.trace = context.trace;
  }

  /** Runs `work` afresh, on a new meter, whenever an answer that it lacked has come. */
  settle<T>(work: () => T): MaybePromise<T> {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Pending)) throw error;
      const { signal } = this.context;
      return error.arrival.then(() => {
        signal.throwIfAborted();
        this.meter = new WorkMeter();
        return this.settle(work);
      });
    }
  }

  /**
   * Runs a part of `settle`'s work that, once finished, is not run again after a wait. The meter is left as if it had
   * been, so the count is the same with and without waits.
   */
  once<T>(key: unknown, work: (lookups: Lookups) => T, within = this.progress): T {
    if (!within) return work(this);
    const { meter, progress } = this;
    const part = within.part(key);
    if (!part.finished) {
      // A meter remembers the patterns that it has paid for, which must not depend on the parts that were skipped.
      this.meter = new WorkMeter();
      this.meter.stepsLeft = meter.stepsLeft;
      this.progress = part;
      try {
        part.finished = { result: work(this), stepsLeft: this.meter.stepsLeft };
      } finally {
        this.meter = meter;
        this.progress = progress;
      }
    }
    meter.stepsLeft = Math.min(meter.stepsLeft, part.finished.stepsLeft);
    return part.finished.result as T;
  }

  get(kind: GroupVersionKind, name: string, namespace?: string): KubeObject | undefined {
    return this.answer(["get", kind, name, namespace], () => this.cluster.get(kind, name, namespace));
  }

  select(params: ParamIndex, namespace?: string): readonly KubeObject[] {
    const key = params.keyIn(namespace);
    return this.answer(["lookup", params.id, key], () => this.cluster.lookup(params.index, key));
  }

  resourceOf(kind: GroupVersionKind): ApiResource | undefined {
    return this.answer(["resourceOf", kind], () => this.cluster.resourceOf(kind));
  }

  authorize(attributes: AccessAttributes): AccessDecision {
    return this.answer(["authorize", attributes], () => this.cluster.authorize(attributes));
  }

  /** What `ask` gives, once it has. `question` is JSON that tells it from all others. */
  answer<T>(question: unknown[], ask: () => MaybePromise<T>): T {
    const known = awaited.get(this.request)?.get(stringifyJson(question));
    if (known) return known() as T;
    const answer = ask();
    if (!isPromise(answer)) return answer;

    const answers = awaited.get(this.request) ?? new Map<string, () => unknown>();
    awaited.set(this.request, answers);
    const key = stringifyJson(question);
    const rethrow = (error: unknown) => (): never => {
      throw error;
    };
    throw new Pending(
      answer.then(
        (value) => answers.set(key, () => value),
        (error: unknown) => answers.set(key, rethrow(error)),
      ),
    );
  }
}
