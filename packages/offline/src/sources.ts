import {
  createHost,
  type Host,
  InputError,
  isCustomResourceDefinition,
  kindOf,
  MemoryCluster,
  type Mode,
  placeIn,
  type Plugin,
  type PluginSettings,
  resourcesDefinedBy,
  type SourceDocument,
  type WorkloadMode,
} from "@pratique/core";
import { type LoadedPolicies, type LoadOptions, loadPolicies, readDocuments } from "@pratique/loader";
import { documentFormats, type FormatOptions } from "./formats.js";
import { withVerifyImage } from "./image-verification.js";
import { type MissingNeedsOptions, withNeedsChecked } from "./missing-needs.js";
import { unenforcedTenants } from "./unenforced-tenants.js";

/** What the policies are, and how they run: the settings that a server and an offline check share. */
export interface PolicyOptions
  extends FormatOptions, MissingNeedsOptions, PluginSettings, Pick<LoadOptions, "notice" | "onImport" | "snapshot"> {
  /** Files and folders of policies. */
  policies: readonly string[];
  /** The names of ready sets of policies, such as `recommended`. */
  presets?: readonly string[];
  /** Files and folders of the objects that exist, when there is no real cluster. */
  cluster?: readonly string[];
  /** More such objects, which have been read already. */
  documents?: readonly SourceDocument[];
  ignoredNamespaces?: readonly string[];
  /** What policy modules can import by name. It gets the host that they will run in, and is called only if there is one. */
  provide?: (host: Host) => Promise<Record<string, unknown>>;
  statusAnnotations?: boolean;
  /** By default `enforce`. */
  mode?: Mode;
  /** Also apply the PolicyExceptions and the policies in Kyverno's format that the cluster stores. */
  clusterPolicies?: boolean;
  /** Where the cluster's PolicyExceptions in Kyverno's format are honoured. By default Pratique's own namespace. */
  exceptionNamespaces?: readonly string[];
  /** Those that a server's webhooks leave out. */
  excludedNamespaces?: readonly string[];
  /** The server keeps its own webhooks, so a namespaced policy that they have not seen is not trusted. */
  registersWebhooks?: boolean;
  /** What a denial of a workload's Pods does to the workload. By default `warn`. */
  workloads?: WorkloadMode;
  /** A connected server then has nothing to do with Tenants: no CRD, no watch, no webhook and no right. */
  withoutTenants?: boolean;
}

export interface Sources {
  plugins: Plugin[];
  cluster: MemoryCluster;
}

/** The presets come last, so that their defaults fill in only what the user's own mutators leave unset. */
export async function loadPoliciesFor(host: Host, options: PolicyOptions): Promise<LoadedPolicies> {
  const { policies, presets = [], provide } = options;
  const ready = presets.length > 0 ? (await import("@pratique/presets")).presetPlugins(presets) : [];
  if (options.clusterPolicies) ready.push((await import("@pratique/exceptions")).clusterExceptions(options));
  const stored = async (fromFiles: Plugin[]): Promise<Plugin[]> =>
    options.clusterPolicies ? (await import("@pratique/kyverno")).clusterPolicies(host, fromFiles, options) : [];
  if (policies.length === 0 && ready.length > 0) return { plugins: [...(await stored([])), ...ready], documents: [] };
  const loaded = await withNeedsChecked(host, options, (checked) =>
    loadPolicies(policies, {
      ...options,
      formats: documentFormats(options),
      provide: provide && (() => provide(checked).then(withVerifyImage)),
    }),
  );
  return { ...loaded, plugins: [...loaded.plugins, ...(await stored(loaded.plugins)), ...ready] };
}

/** Reads the policies and the cluster's objects. One that names no namespace is taken to be in `namespace`. */
export async function loadSources(
  options: PolicyOptions,
  namespace?: string,
  host: Partial<Host> = {},
  load = loadPoliciesFor,
): Promise<Sources> {
  const plugins: Plugin[] = [];
  const cluster = await loadCluster(options, namespace, async (cluster, existing) => {
    const loaded = await load(createHost({ ...host, cluster }), options);
    plugins.push(...loaded.plugins);
    if (
      plugins.length > 0 &&
      plugins.every(({ name }) => name === "pratique/exceptions" || name === "kyverno/exceptions")
    ) {
      throw new InputError(`found exceptions but no policy in ${options.policies.join(", ")}`);
    }
    for (const message of unenforcedTenants(existing, loaded)) options.notice?.(message);
    for (const { definition } of plugins.flatMap(({ needs = [] }) => needs)) {
      if (definition) cluster.define(resourcesDefinedBy(definition));
    }
    return loaded.documents;
  });
  return { plugins, cluster };
}

/**
 * `readPolicies` gives documents whose CRDs the cluster serves too. It gets the cluster with all its objects,
 * since a module may read them as it loads.
 */
export async function loadCluster(
  options: Pick<PolicyOptions, "cluster" | "documents" | "notice">,
  namespace = "default",
  readPolicies?: (cluster: MemoryCluster, existing: readonly SourceDocument[]) => Promise<SourceDocument[]>,
): Promise<MemoryCluster> {
  const cluster = new MemoryCluster();
  const define = (documents: SourceDocument[] = []): void => {
    for (const { object } of documents)
      if (isCustomResourceDefinition(object)) cluster.define(resourcesDefinedBy(object));
  };
  const put = ({ object }: SourceDocument): void => {
    const resource = cluster.resourceOf(kindOf(object));
    cluster.put(resource ? placeIn(namespace, object, resource) : object);
  };

  const given = [...(await readDocuments(options.cluster ?? [], options)), ...(options.documents ?? [])];
  const existing = await withStringDataEncoded(given);
  define(existing);
  const ofUnknownKinds = new Set(existing.filter(({ object }) => !cluster.resourceOf(kindOf(object))));
  existing.forEach(put);
  define(await readPolicies?.(cluster, existing));
  // Only now is it known whether these have a namespace.
  for (const document of ofUnknownKinds) {
    if (!cluster.resourceOf(kindOf(document.object))) continue;
    cluster.remove(document.object);
    put(document);
  }
  return cluster;
}

/** The API server stores a Secret's `stringData` as `data`, which is where policies look. */
async function withStringDataEncoded(documents: SourceDocument[]): Promise<SourceDocument[]> {
  const hasStringData = ({ object }: SourceDocument): boolean => object.kind === "Secret" && "stringData" in object;
  if (!documents.some(hasStringData)) return documents;
  const { applyDefaults } = await import("@pratique/schema/fields");
  return documents.map((one) =>
    hasStringData(one) ? { ...one, object: applyDefaults(one.object) as SourceDocument["object"] } : one,
  );
}
