import {
  type AdmissionRequest,
  andThen,
  checkFindings,
  type Context,
  failureMessage,
  type Finding,
  type Invocation,
  isForSecret,
  isPromise,
  isRecord,
  jsonEqual,
  type KubeObject,
  type MaybePromise,
  messageOf,
  type Mutator,
  type PolicyFinding,
  type PolicyResult,
  type PolicyRunner,
  type Runnable,
  type Verdict,
} from "@pratique/core";
import type { PolicySelection, Selected } from "@pratique/matcher";
import { MutatorOrder } from "./mutator-order.js";
import { changedLabels, type PodOwner, podOwnerOf, selectorCheck } from "./owner-selector.js";
import { diff } from "./patch.js";
import { type ProtectedFields, protectedFieldsOf, restore } from "./protected-fields.js";
import { DecodedSecret } from "./secret-encoding.js";
import { describeChange } from "./withheld-change.js";
import { WorkingCopy } from "./working-copy.js";

/** A mutator whose overrun is survivable gets this share of the time left, so that the next ones get some too. */
const SURVIVABLE_SHARE = 0.75;
const NONE: readonly Finding[] = [];

const isSurvivable = ({ onError }: Mutator): boolean => onError === "audit" || onError === "ignore";

export interface Mutation extends Verdict {
  /** The object with the patch applied. Absent when there is no patch. It can share parts with the request's. */
  object?: KubeObject;
  /** In the modes `warn` and `audit`: the object as `enforce` would have left it. Absent if no change was withheld. */
  withheld?: KubeObject;
}

/** The mutation of one request: the object as each mutator leaves it, and at last the patch. */
export class MutationRun implements Invocation<Mutator, unknown> {
  readonly phase = "mutate";
  readonly #original: KubeObject;
  readonly #order: MutatorOrder;
  readonly #findings: PolicyFinding[] = [];
  readonly #patchable: boolean;
  readonly #annotates: boolean;
  readonly #protected: ProtectedFields | undefined;
  readonly #owner: PodOwner | undefined;
  /** The mutators that changed a label which the owner gave the Pod. One that is excepted has its draft. */
  #relabelers?: { policy: Runnable<Mutator>; withheld?: KubeObject }[];
  #running: Selected<Runnable<Mutator>> | undefined;
  /** Whether the running mutator's changes are reported and not made. */
  #withholds = false;
  /** Whether they would not be made under `enforce` either, so that the later mutators must not see them. */
  #isExcepted = false;
  /** The object before the first change that the mode withheld. */
  #beforeWithheld: KubeObject | undefined;
  /** The object with the edits that have been accepted, also those that the mode withholds. */
  #accepted: WorkingCopy;
  /** What the running mutator edits, which may be `#accepted` itself. */
  #draft: WorkingCopy;
  #secret: DecodedSecret | undefined;
  #denied = false;
  #failedStatuses?: Set<string>;
  #reported?: Set<string>;

  constructor(
    selection: PolicySelection<Runnable<Mutator>>,
    private readonly runner: PolicyRunner,
    settings: { statusAnnotations: boolean; preselects: boolean },
  ) {
    const { operation, object, oldObject, subResource } = runner.request;
    this.#original = object ?? oldObject ?? {};
    this.#draft = this.#accepted = new WorkingCopy(this.#original, this.#original);
    this.#patchable = operation === "CREATE" || operation === "UPDATE";
    this.#annotates = settings.statusAnnotations && this.#patchable && !subResource;
    this.#protected = protectedFieldsOf(runner.request);
    this.#owner = podOwnerOf(runner.request);
    this.#order = new MutatorOrder(selection, this.#original, settings.preselects);
  }

  run(): MaybePromise<Mutation> {
    while (!this.#denied) {
      const selected = (this.#running = this.#order.next(this.#object));
      if (!selected) break;
      const findings = this.runner.run(selected, this);
      if (isPromise(findings)) return findings.then((late) => (this.#report(late), this.run()));
      this.#report(findings);
    }
    const result = (): Mutation => this.runner.withExceptions(this.#result());
    return this.#denied || !this.#owner || !this.#relabelers ? result() : this.#checkSelector(this.#owner).then(result);
  }

  begin(isAdvisory: boolean, isExcepted: boolean): void {
    this.#isExcepted = isExcepted;
    this.#withholds = isAdvisory;
  }

  invoke(mutator: Mutator, request: AdmissionRequest, context: Context): MaybePromise<unknown> {
    // Working on a copy is what rolls an edit back, shows it, and cuts off an overrun. A rejection needs none of these.
    const decodes = mutator.decodeSecrets === true && isForSecret(request);
    const copies =
      isSurvivable(mutator) ||
      this.#withholds ||
      decodes ||
      (this.#protected ?? this.runner.call.results) !== undefined;
    const draft = (this.#draft = copies ? this.#copy(this.#object) : this.#accepted);
    this.#setStatus(draft.partial, mutator, "started");
    this.#secret = decodes ? new DecodedSecret(draft.object, request.oldObject) : undefined;
    if (this.#secret) draft.object = this.#secret.object;
    draft.isReinvocation = this.#order.isReinvoking;
    return mutator.mutate(draft, request, context);
  }

  accept(mutator: Mutator, answer: unknown, result: PolicyResult | undefined): readonly Finding[] {
    if (!isRecord(this.#draft.partial))
      throw new TypeError("it replaced the object with something that is not an object");
    let findings = answer === undefined ? NONE : checkFindings(answer);
    let edited = this.#secret ? this.#copy(this.#secret.encode(this.#draft.object)) : this.#draft;

    const { request, options } = this.runner;
    const before = this.#object;
    const restored =
      this.#protected && restore(this.#protected, { before, after: edited.partial, stored: request.oldObject });
    if (restored) {
      const { object, field, message, reason } = restored;
      edited = this.#copy(object);
      findings = [{ action: "warn", message, field }, ...findings];
      // The author reads the log: nobody sees the warnings that a controller gets. A scan has the result.
      const fields = { uid: request.uid, policy: mutator.name, field, reason };
      if (!result) options.log.warn(fields, "undid part of a mutation");
    }

    if (this.#owner) this.#noteRelabeling(this.#owner, edited.partial);
    if (this.#withholds) {
      const change = this.#patchable && describeChange(before, edited.partial);
      if (!change) return findings;
      if (!this.#isExcepted) {
        this.#beforeWithheld ??= before;
        this.#accepted = edited;
      }
      return [...findings, change];
    }
    this.#setStatus(edited.partial, mutator, "succeeded");
    this.#accepted = edited;
    if (result && !jsonEqual(before, edited.partial)) result.change = { before, after: edited.partial };
    return findings;
  }

  recheck(mutator: Mutator, request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]> {
    const stored = request.oldObject ?? {};
    const draft = new WorkingCopy(stored, stored);
    if (mutator.decodeSecrets && isForSecret(request)) draft.object = new DecodedSecret(draft.object, stored).object;
    return andThen(mutator.mutate(draft, request, context), (answer) => checkFindings(answer ?? NONE));
  }

  reject(mutator: Mutator, error: unknown): readonly Finding[] {
    if (isSurvivable(mutator) && !this.#withholds && mutator.statusAnnotation !== undefined) {
      (this.#failedStatuses ??= new Set()).add(mutator.statusAnnotation);
      this.#accepted = this.#copy(this.#object);
      this.#setStatus(this.#object, mutator, "warning");
    }
    return [{ action: "warn", message: failureMessage(error) }];
  }

  timeShare(mutator: Mutator): number {
    return isSurvivable(mutator) || this.#withholds ? SURVIVABLE_SHARE : 1;
  }

  /** As it stands. Only its metadata may be written. */
  get #object(): KubeObject {
    return this.#accepted.partial;
  }

  #noteRelabeling(owner: PodOwner, pod: KubeObject): void {
    const changed = changedLabels(owner, pod);
    if (!this.#running || changed.length === 0) return;
    const earlier = changedLabels(owner, this.#object);
    const { policy } = this.#running;
    const relabelers = (this.#relabelers ??= []);
    if (!this.#isExcepted) {
      if (relabelers.every(({ withheld }) => withheld)) relabelers.push({ policy });
    } else if (changed.some((key) => !earlier.includes(key))) {
      relabelers.push({ policy, withheld: pod });
    }
  }

  /** After all the mutators, since a later one may put a label back. The first to change one is held to account. */
  async #checkSelector(owner: PodOwner): Promise<void> {
    for (const { policy, withheld } of this.#relabelers ?? []) {
      const check = selectorCheck(owner, withheld ?? this.#object, this.runner.deadline);
      this.#report(await this.runner.run({ policy }, check));
    }
  }

  #copy(object: KubeObject): WorkingCopy {
    return new WorkingCopy(object, this.#original);
  }

  #report(findings: readonly PolicyFinding[]): void {
    for (const finding of findings) {
      if (this.#order.isReinvoking && this.#isRepeat(finding)) continue;
      this.#findings.push(finding);
      this.#denied ||= finding.action === "deny";
    }
  }

  #isRepeat(finding: PolicyFinding): boolean {
    const keyOf = ({ id, action, message, field }: PolicyFinding): string =>
      JSON.stringify([id, action, message, field]);
    const reported = (this.#reported ??= new Set(this.#findings.map(keyOf)));
    return reported.size === reported.add(keyOf(finding)).size;
  }

  #setStatus(object: KubeObject, { statusAnnotation: key }: Mutator, status: string): void {
    if (key === undefined || !this.#annotates || this.#withholds) return;
    const annotations = ((object.metadata ??= {}).annotations ??= {});
    annotations[key] = this.#failedStatuses?.has(key) ? "warning" : status;
  }

  #result(): Mutation {
    const findings = this.#findings;
    if (this.#denied || !this.#patchable) return { findings };
    try {
      const object = this.#beforeWithheld ?? this.#object;
      const patch = diff(this.#original, object);
      const mutation = patch.length === 0 ? { findings } : { findings, patch, object };
      return this.#beforeWithheld ? { ...mutation, withheld: this.#object } : mutation;
    } catch (error) {
      const message = `the mutated object is not JSON: ${messageOf(error)}`;
      return { findings: [...findings, { policy: "mutation", action: "deny", message }] };
    }
  }
}
