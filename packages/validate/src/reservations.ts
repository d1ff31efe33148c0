import {
  type AdmissionRequest,
  checkFindings,
  type Context,
  type Finding,
  type Invocation,
  isAllowed,
  isPromise,
  type MaybePromise,
  messageOf,
  type PolicyRunner,
  type Reservation,
  type Runnable,
  type Validator,
  type Verdict,
} from "@pratique/core";
import type { Selected } from "@pratique/matcher";

/** A policy whose selectors failed has had its `onError` already, and is not known to apply. */
export function reserves({ policy: { policy }, error }: Selected<Runnable<Validator>>): boolean {
  return policy.reserve !== undefined && !error;
}

/** Those that reserve, in the order in which they do. */
export function inReservingOrder(selected: readonly Selected<Runnable<Validator>>[]): Selected<Runnable<Validator>>[] {
  const rank = ({ policy: { policy } }: Selected<Runnable<Validator>>): number => Number(policy.reservesLast === true);
  return selected.filter(reserves).sort((a, b) => rank(a) - rank(b));
}

/** What one request has reserved. */
export class Reservations implements Invocation<Validator, Reservation | undefined> {
  readonly phase = "reserve";
  readonly #held: { validator: Validator; reservation: Reservation }[] = [];

  constructor(private readonly runner: PolicyRunner) {}

  /** Adds the reservations' findings to `verdict`. At the first denial it stops, and gives back what has been taken. */
  takeAll(selected: readonly Selected<Runnable<Validator>>[], verdict: Verdict): MaybePromise<Verdict> {
    for (const [i, one] of selected.entries()) {
      if (!isAllowed(verdict)) break;
      const answer = this.runner.run(one, this);
      if (isPromise(answer)) {
        return answer.then((more) => this.takeAll(selected.slice(i + 1), { findings: [...verdict.findings, ...more] }));
      }
      for (const finding of answer) verdict.findings.push(finding);
    }
    if (isAllowed(verdict) || this.#held.length === 0) return verdict;
    // Awaited, so that whoever hears the denial finds the places free.
    const released = Promise.all(this.#held.map(({ validator, reservation }) => this.#release(validator, reservation)));
    const answer = (): Verdict => verdict;
    return this.runner.deadline.limit(released).then(answer, answer);
  }

  invoke(validator: Validator, request: AdmissionRequest, context: Context): MaybePromise<Reservation | undefined> {
    this.runner.call.beforeReserve?.(validator.reservesIdempotently === true);
    return validator.reserve?.(request, context);
  }

  accept(validator: Validator, reservation: Reservation | undefined): readonly Finding[] {
    if (reservation?.release) this.#held.push({ validator, reservation });
    return checkFindings(reservation?.findings ?? []);
  }

  discard(validator: Validator, reservation: Reservation | undefined): void {
    if (reservation) void this.#release(validator, reservation);
  }

  async #release(validator: Validator, reservation: Reservation): Promise<void> {
    try {
      await reservation.release?.();
    } catch (error) {
      const fields = { uid: this.runner.request.uid, policy: validator.name, reason: messageOf(error) };
      this.runner.options.log.warn(fields, "a reservation could not be released");
    }
  }
}
