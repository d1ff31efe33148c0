import { formatFaults } from "@pratique/cel";
import { isRecord, type KubeObject, type ObjectMeta, type OwnerReference } from "@pratique/core";
import { decode } from "../built-in/decode.js";
import { structShape } from "../shapes/built-in.js";
import { detailOf, findFieldProblems } from "../shapes/field-problems.js";
import type { Schema } from "../structural/schema.js";
import { childPath, invalid, required, tooLong, type Violation } from "../violations.js";
import { walk } from "./walk.js";

const ANNOTATION_BYTES = 256 * 1024;

/** Why a text cannot be a name, or the start of a generated one. */
export type NameRule = (name: string, isPrefix: boolean) => string[];

export const subdomainName: NameRule = (name, isPrefix) =>
  formatFaults(isPrefix ? "dns1123SubdomainPrefix" : "dns1123Subdomain", name);

const pathSegmentName: NameRule = (name, isPrefix) =>
  !isPrefix && (name === "." || name === "..")
    ? [`may not be '${name}'`]
    : ["/", "%"].filter((sign) => name.includes(sign)).map((sign) => `may not contain '${sign}'`);

/** Decodes, in place, the metadata of each resource in a value. Gives the paths that this drops, and what does not decode. */
export function decodeMetadata(value: unknown, schema: Schema, path = ""): { removed: string[]; faults: Violation[] } {
  const shape = structShape("ObjectMeta");
  const removed: string[] = [];
  const faults: Violation[] = [];
  walk(value, schema, path, (resource, { isResource }, at) => {
    if (!isResource || !isRecord(resource)) return;
    for (const key of ["apiVersion", "kind"]) {
      const given = resource[key];
      if (given !== undefined && typeof given !== "string")
        faults.push(invalid(childPath(at, key), given, "must be a string"));
    }
    if (resource.metadata === undefined) return;
    for (const problem of findFieldProblems(resource.metadata, shape, childPath(at, "metadata"))) {
      if (problem.reason === "unknown") removed.push(problem.path);
      else faults.push(invalid(problem.path, undefined, detailOf(problem)));
    }
    resource.metadata = decode(resource.metadata, shape);
  });
  return { removed, faults };
}

/** Checks the decoded `apiVersion`, `kind` and `metadata` of a resource inside another. It needs no name. */
export function* checkEmbeddedResource({ apiVersion, kind, metadata }: KubeObject, path: string): Generator<Violation> {
  for (const [key, text] of Object.entries({ apiVersion, kind })) {
    if (text === undefined) yield required(childPath(path, key));
    else if (text === "") yield invalid(childPath(path, key), text, "must not be empty");
  }
  if (apiVersion && apiVersion.split("/").length > 2) {
    yield invalid(childPath(path, "apiVersion"), apiVersion, `unexpected GroupVersion string: ${apiVersion}`);
  }
  if (kind) yield* checkKindName(kind, childPath(path, "kind"));
  if (metadata) yield* checkMetadata({ name: "unnamed", ...metadata }, childPath(path, "metadata"), pathSegmentName);
}

export function checkKindName(kind: string, path: string): Violation[] {
  const faults = formatFaults("dns1035Label", kind.toLowerCase()).join(",");
  return faults ? [invalid(path, kind, `may have mixed case, but should otherwise match: ${faults}`)] : [];
}

/** Checks decoded metadata. By default a name need only fit in a URL, which is all that an update asks of it. */
export function* checkMetadata(metadata: ObjectMeta, path: string, nameRule = pathSegmentName): Generator<Violation> {
  const { name, generateName, namespace, generation = 0, labels = {}, annotations = {}, finalizers = [] } = metadata;
  const each = (field: string, value: string, faults: string[]): Violation[] =>
    faults.map((fault) => invalid(`${path}.${field}`, value, fault));

  if (generateName) yield* each("generateName", generateName, nameRule(generateName, true));
  if (name) yield* each("name", name, nameRule(name, false));
  else yield required(`${path}.name`, "name or generateName is required");
  if (namespace) yield* each("namespace", namespace, formatFaults("dns1123Label", namespace));
  if (generation < 0) yield invalid(`${path}.generation`, generation, "must be greater than or equal to 0");

  for (const [key, value] of Object.entries(labels)) {
    yield* each("labels", key, formatFaults("qualifiedName", key));
    yield* each("labels", value, formatFaults("labelValue", value));
  }
  for (const key of Object.keys(annotations))
    yield* each("annotations", key, formatFaults("qualifiedName", key.toLowerCase()));
  if (Buffer.byteLength(Object.entries(annotations).flat().join("")) > ANNOTATION_BYTES) {
    yield tooLong(`${path}.annotations`, ANNOTATION_BYTES);
  }
  yield* checkOwners(metadata.ownerReferences ?? [], `${path}.ownerReferences`);
  for (const finalizer of finalizers) yield* each("finalizers", finalizer, formatFaults("qualifiedName", finalizer));
  if (finalizers.includes("orphan") && finalizers.includes("foregroundDeletion")) {
    yield invalid(`${path}.finalizers`, finalizers, "finalizer orphan and foregroundDeletion cannot be both set");
  }
}

function* checkOwners(owners: OwnerReference[], path: string): Generator<Violation> {
  for (const { apiVersion, kind, name, uid } of owners) {
    if (!/^([^/]*\/)?[^/]+$/.test(apiVersion))
      yield invalid(`${path}.apiVersion`, apiVersion, "version must not be empty");
    for (const [field, text] of Object.entries({ kind, name, uid })) {
      if (text === "") yield invalid(`${path}.${field}`, text, "must not be empty");
    }
    if (apiVersion === "v1" && kind === "Event")
      yield invalid(path, undefined, "/v1, Kind=Event is disallowed from being an owner");
  }
  const [first, ...others] = owners.filter(({ controller }) => controller).map(({ kind, name }) => `${kind}/${name}`);
  for (const other of others) {
    const found = `Found "true" in references for ${first ?? ""} and ${other}`;
    yield invalid(path, undefined, `Only one reference can have Controller set to true. ${found}`);
  }
}

/** For the packages that judge other kinds of document. */
export const metadataChecks = { checkKindName, checkMetadata, pathSegmentName, subdomainName };
