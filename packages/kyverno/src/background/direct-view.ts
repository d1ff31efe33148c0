import {
  type ClusterView,
  freezeJson,
  type GroupVersionKind,
  isKubeError,
  isNamespaceKind,
  type KubeClient,
} from "@pratique/core";

/** One lookup. A list has no name. */
export interface Read {
  kind: GroupVersionKind;
  namespace: string | undefined;
  name?: string;
}

type Reader = Pick<ClusterView, "get" | "list">;

function withReader(view: ClusterView, reader: Reader): ClusterView {
  return {
    ...reader,
    lookup: async (index, key) => (await reader.list(index.kind)).filter((object) => index.keys(object).includes(key)),
    resourceOf: (kind) => view.resourceOf(kind),
    resourceNamed: (resource) => view.resourceNamed?.(resource),
    equivalentsOf: (resource) => view.equivalentsOf(resource),
    authorize: (attributes) => view.authorize(attributes),
  };
}

/**
 * Reads from the API server, since a cache could be older than the event that set the work off. Namespaces and
 * exceptions, which every object would ask for, still come from their caches.
 */
export function directView(view: ClusterView, client: KubeClient): ClusterView {
  const isCached = (kind: GroupVersionKind): boolean => isNamespaceKind(kind) || kind.kind === "PolicyException";
  const notServed = (error: unknown): undefined => {
    if (!isKubeError(error, "KindNotServed")) throw error;
  };
  return withReader(view, {
    get: (kind, name, namespace) =>
      isCached(kind)
        ? view.get(kind, name, namespace)
        : client.get({ kind, name, namespace }).then(freezeJson, notServed),
    list: (kind, namespace) =>
      isCached(kind)
        ? view.list(kind, namespace)
        : client.list(kind, { namespace }).then(({ items }) => freezeJson(items)),
  });
}

/** Adds each lookup to `reads`. */
export function recordingView(view: ClusterView, reads: Read[]): ClusterView {
  return withReader(view, {
    get: (kind, name, namespace) => (reads.push({ kind, namespace, name }), view.get(kind, name, namespace)),
    list: (kind, namespace) => (reads.push({ kind, namespace }), view.list(kind, namespace)),
  });
}
