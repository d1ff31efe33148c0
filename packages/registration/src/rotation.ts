import { checkAuthority, checkKeyPair, issueAuthority, issueServingCertificate, type KeyPair } from "@pratique/tls";
import { type Credentials, failureOf, credentialsProblem, newToken } from "./credentials.js";

/** Each is replaced when a third of its lifetime is left. */
export interface Lifetimes {
  certificateMs: number;
  authorityMs: number;
}

const YEAR_MS = 365 * 86_400_000;
export const DEFAULT_LIFETIMES: Lifetimes = { certificateMs: YEAR_MS, authorityMs: 10 * YEAR_MS };

/** On the Secret, `certificate` or `authority` asks for that rotation now. */
export const ROTATE_ANNOTATION = "pratique.dev/rotate";

export interface Issuing {
  now: number;
  /** What the serving certificate must cover. Empty if every replica brings its own. */
  names: readonly string[];
  lifetimes: Lifetimes;
}

export interface Situation extends Issuing {
  /** Every replica and both configurations have held these credentials for long enough that the API server does too. */
  isSettled: boolean;
  requested?: string;
}

/** A rotation adds a token, with or without a CA, switches to it, and drops the old one. No step begins before the last has settled. */
export type Step = "add" | "switch" | "drop" | "renew";

export function nextStep(credentials: Credentials, situation: Situation): Step | undefined {
  const { current, serving, next, previous } = credentials;
  const { now, names, lifetimes, isSettled, requested } = situation;
  if (next && isSettled) return "switch";
  if (previous && isSettled) return "drop";
  const mayAdd = !next && !previous;
  if (mayAdd && requested === "authority") return "add";
  if (names.length === 0 || !current.authority || !serving || credentialsProblem(credentials, now)) return undefined;

  const authorityEnds = checkAuthority(current.authority, now).notAfter;
  if (mayAdd && authorityEnds - now < lifetimes.authorityMs / 3) return "add";
  if (requested === "certificate" || failureOf(() => checkKeyPair(serving, { names, now }))) return "renew";
  const { notAfter } = checkKeyPair(serving, { now });
  // One that ends with its CA would gain nothing.
  return notAfter - now < lifetimes.certificateMs / 3 && notAfter < authorityEnds ? "renew" : undefined;
}

export async function take(step: Step, credentials: Credentials, issuing: Issuing): Promise<Credentials> {
  const { current, serving, next = current } = credentials;
  switch (step) {
    case "add": {
      const authority = issuing.names.length > 0 ? await newAuthority(issuing) : undefined;
      return { current, serving, next: { token: newToken(), authority } };
    }
    case "switch": {
      const { token, authority } = current;
      if (!next.authority) return { current: { token: next.token, authority }, serving, previous: { token } };
      return renewed({ current: next, serving, previous: { token, ca: authority?.cert } }, issuing);
    }
    case "drop":
      return { current, serving };
    case "renew":
      return renewed(credentials, issuing);
  }
}

/** Credentials that work, with as much as possible of what there is. Nothing waits, since calls are failing already. */
export async function repair(found: Credentials | undefined, issuing: Issuing): Promise<Credentials> {
  const token = found?.current.token ?? newToken();
  if (issuing.names.length === 0) return { current: { token } };
  const kept = [found?.current.authority, found?.next?.authority].find(
    (authority) => authority && !failureOf(() => checkAuthority(authority, issuing.now)),
  );
  return renewed({ current: { token, authority: kept ?? (await newAuthority(issuing)) } }, issuing);
}

function newAuthority({ now, lifetimes }: Issuing): Promise<KeyPair> {
  return issueAuthority({ now, lifetimeMs: lifetimes.authorityMs });
}

async function renewed(credentials: Credentials, { now, names, lifetimes }: Issuing): Promise<Credentials> {
  const { authority } = credentials.current;
  if (!authority || names.length === 0) return credentials;
  const serving = await issueServingCertificate(authority, { names, now, lifetimeMs: lifetimes.certificateMs });
  return { ...credentials, serving };
}
