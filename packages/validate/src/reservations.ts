import {
  attributeFindings,
  type Inquiry,
  isAllowed,
  isPromise,
  type MaybePromise,
  messageOf,
  PolicyContext,
  type PolicyFinding,
  type Reservation,
  type Validator,
  type Verdict,
} from "@pratique/core";
import type { Selected } from "@pratique/matcher";

interface Held {
  policy: Validator;
  reservation: Reservation | undefined;
}

/** A policy whose selectors failed has had its `onError` already, and is not known to apply. */
export function reserves({ policy, error }: Selected<Validator>): boolean {
  return policy.reserve !== undefined && !error;
}

/** Adds the reservations' findings to `verdict`. At the first denial it stops, and gives back what has been taken. */
export function reserveAll(
  selected: readonly Selected<Validator>[],
  verdict: Verdict,
  inquiry: Inquiry,
  held: Held[] = [],
): MaybePromise<Verdict> {
  for (const [i, one] of selected.entries()) {
    if (!isAllowed(verdict)) break;
    const answer = reserves(one) ? reserve(one.policy, inquiry, held) : [];
    if (isPromise(answer)) {
      return answer.then((findings) =>
        reserveAll(selected.slice(i + 1), { findings: [...verdict.findings, ...findings] }, inquiry, held),
      );
    }
    for (const finding of answer) verdict.findings.push(finding);
  }
  if (isAllowed(verdict) || !held.some(({ reservation }) => reservation?.release !== undefined)) return verdict;
  // Awaited, so that whoever hears the denial finds the places free.
  const answer = (): Verdict => verdict;
  return inquiry.limit(Promise.all(held.map((one) => release(one, inquiry)))).then(answer, answer);
}

/** Never throws or rejects. */
function reserve(policy: Validator, inquiry: Inquiry, held: Held[]): MaybePromise<PolicyFinding[]> {
  const keep = (reservation: Reservation | undefined): PolicyFinding[] => {
    held.push({ policy, reservation });
    return attributeFindings(policy, reservation?.findings ?? []);
  };
  try {
    const context = new PolicyContext(inquiry);
    const answer = policy.reserve?.(inquiry.request, context);
    if (!isPromise(answer)) return keep(answer);
    const releaseLate = (failure: unknown): never => {
      answer.then((reservation) => release({ policy, reservation }, inquiry)).catch(() => undefined);
      throw failure;
    };
    return context
      .settle(answer)
      .then(keep, releaseLate)
      .catch((failure: unknown) => inquiry.fail(policy, failure));
  } catch (failure) {
    return inquiry.fail(policy, failure);
  }
}

async function release({ policy, reservation }: Held, { request, surroundings }: Inquiry): Promise<void> {
  try {
    await reservation?.release?.();
  } catch (error) {
    const fields = { uid: request.uid, policy: policy.name, reason: messageOf(error) };
    surroundings.log.warn(fields, "a reservation could not be released");
  }
}
