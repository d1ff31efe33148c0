import {
  type AdmissionRequest,
  guessPlural,
  isCustomResourceDefinition,
  kindOf,
  type KubeObject,
  MemoryCluster,
  resourcesDefinedBy,
  stringifyJson,
} from "@pratique/core";
import { celPolicyFormat } from "@pratique/cel-policy";
import { Engine, Rehearsal } from "@pratique/engine";
import { kyvernoFormat } from "@pratique/kyverno";
import { parseDocuments } from "@pratique/loader";
import { customResourceFormat } from "@pratique/schema";
import { tenantFormat } from "@pratique/tenant-rules";
import { generators } from "./generators.js";
import { namespace } from "./samples.js";

const FORMATS = [customResourceFormat(), celPolicyFormat(), kyvernoFormat(), tenantFormat()];

/** Reads, lints and compiles documents as the command does. Throws an `InputError` unless all of them load. */
export async function load(policies: unknown): Promise<Rehearsal> {
  const allDocuments = await parseDocuments(
    stringifyJson({ apiVersion: "v1", kind: "List", items: policies }),
    "policies.json",
  );
  const cluster = new MemoryCluster([namespace]);
  const plugins = [];
  for (const format of FORMATS) {
    const documents = allDocuments.filter(({ object }) => format.accepts(object));
    for (const document of documents) await format.lint(document);
    if (documents.length > 0)
      plugins.push(...(await format.compile(documents, { allDocuments, notice: () => undefined })));
  }
  const definitions = [generators.widgetDefinition(), ...allDocuments.map(({ object }) => object)];
  for (const definition of definitions.filter(isCustomResourceDefinition)) {
    cluster.put(definition);
    cluster.define(resourcesDefinedBy(definition));
  }
  const engine = new Engine({ cluster });
  await engine.load(plugins);
  return new Rehearsal({ engine, cluster });
}

export function requestFor(object: KubeObject, oldObject: KubeObject | null = null): AdmissionRequest {
  const kind = kindOf(object);
  return {
    uid: "fuzz",
    kind,
    resource: { group: kind.group, version: kind.version, resource: guessPlural(kind.kind) },
    name: object.metadata?.name,
    namespace: kind.kind === "Namespace" ? object.metadata?.name : object.metadata?.namespace,
    operation: oldObject ? "UPDATE" : "CREATE",
    userInfo: { username: "ada", groups: ["system:authenticated"] },
    dryRun: false,
    object,
    oldObject,
  };
}
