import { type Connection, type Host, isKubeError, onAbort } from "@pratique/core";
import { NAMESPACE_CREATOR_ROLE, TENANT_KIND } from "../names.js";
import { CLUSTER_ROLE_BINDING_KIND } from "../roles.js";
import { BindingController } from "./bindings.js";
import { HostController } from "./hosts.js";
import { ManagedMetadataController } from "./managed-metadata.js";
import { OwnerRightsController } from "./owner-rights.js";
import { QuotaController } from "./quota.js";
import { type ControllerSettings, Scene } from "./scene.js";
import { StatusController } from "./status.js";

const CONTROLLERS = [
  QuotaController,
  HostController,
  OwnerRightsController,
  BindingController,
  ManagedMetadataController,
  StatusController,
];

/** Resolves once `host.signal` has aborted and the work has stopped. */
export async function runControllers(host: Host, settings: ControllerSettings): Promise<void> {
  const { connection, signal } = host;
  if (!connection) return;
  if (settings.directory.given.size === 0) await untilTenantsAreUsed(host, connection);
  if (signal.aborted) return;

  const scene = new Scene(host, connection, settings);
  await Promise.all([scene.tenants.settled(), scene.namespaces.filled(), scene.ledgers.settled()]).catch(
    (error: unknown) => {
      if (!signal.aborted) throw error;
    },
  );
  await Promise.all(CONTROLLERS.map((Controller) => new Controller(scene).queue.stopped));
}

/** A cluster that never had a Tenant gets no watch and no object from the controllers. One that had may need tidying. */
async function untilTenantsAreUsed({ signal }: Host, { client, informers }: Connection): Promise<void> {
  const trace = { kind: CLUSTER_ROLE_BINDING_KIND, name: NAMESPACE_CREATOR_ROLE };
  const hadTenants = await client.get(trace, { signal }).catch((error: unknown) => {
    if (!isKubeError(error, "Forbidden") && !signal.aborted) throw error;
  });
  if (hadTenants) return;
  await new Promise<void>((resolve) => {
    onAbort(signal, resolve);
    informers.hold(TENANT_KIND, signal).subscribe(() => resolve());
  });
}
