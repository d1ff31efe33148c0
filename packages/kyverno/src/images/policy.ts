import { DYN, listOf, mapOf, type Program, STRING } from "@pratique/cel";
import type { MatchResources, ResourceRule } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import type { Document } from "../kind.js";
import { type Policy, readCommon } from "../policy.js";
import { type Checks, readChecks } from "../validation.js";
import { type AttestorValue, readAttestors } from "./attestors.js";
import { type ImageMatcher, readImageMatcher } from "./patterns.js";
import { readSecretName, RegistryAccess } from "./registry-access.js";
import type { ImagePolicySpec } from "./spec.js";

export interface ImagePolicy extends Policy, Required<NonNullable<ImagePolicySpec["validationConfigurations"]>> {
  checks: Checks;
  matchesImage: ImageMatcher;
  /** `spec.images`, by name. */
  extractors: ReadonlyMap<string, Program>;
  attestors: Readonly<Record<string, AttestorValue>>;
  attestations: ReadonlyMap<string, Attestation>;
  access: RegistryAccess;
}

export interface Attestation {
  /** An in-toto predicate type, or the artifact type of a referrer. */
  type: string;
  isReferrer: boolean;
}

const DECLARATIONS = {
  images: mapOf(STRING, listOf(STRING)),
  attestors: mapOf(STRING, DYN),
  attestations: mapOf(STRING, STRING),
};
const EXTRACTOR_USE = { resultTypes: [listOf(STRING), listOf(DYN), DYN] };
const CLOUD_PROVIDERS = ["amazon", "azure", "github", "google"];

export function readImagePolicy(document: Document<ImagePolicySpec>): ImagePolicy {
  const { spec, namespace } = document;
  const policy = readCommon(document, { declarations: DECLARATIONS, withoutAuthorizer: namespace !== undefined });
  const { mutateDigest = true, verifyDigest = true, required = true } = spec.validationConfigurations ?? {};
  const access = readCredentials(document);
  return {
    ...policy,
    mutateDigest,
    verifyDigest,
    required,
    access,
    checks: readChecks(document, policy),
    matchesImage: readImageMatcher(document, policy),
    extractors: readExtractors(document, policy),
    attestors: Object.fromEntries(readAttestors(document, policy, access).map((one) => [one.name, one])),
    attestations: readAttestations(document),
  };
}

/** An ephemeral container comes through a subresource, which a rule for `pods` does not cover. */
export function withEphemeralContainers<M extends MatchResources>(match: M): M {
  const covers = (list: readonly string[] | undefined, ...items: string[]): boolean =>
    list?.some((item) => item === "*" || items.includes(item)) ?? false;
  const extend = (rules: readonly ResourceRule[] = [], ...operations: string[]): ResourceRule[] =>
    rules.flatMap((rule) =>
      covers(rule.apiGroups, "") && covers(rule.resources, "pods") && covers(rule.operations, ...operations)
        ? [rule, { ...rule, apiGroups: [""], resources: ["pods/ephemeralcontainers"], operations: ["UPDATE"] }]
        : rule,
    );
  return {
    ...match,
    resourceRules: extend(match.resourceRules, "CREATE", "UPDATE"),
    excludeResourceRules: extend(match.excludeResourceRules, "CREATE"),
  };
}

function readCredentials(document: Document<ImagePolicySpec>): RegistryAccess {
  const { spec, namespace, readContext } = document;
  const { secrets = [], providers = [], allowInsecureRegistry } = spec.credentials ?? {};
  providers.forEach((provider, i) => {
    const path = `spec.credentials.providers[${i}]`;
    readContext.checkChoice(path, provider, ["default", ...CLOUD_PROVIDERS]);
    const message = `${provider} is not asked for credentials: name a pull Secret in spec.credentials.secrets`;
    if (CLOUD_PROVIDERS.includes(provider)) readContext.warnings.push({ path, message });
  });
  const names = secrets.map((secret, i) => readSecretName(secret, `spec.credentials.secrets[${i}]`, document));
  // Half, since a tag takes two lookups: one for its digest, and one for the signatures.
  const timeoutMs = (spec.webhookConfiguration?.timeoutSeconds ?? 10) * 500;
  return new RegistryAccess(namespace, names, { allowInsecureRegistry, timeoutMs });
}

function readExtractors({ spec, readContext }: Document<ImagePolicySpec>, { compiler }: Policy): Map<string, Program> {
  const extractors = new Map<string, Program>();
  spec.images?.forEach(({ name = "", expression }, i) => {
    const path = `spec.images[${i}]`;
    readContext.report(
      !name && violations.required(`${path}.name`),
      extractors.has(name) && violations.duplicate(`${path}.name`, name),
    );
    const program = compiler.compile(EXTRACTOR_USE, expression, `${path}.expression`);
    if (program) extractors.set(name, program);
  });
  return extractors;
}

function readAttestations({ spec, readContext }: Document<ImagePolicySpec>): Map<string, Attestation> {
  const attestations = new Map<string, Attestation>();
  spec.attestations?.forEach(({ name = "", intoto, referrer }, i) => {
    const path = `spec.attestations[${i}]`;
    readContext.report(
      !name && violations.required(`${path}.name`),
      attestations.has(name) && violations.duplicate(`${path}.name`, name),
      !intoto?.type === !referrer?.type &&
        violations.forbidden(path, "give exactly one of intoto.type and referrer.type"),
    );
    attestations.set(name, { type: intoto?.type ?? referrer?.type ?? "", isReferrer: !intoto });
  });
  return attestations;
}
