import {
  builtInResources,
  type GroupVersionKind,
  type GroupVersionResource,
  isCustomResourceDefinition,
  type KubeObject,
  type SourceDocument,
} from "@pratique/core";
import type { Lookups } from "./lookups.js";

export const DEFINITION_KIND: GroupVersionKind = {
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
};

/** Finds CustomResourceDefinitions: among the policies, or else in the cluster. */
export class Definitions {
  readonly #given = new Map<string | undefined, KubeObject>();

  constructor(
    documents: readonly SourceDocument[],
    readonly kubernetesVersion?: string,
  ) {
    for (const { object } of documents) {
      if (isCustomResourceDefinition(object)) this.#given.set(object.metadata?.name, object);
    }
  }

  /** Those among the policies. */
  get given(): KubeObject[] {
    return [...this.#given.values()];
  }

  /** Whether finding a resource's CRD takes the cluster. Either part may be `*`. */
  isInCluster(group: string, resource: string): boolean {
    return !this.#given.has(`${resource}.${group}`) && !builtInResources.some((builtIn) => builtIn.group === group);
  }

  find({ group, resource }: GroupVersionResource, lookups: Lookups): KubeObject | undefined {
    const name = `${resource}.${group}`;
    return this.isInCluster(group, resource) ? lookups.get(DEFINITION_KIND, name) : this.#given.get(name);
  }
}
