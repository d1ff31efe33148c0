import { FieldError, messageOf } from "@pratique/core";
import type { X509Certificate } from "@sigstore/core";
import { RE2JS } from "re2js";
import type { Identity } from "../attestor.js";

/** Throws unless the certificate, which that OIDC issuer vouched for, names a trusted signer. */
export type IdentityCheck = (certificate: X509Certificate, issuer: string | undefined) => void;

const FULCIO_USERNAME = "1.3.6.1.4.1.57264.1.7";

export function compileIdentities(identities: readonly Identity[]): IdentityCheck {
  if (identities.length === 0) throw new FieldError("identities", "list at least one: anyone can sign without a key");
  const matchers = identities.map((identity, index) => ({
    isIssuer: matcherOf(identity, "issuer", `identities[${index}]`),
    isSubject: matcherOf(identity, "subject", `identities[${index}]`),
  }));
  return ({ extSubjectAltName: names }, issuer = "") => {
    const subjects = [names?.uri, names?.rfc822Name, names?.otherName(FULCIO_USERNAME)].filter(
      (name) => name !== undefined,
    );
    if (matchers.some(({ isIssuer, isSubject }) => isIssuer(issuer) && subjects.some(isSubject))) return;
    throw new Error(`the signer is ${subjects.join(", ")} of ${issuer}, who is not among the identities`);
  };
}

function matcherOf(identity: Identity, field: "issuer" | "subject", path: string): (text: string) => boolean {
  const [exact, source] = [identity[field], identity[`${field}RegExp`]];
  if (!exact && !source) throw new FieldError(`${path}.${field}`, `give ${field} or ${field}RegExp`);
  try {
    const pattern = source ? RE2JS.compile(source) : undefined;
    return (text) => (!exact || text === exact) && (!pattern || pattern.matcher(text).find());
  } catch (error) {
    throw new FieldError(`${path}.${field}RegExp`, messageOf(error));
  }
}
