import { kubernetesEnvironment } from "@pratique/cel";
import { getOwn, type KubeObject, kindOf } from "@pratique/core";
import { builtInShape, type ObjectShape, violations } from "@pratique/schema/fields";
import { readPolicyMetadata } from "./documents/annotations.js";
import { readMutatingBinding, readValidatingBinding } from "./documents/bindings.js";
import { readMutatingPolicy } from "./documents/mutating-policy.js";
import { type Reader, ReadContext } from "./documents/read-context.js";
import { readValidatingPolicy } from "./documents/validating-policy.js";
import type { PolicyDocument } from "./model.js";

interface Kind {
  read: Reader<never, PolicyDocument>;
  shape(): ObjectShape | undefined;
}

const ADMISSION = "admissionregistration.k8s.io";

/** All have the same fields. */
const VERSIONS = ["v1", "v1alpha1", "v1beta1"];

function admissionKind(kind: string, version: string, read: Kind["read"]): Record<string, Kind> {
  return { [`${ADMISSION}/${kind}`]: { read, shape: () => builtInShape({ group: ADMISSION, version, kind }) } };
}

const KINDS: Record<string, Kind> = {
  ...admissionKind("ValidatingAdmissionPolicy", "v1", readValidatingPolicy),
  ...admissionKind("ValidatingAdmissionPolicyBinding", "v1", readValidatingBinding),
  ...admissionKind("MutatingAdmissionPolicy", "v1beta1", readMutatingPolicy),
  ...admissionKind("MutatingAdmissionPolicyBinding", "v1beta1", readMutatingBinding),
};

function knownKind(object: KubeObject): Kind | undefined {
  const { group, kind } = kindOf(object);
  return getOwn(KINDS, `${group}/${kind}`);
}

export const isCelPolicyDocument = (object: KubeObject): boolean => knownKind(object) !== undefined;

/** Checks and compiles one document. There is a value only if there is no error. */
export function readDocument(
  object: KubeObject,
  kubernetesVersion: string | undefined,
): Pick<ReadContext, "errors" | "warnings"> & { value?: PolicyDocument } {
  const { group, version, kind } = kindOf(object);
  const readContext = new ReadContext(kubernetesEnvironment({ version: kubernetesVersion }));
  const { errors, warnings } = readContext;
  const known = knownKind(object);
  const shape = known?.shape();
  if (!known || !shape) return { errors: [violations.invalid("kind", kind, "is not a CEL policy")], warnings };

  if (!VERSIONS.includes(version)) {
    const supported = VERSIONS.map((one) => `${group}/${one}`);
    errors.push(violations.unsupported("apiVersion", object.apiVersion, supported));
  } else if (kind.startsWith("ValidatingAdmission") && version !== "v1") {
    warnings.push({ path: "apiVersion", message: `since 1.34, Kubernetes serves this kind only as ${group}/v1` });
  }
  const decoded = readContext.decode(object, shape);
  const value = decoded && known.read(decoded.name, decoded.spec as never, readContext);
  if (!value || errors.length > 0) return { errors, warnings };
  return {
    errors,
    warnings,
    value: "policyName" in value ? value : { ...value, metadata: readPolicyMetadata(object) },
  };
}
