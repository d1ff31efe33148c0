import { dirname, resolve } from "node:path";
import {
  InputError,
  isRecord,
  type KubeObject,
  listOf,
  type Operation,
  OPERATIONS,
  recordOf,
  type SourceDocument,
  type UserInfo,
} from "@pratique/core";
import { readDocuments, readRecords } from "@pratique/loader";
import type { Suite } from "./suite-file.js";

/** What a suite's files hold. */
export interface Inputs {
  /** With the exceptions. */
  policies: SourceDocument[];
  resources: KubeObject[];
  targets: KubeObject[];
  /** All that lookups find, but for the targets. */
  existing: KubeObject[];
  user: UserInfo;
  values: Record<string, unknown>;
}

const records = (value: unknown): Record<string, unknown>[] => listOf(value).filter(isRecord);

export async function objectsIn(paths: readonly string[]): Promise<KubeObject[]> {
  return paths.length > 0
    ? (await readDocuments(paths, { keepsMistypedValues: true })).map(({ object }) => object)
    : [];
}

/** Kyverno's own files of settings need not be whole objects. */
async function settingsIn(path: string | undefined): Promise<Record<string, unknown>[]> {
  return path
    ? (await readRecords([path], { wanted: () => true, listField: "" })).map(({ value }) => recordOf(value))
    : [];
}

async function clusterResourcesIn(path: string): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for (const { spec } of await settingsIn(path)) {
    const { crds, resources } = recordOf(spec);
    objects.push(
      ...(await objectsIn(listOf(crds).map((crd) => resolve(dirname(path), String(crd))))),
      ...records(resources),
    );
  }
  return objects;
}

function namespacesIn({ namespaces, namespaceSelector }: Inputs["values"]): KubeObject[] {
  const labelled = records(namespaceSelector).map(({ name, labels }) => ({ metadata: { name, labels } }));
  return [...labelled, ...records(namespaces)].map(
    (one) => ({ ...one, apiVersion: "v1", kind: "Namespace" }) as KubeObject,
  );
}

export async function readInputs(suite: Suite): Promise<Inputs> {
  const [values = {}] = suite.values ? [recordOf(suite.values)] : await settingsIn(suite.variables);
  const [{ userInfo } = {}] = await settingsIn(suite.userinfo);
  const [{ spec } = {}] = await settingsIn(suite.context);
  const { resources, images } = recordOf(spec);
  const existing = [
    ...records(resources),
    // `image.GetMetadata` looks for these before it asks a registry.
    ...records(images).map((data) => ({
      apiVersion: "cli.kyverno.io/v1alpha1",
      kind: "ImageData",
      metadata: { name: String(data.image) },
      data,
    })),
    ...(await objectsIn(suite.paramResources)),
    ...(await Promise.all(suite.clusterResources.map(clusterResourcesIn))).flat(),
    ...namespacesIn(values),
  ];
  return {
    policies: await readDocuments([...suite.policies, ...suite.exceptions]),
    resources: await objectsIn(suite.resources),
    targets: await objectsIn(suite.targetResources),
    existing,
    user: recordOf(userInfo),
    values,
  };
}

/** The `request.operation` of the values: for one policy and resource, or else for all. */
export function operationFor({ values }: Inputs, policy: string, name: string | undefined): Operation {
  const ofPolicy = records(values.policies).find((one) => one.name === policy);
  const own = records(ofPolicy?.resources).find((one) => one.name === name)?.values;
  const given = recordOf(own)["request.operation"] ?? recordOf(values.globalValues)["request.operation"] ?? "CREATE";
  const operation = OPERATIONS.find((one) => one === given);
  if (!operation) throw new InputError(`request.operation: must be one of ${OPERATIONS.join(", ")}`);
  return operation;
}

/** The route of an object that the values declare to be that of a subresource, as a Scale is. */
export function subresourceOf(
  { values }: Inputs,
  { kind }: KubeObject,
): { parent: Record<string, unknown>; name: string } | undefined {
  const found = records(values.subresources).find(({ subresource }) => recordOf(subresource).kind === kind);
  return (
    found && {
      parent: recordOf(found.parentResource),
      name: String(recordOf(found.subresource).name).replace(/.*\//, ""),
    }
  );
}
