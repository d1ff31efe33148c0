import type { ApiResource } from "@pratique/core";
import type { ControlPlane } from "../control-plane/index.js";

interface DiscoveredResource {
  resource: string;
  responseKind?: { kind: string };
  scope: string;
  subresources?: { subresource: string }[];
}

interface DiscoveredGroup {
  metadata: { name?: string };
  versions: { version: string; resources: DiscoveredResource[] }[];
}

/** Every resource that the server serves, each group's preferred version first. */
export async function discoverResources(plane: ControlPlane): Promise<ApiResource[]> {
  const accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";
  const replies = await Promise.all(["/api", "/apis"].map((path) => plane.request("GET", path, undefined, { accept })));
  return replies
    .flatMap(({ body }) => (body as unknown as { items: DiscoveredGroup[] }).items)
    .flatMap(({ metadata, versions }) =>
      versions.flatMap(({ version, resources }) =>
        resources.map(({ resource, responseKind, scope, subresources = [] }) => ({
          group: metadata.name ?? "",
          version,
          kind: responseKind?.kind ?? "",
          resource,
          namespaced: scope === "Namespaced",
          subresources: subresources.map(({ subresource }) => subresource),
        })),
      ),
    );
}
