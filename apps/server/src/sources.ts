import {
  type ErrorPolicy,
  isCustomResourceDefinition,
  kindOf,
  MemoryCluster,
  type Plugin,
  resourcesDefinedBy,
  type SourceDocument,
} from "@pratique/core";
import { placeIn } from "@pratique/engine";
import { type LoadOptions, loadPolicies, readDocuments } from "@pratique/loader";
import { documentFormats, type FormatOptions } from "./formats.js";

/** What the policies are, and how they run: the settings that a server and an offline check share. */
export interface PolicyOptions extends FormatOptions, Pick<LoadOptions, "provide" | "notice"> {
  /** Files and folders of policies. */
  policies: readonly string[];
  /** Files and folders of the objects that exist, when there is no real cluster. */
  cluster?: readonly string[];
  ignoredNamespaces?: readonly string[];
  /** What follows when a capability's Mutate throws or overruns. */
  onError?: ErrorPolicy;
  statusAnnotations?: boolean;
}

export interface Sources {
  plugins: Plugin[];
  cluster: MemoryCluster;
}

/** Reads the policies and the cluster's objects. One that names no namespace is taken to be in `namespace`. */
export async function loadSources(options: PolicyOptions, namespace = "default"): Promise<Sources> {
  const { plugins, documents } = await loadPolicies(options.policies, {
    ...options,
    formats: documentFormats(options),
  });
  return { plugins, cluster: await loadCluster(options, namespace, documents) };
}

/** `documents` are those of the policies, whose CRDs the cluster serves too. */
export async function loadCluster(
  options: Pick<PolicyOptions, "cluster" | "notice">,
  namespace = "default",
  documents: readonly SourceDocument[] = [],
): Promise<MemoryCluster> {
  const existing = await readDocuments(options.cluster ?? [], options);

  const cluster = new MemoryCluster();
  for (const { object } of [...existing, ...documents]) {
    if (isCustomResourceDefinition(object)) cluster.define(resourcesDefinedBy(object));
  }
  for (const { object } of existing) {
    const resource = cluster.resourceOf(kindOf(object));
    cluster.put(resource ? placeIn(namespace, object, resource) : object);
  }
  return cluster;
}
