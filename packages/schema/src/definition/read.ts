import { isRecord, jsonEqual, type k8s, type KubeObject, MAX_DEPTH, stringifyJson } from "@pratique/core";
import { decode } from "../built-in/decode.js";
import { REQUEST_BYTES } from "../costs/sizes.js";
import { structShape } from "../shapes/built-in.js";
import { type FieldProblem, findFieldProblems } from "../shapes/field-problems.js";
import { readSchema } from "../structural/read.js";
import { allNodes, type Schema } from "../structural/schema.js";

export interface Version extends Omit<k8s.CustomResourceDefinitionVersion, "schema"> {
  /** Versions that all have the same schema share one. */
  root?: Schema;
}

/** A decoded CRD, with its defaults. */
export interface Definition {
  metadata: k8s.ObjectMeta;
  spec: Omit<k8s.CustomResourceDefinitionSpec, "versions">;
  versions: Version[];
}

/** Why a CRD is too deep or too large to be read at all. */
export function excessOf(crd: KubeObject): string | undefined {
  if (isTooDeep(crd)) return `is nested more than ${MAX_DEPTH} levels deep`;
  const bytes = Buffer.byteLength(stringifyJson(crd));
  return bytes > REQUEST_BYTES
    ? `is ${bytes} bytes of JSON, and the API server takes at most ${REQUEST_BYTES}`
    : undefined;
}

function isTooDeep(value: unknown, levelsLeft = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((child) => isTooDeep(child, levelsLeft - 1));
}

export function isSameInAll<T>(versions: readonly T[], part: (version: T) => unknown): boolean {
  const [first, ...rest] = versions.map(part);
  return rest.every((other) => jsonEqual(other, first));
}

/** No definition comes back if a field is mistyped. */
export function readDefinition(
  crd: KubeObject,
  kubernetesVersion?: string,
): { definition?: Definition; problems: FieldProblem[] } {
  const shape = structShape("CustomResourceDefinition");
  const { outline, sources } = takeSchemasOut(crd);
  const problems = findFieldProblems(outline, shape);

  const roots = readRoots(sources, problems, kubernetesVersion);
  if (problems.some(({ reason }) => reason === "mistyped")) return { problems };

  const decoded = decode(outline, shape) as Required<k8s.CustomResourceDefinition>;
  const { versions, ...spec } = decoded.spec;
  const { kind } = spec.names;
  if (kind) spec.names = { singular: kind.toLowerCase(), listKind: `${kind}List`, ...spec.names };
  return {
    problems,
    definition: {
      metadata: decoded.metadata,
      spec,
      versions: sources.map((_, i) => ({ ...(versions[i] as Version), root: roots[i] })),
    },
  };
}

/** The API server moves a schema that all versions share to where an older API had it, and reports on it there. */
function readRoots(
  sources: readonly unknown[],
  problems: FieldProblem[],
  kubernetesVersion?: string,
): (Schema | undefined)[] {
  const read = (source: unknown, place: string, found: FieldProblem[]): Schema | undefined =>
    source == null ? undefined : readSchema(source, `${place}.openAPIV3Schema`, found, kubernetesVersion);
  if (!isSameInAll(sources, (source) => source)) {
    const roots = sources.map((source, i) => read(source, `spec.versions[${i}].schema`, problems));
    const content = (root: Schema | undefined): unknown =>
      root && Object.fromEntries(allNodes(root).map(({ keys, keywords }) => [JSON.stringify(keys), keywords]));
    if (!isSameInAll(roots, content)) return roots;
    problems = [];
  }
  const shared = read(sources[0], "spec.validation", problems);
  return sources.map(() => shared);
}

/** The status is left out too, since the API server ignores it. */
function takeSchemasOut({ status, ...crd }: KubeObject): { outline: KubeObject; sources: unknown[] } {
  const { spec } = crd;
  if (!isRecord(spec) || !Array.isArray(spec.versions)) return { outline: crd, sources: [] };
  const sources: unknown[] = [];
  const versions = spec.versions.map((version: unknown) => {
    const schema = isRecord(version) ? version.schema : undefined;
    sources.push(isRecord(schema) ? schema.openAPIV3Schema : undefined);
    return isRecord(schema) ? { ...(version as object), schema: { ...schema, openAPIV3Schema: null } } : version;
  });
  return { outline: { ...crd, spec: { ...spec, versions } }, sources };
}
