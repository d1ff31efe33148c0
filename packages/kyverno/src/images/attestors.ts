import { readFileSync } from "node:fs";
import { CelObject, DYN, ErrorValue, libraryType, type Program, STRING, type Type, type Value } from "@pratique/cel";
import { FieldError, messageOf } from "@pratique/core";
import { type Attestor, checkAttestor } from "@pratique/image-signatures";
import { violations } from "@pratique/schema/fields";
import type { Document } from "../kind.js";
import type { Policy } from "../policy.js";
import type { Scope } from "../scope.js";
import { readSecretName, type RegistryAccess } from "./registry-access.js";
import type { CosignSpec, ImagePolicySpec, TextOrExpression } from "./spec.js";

const ATTESTOR = libraryType("imageverify.attestor");
const TEXT_USE = { resultTypes: [STRING, DYN] };

type ComputedField = "key" | "certificate" | "roots" | "trustedRoot";

/** Where an attestor's fields are under `cosign`, for those whose names differ. */
const PATHS: Record<string, string | undefined> = {
  key: "key.data",
  hashAlgorithm: "key.hashAlgorithm",
  identities: "keyless.identities",
  certificate: "certificate.cert",
  rekorPubKey: "ctlog.rekorPubKey",
  ctLogPubKey: "ctlog.ctLogPubKey",
  tsaCertChain: "ctlog.tsaCertChain",
  repository: "source.repository",
  tagPrefix: "source.tagPrefix",
};

/** An entry of `attestors`, as expressions pass it to the functions. */
export class AttestorValue extends CelObject {
  constructor(
    readonly name: string,
    readonly access: RegistryAccess,
    private readonly written: Attestor,
    private readonly computed: ReadonlyMap<ComputedField, Program>,
  ) {
    super();
  }

  get type(): Type {
    return ATTESTOR;
  }

  equals(other: Value): boolean {
    return other === this;
  }

  /** With the values of its expressions. */
  evaluate(scope: Scope): Attestor | ErrorValue {
    if (this.computed.size === 0) return this.written;
    const attestor = { ...this.written };
    for (const [field, program] of this.computed) {
      const { value, error } = scope.evaluate(program);
      if (typeof value !== "string")
        return new ErrorValue(`attestor ${this.name}: ${field}: ${error ?? "is not a string"}`);
      attestor[field] = value;
    }
    return attestor;
  }
}

export function readAttestors(
  document: Document<ImagePolicySpec>,
  policy: Policy,
  access: RegistryAccess,
): AttestorValue[] {
  const { spec, readContext } = document;
  return (spec.attestors ?? []).flatMap(({ name = "", cosign, notary }, i, all) => {
    const path = `spec.attestors[${i}]`;
    readContext.report(
      !name && violations.required(`${path}.name`),
      all.findIndex((other) => other.name === name) < i && violations.duplicate(`${path}.name`, name),
      notary !== undefined &&
        violations.forbidden(`${path}.notary`, "Notary is not supported: sign the images with cosign"),
      notary === undefined && !cosign && violations.required(`${path}.cosign`),
    );
    if (!cosign) return [];
    const secrets = cosign.source?.PullSecrets?.map((secret, j) =>
      readSecretName(secret.name ?? "", `${path}.cosign.source.PullSecrets[${j}].name`, document),
    );
    const [written, computed] = readCosign(cosign, `${path}.cosign`, document, policy);
    return new AttestorValue(name, secrets ? access.with(secrets) : access, Object.freeze(written), computed);
  });
}

function readCosign(
  cosign: CosignSpec,
  path: string,
  document: Document<unknown>,
  { compiler }: Policy,
): [Attestor, Map<ComputedField, Program>] {
  const { readContext } = document;
  const { key, keyless, certificate, source, ctlog = {}, trustedRoot, annotations } = cosign;
  const earlierErrors = readContext.errors.length;
  const computed = new Map<ComputedField, Program>();
  const read = (field: ComputedField, at: string, { value, expression }: TextOrExpression = {}): string | undefined => {
    const program = expression ? compiler.compile(TEXT_USE, expression, `${path}.${at}.expression`) : undefined;
    if (program) computed.set(field, program);
    return program ? undefined : value || undefined;
  };
  const exportIt = 'KMS keys are not supported: export the key with "cosign public-key --key", and put it in data';
  readContext.report(
    [key, keyless, certificate].filter(Boolean).length !== 1 &&
      violations.forbidden(path, "give exactly one of key, keyless and certificate"),
    !!key?.kms && violations.forbidden(`${path}.key.kms`, exportIt),
    key &&
      !key.kms &&
      !key.data &&
      !key.expression &&
      violations.required(`${path}.key.data`, "give data or expression"),
  );
  const attestor: Attestor = {
    key: read("key", "key", { value: key?.data, expression: key?.expression }),
    hashAlgorithm: (key?.hashAlgorithm || undefined) as Attestor["hashAlgorithm"],
    identities: keyless && (keyless.identities ?? []),
    certificate: read("certificate", "certificate.cert", certificate?.cert),
    roots: keyless?.roots || read("roots", "certificate.certChain", certificate?.certChain),
    trustedRoot: read("trustedRoot", "trustedRoot", trustedRoot),
    tuf: readTuf(cosign, `${path}.tuf`, document),
    rekorPubKey: ctlog.rekorPubKey || undefined,
    ctLogPubKey: ctlog.ctLogPubKey || undefined,
    tsaCertChain: ctlog.tsaCertChain || undefined,
    insecureIgnoreTlog: ctlog.insecureIgnoreTlog,
    insecureIgnoreSCT: ctlog.insecureIgnoreSCT,
    annotations,
    repository: source?.repository || undefined,
    tagPrefix: source?.tagPrefix || undefined,
  };
  const isKnown = [...computed.keys()].every((field) => field === "trustedRoot");
  try {
    if (isKnown && readContext.errors.length === earlierErrors) checkAttestor(attestor);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    const roots = keyless ? "keyless.roots" : "certificate.certChain";
    const field = error.field.replace(/^\w+/, (name) => (name === "roots" ? roots : (PATHS[name] ?? name)));
    readContext.report(violations.invalid(`${path}.${field}`, undefined, error.reason));
  }
  return [attestor, computed];
}

function readTuf(
  { tuf }: CosignSpec,
  path: string,
  { kind, namespace, readContext }: Document<unknown>,
): Attestor["tuf"] {
  const { mirror, root: { path: file, data } = {} } = tuf ?? {};
  if (!mirror && !file && !data) return undefined;
  if (namespace !== undefined) {
    readContext.report(violations.forbidden(path, `a ${kind} may name no file or URL: give trustedRoot`));
    return undefined;
  }
  try {
    if (file?.includes("://")) throw new Error("a URL is not supported: put the root in data, in base64");
    const root = file ? readFileSync(file, "utf8") : data && Buffer.from(data, "base64").toString();
    return { mirror: mirror || undefined, root: root || undefined };
  } catch (error) {
    readContext.report(violations.invalid(`${path}.root.path`, file, messageOf(error)));
    return undefined;
  }
}
