import { andThen, kindOf, type KubeObject, type MaybePromise, type Problem } from "@pratique/core";
import { applyDefaults, builtInShape } from "@pratique/schema/fields";
import { findFieldErrors } from "./decoding.js";
import { rulesOf } from "./families.js";
import { FieldPath, Validation } from "./field-path.js";
import { checkMetadataUpdate, checkName, finalizerName, type Metadata, metadata, newFinalizers } from "./metadata.js";
import { each, type KindRules, quote } from "./rules.js";

/** Built-in groups whose finalizers, like a custom resource's, need no domain. */
const FREE_FINALIZERS = /^(admissionregistration|apiextensions|apiregistration|coordination|node)\.k8s\.io\//;

const domainFinalizers = each(finalizerName);

const keyOf = ({ path, message }: Problem): string => `${path} ${message}`;

/**
 * The errors and warnings of the API server's validation, under its paths. `object` must have its defaults, from
 * `applyDefaults`. With `oldObject` it is an update. A kind that is not built in has only its metadata checked.
 * Gives a promise only while the kind's rules are being loaded.
 */
export function validateObject(object: KubeObject, oldObject?: KubeObject): MaybePromise<Problem[]> {
  const undecodable = findFieldErrors(object);
  return undecodable.length > 0 ? undecodable : validateDecoded(object, oldObject);
}

/** `validateObject`, for a caller that has made sure that no field is mistyped. */
export function validateDecoded(object: KubeObject, oldObject?: KubeObject): MaybePromise<Problem[]> {
  const kind = kindOf(object);
  // A stored object can be written by hand too. One that no cluster could hold is nothing to compare with.
  const stored = oldObject && applyDefaults(oldObject);
  const old = stored && findFieldErrors(stored).length === 0 ? stored : undefined;
  if (!builtInShape(kind)) return validateCustomResource(object, old);
  return andThen(rulesOf(kind.kind), (rules) => validateBuiltIn(object, old, (rules ?? {}) as KindRules<KubeObject>));
}

function validateCustomResource(object: KubeObject, old?: KubeObject): Problem[] {
  // Nothing has decoded its metadata yet, so nulls and empty values may be in it.
  const decoded = ({ metadata }: KubeObject): KubeObject =>
    applyDefaults({ apiVersion: "v1", kind: "ConfigMap", metadata });
  const validation = new Validation(decoded(object), old && decoded(old));
  const at = checkMetadata(validation, {});
  for (const name of newFinalizers(validation.object.metadata ?? {}, old?.metadata)) {
    if (!name.includes("/") && !["orphan", "foregroundDeletion", "kubernetes"].includes(name))
      at.child("finalizers").warn(
        `${quote(name)} could clash with another's: add a domain, as in "example.com/cleanup"`,
      );
  }
  return [...validation.errors, ...validation.warnings];
}

function validateBuiltIn(object: KubeObject, old: KubeObject | undefined, rules: KindRules<KubeObject>): Problem[] {
  const validation = new Validation(object, old);
  const root = new FieldPath(validation);
  const at = checkMetadata(validation, rules);
  const { finalizers } = object.metadata ?? {};
  if (finalizers && !FREE_FINALIZERS.test(object.apiVersion ?? ""))
    domainFinalizers(finalizers, at.child("finalizers"));
  rules.object?.(object, root);
  if (!old) return [...validation.errors, ...validation.warnings];

  rules.update?.(object, old, root);
  const before = new Validation(old);
  if (validation.ratcheting.size > 0) rules.object?.(old, new FieldPath(before));
  const kept = new Set([...before.ratcheting].map(keyOf));
  const errors = validation.errors.filter((error) => !kept.has(keyOf(error)));
  return (rules.warnsOnUpdate?.(object, old) ?? true) ? [...errors, ...validation.warnings] : errors;
}

function checkMetadata(validation: Validation, { name }: KindRules<KubeObject>): FieldPath {
  const at = new FieldPath(validation).child("metadata");
  const meta: Metadata = validation.object.metadata ?? {};
  checkName(meta, name, at);
  metadata(meta, at);
  if (validation.oldObject) checkMetadataUpdate(meta, validation.oldObject.metadata ?? {}, at);
  return at;
}
