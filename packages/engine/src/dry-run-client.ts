import type { KubeClient } from "@pratique/core";

const dryRun = true;

/** The API server checks each write and answers it as usual, but stores nothing. */
export function dryRunClient(client: KubeClient): KubeClient {
  return {
    get: client.get.bind(client),
    list: client.list.bind(client),
    pages: client.pages.bind(client),
    watch: client.watch.bind(client),
    resourceOf: client.resourceOf.bind(client),
    groups: client.groups.bind(client),
    resourcesIn: client.resourcesIn.bind(client),
    create: (object, options) => client.create(object, { ...options, dryRun }),
    post: (address, subresource, body, options) => client.post(address, subresource, body, { ...options, dryRun }),
    update: (object, options) => client.update(object, { ...options, dryRun }),
    apply: (object, options) => client.apply(object, { ...options, dryRun }),
    patch: (address, patch, options) => client.patch(address, patch, { ...options, dryRun }),
    delete: (address, options) => client.delete(address, { ...options, dryRun }),
    request(method, path, options) {
      if (method.toUpperCase() === "GET") return client.request(method, path, options);
      // The API server reads the options of a DELETE from its body if it has one, and ignores the query.
      const hasOptions = method.toUpperCase() === "DELETE" && options?.body != null;
      const sent = hasOptions ? { ...options, body: { ...(options.body as object), dryRun: ["All"] } } : options;
      return client.request(method, `${path}${path.includes("?") ? "&" : "?"}dryRun=All`, sent);
    },
  };
}
