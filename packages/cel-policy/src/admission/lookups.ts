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

/** Thrown through an evaluation that needs an answer which is still on its way. */
class Pending extends Error {
  constructor(readonly arrival: Promise<unknown>) {
    super("waiting for the cluster");
  }
}

/** Answers that had to be waited for. All the policies of a request share them, so each question is asked once. */
const awaited = new WeakMap<AdmissionRequest, Map<string, () => unknown>>();

/** The cluster, for CEL, which cannot wait. */
export class Lookups {
  readonly cluster: ClusterView;
  readonly trace: Context["trace"];
  /** For all that one binding evaluates for the request, with every param and after every wait. */
  readonly meter = new WorkMeter();

  constructor(
    readonly request: AdmissionRequest,
    private readonly context: Pick<Context, "cluster" | "signal" | "trace">,
  ) {
    this.cluster = context.cluster;
    this.trace = context.trace;
  }

  /** Runs `work`, which must have no effects, afresh whenever an answer that it lacked has come. */
  settle<T>(work: () => T): MaybePromise<T> {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Pending)) throw error;
      const { signal } = this.context;
      return error.arrival.then(() => {
        signal.throwIfAborted();
        return this.settle(work);
      });
    }
  }

  get(kind: GroupVersionKind, name: string, namespace?: string): KubeObject | undefined {
    return this.#answer(["get", kind, name, namespace], () => this.cluster.get(kind, name, namespace));
  }

  list(kind: GroupVersionKind, namespace?: string): readonly KubeObject[] {
    return this.#answer(["list", kind, namespace], () => this.cluster.list(kind, namespace));
  }

  resourceOf(kind: GroupVersionKind): ApiResource | undefined {
    return this.#answer(["resourceOf", kind], () => this.cluster.resourceOf(kind));
  }

  authorize(attributes: AccessAttributes): AccessDecision {
    return this.#answer(["authorize", attributes], () => this.cluster.authorize(attributes));
  }

  #answer<T>(question: unknown[], ask: () => MaybePromise<T>): T {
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
