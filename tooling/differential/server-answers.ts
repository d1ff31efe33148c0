import { readFileSync } from "node:fs";
import { isRecord, kindOf, type KubeObject, ResourceCatalog } from "@pratique/core";
import { loadAll } from "js-yaml";
import type { ControlPlane } from "../control-plane/index.js";
import { Mutator } from "./mutations.js";

type Server = Pick<ControlPlane, "request">;

/** A mutated manifest, and what the API server said to a dry run of it. */
export interface Answer {
  changes: string[];
  object: KubeObject;
  /** The stored object, for an update. */
  old?: KubeObject;
  allowed: boolean;
  message: string;
  fields: string[];
  warnings: string[];
}

interface Status {
  message?: string;
  details?: { causes?: { field?: string }[] };
}

/** Both sides have these. Offline, a class is known to be missing only if some class of its kind is given. */
export const CLASSES: KubeObject[] = [
  { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", metadata: { name: "existing" }, value: 1 },
  { apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata: { name: "existing" }, handler: "runc" },
];

const catalog = new ResourceCatalog();

function inNamespace(object: KubeObject, namespace: string): KubeObject {
  return catalog.resourceOf(kindOf(object))?.namespaced
    ? { ...object, metadata: { ...object.metadata, namespace } }
    : object;
}

const rootOf = ({ apiVersion = "" }: KubeObject): string => (apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`);

function collectionOf(object: KubeObject): string {
  const { namespace } = object.metadata ?? {};
  return `${rootOf(object)}${namespace ? `/namespaces/${namespace}` : ""}/${catalog.resourceOf(kindOf(object))?.resource ?? ""}`;
}

/** The values that the server's API reference lists for the fields of each name. */
async function readEnums(server: Server, manifests: KubeObject[]): Promise<Map<string, string[]>> {
  const enums = new Map<string, string[]>();
  for (const root of new Set(manifests.map(rootOf))) {
    const { body } = await server.request("GET", `/openapi/v3${root}`);
    JSON.stringify((body as { components: unknown }).components, (name, schema: unknown) => {
      const values = isRecord(schema) && (schema.enum ?? (isRecord(schema.items) && schema.items.enum));
      if (Array.isArray(values)) enums.set(name, [...new Set([...(enums.get(name) ?? []), ...(values as string[])])]);
      return schema;
    });
  }
  return enums;
}

/** The calls that `kubectl apply --dry-run=server` comes down to. An update is sent whole. */
async function ask(server: Server, object: KubeObject, changes: string[], old?: KubeObject): Promise<Answer> {
  const path = old ? `${collectionOf(old)}/${old.metadata?.name ?? ""}` : collectionOf(object);
  const { status, body, warnings } = await server.request(
    old ? "PUT" : "POST",
    `${path}?dryRun=All&fieldValidation=Strict`,
    object,
  );
  const allowed = status < 300;
  const { message = "", details } = allowed ? {} : (body as Status);
  return {
    changes,
    object,
    old,
    allowed,
    message,
    warnings,
    fields: details?.causes?.map(({ field = "" }) => field) ?? [],
  };
}

async function store(server: Server, object: KubeObject): Promise<KubeObject> {
  const { status, body } = await server.request("POST", collectionOf(object), object);
  if (status !== 201) throw new Error(`the server refuses ${object.kind ?? ""}: ${JSON.stringify(body)}`);
  const stored = body as KubeObject;
  delete stored.metadata?.managedFields;
  return stored;
}

/** About `count` answers: creates, then half as many updates. A large manifest gets more. The server must be new. */
export async function* serverAnswers(server: Server, seed: number, count: number): AsyncGenerator<Answer> {
  const text = readFileSync(new URL("manifests.yaml", import.meta.url), "utf8");
  const manifests = loadAll(text) as KubeObject[];
  const charactersPerCase = (3 * JSON.stringify(manifests).length) / count;
  const mutator = new Mutator(seed, manifests, await readEnums(server, manifests));

  async function* mutantsOf(manifest: KubeObject, old?: KubeObject): AsyncGenerator<Answer> {
    for (let left = ((old ? 1 : 2) * JSON.stringify(manifest).length) / charactersPerCase; left > 0; left -= 8) {
      const mutants = Array.from({ length: Math.min(8, Math.ceil(left)) }, () =>
        mutator.mutate(old ?? manifest, old !== undefined),
      );
      yield* await Promise.all(mutants.map(({ object, changes }) => ask(server, object, changes, old)));
    }
  }

  for (const object of CLASSES) await store(server, object);
  for (const manifest of manifests) yield* mutantsOf(inNamespace(manifest, "default"));
  for (const [i, manifest] of manifests.entries()) {
    // A namespace for each, so that no stored quota or LimitRange judges the others.
    const name = `update-${i}`;
    await store(server, { apiVersion: "v1", kind: "Namespace", metadata: { name } });
    yield* mutantsOf(manifest, await store(server, inNamespace(manifest, name)));
  }
}
