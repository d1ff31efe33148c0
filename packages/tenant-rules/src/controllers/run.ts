import { type Connection, type Host, onAbort } from "@pratique/core";
import { TENANT_KIND } from "../names.js";
import { BindingController } from "./bindings.js";
import { HostController } from "./hosts.js";
import { ManagedMetadataController } from "./managed-metadata.js";
import { OwnerRightsController } from "./owner-rights.js";
import { QuotaController } from "./quota.js";
import { type ControllerSettings, ControllerContext } from "./controller-context.js";
import { StatusController } from "./status.js";
import { VolumeController } from "./volumes.js";

const CONTROLLERS = [
  QuotaController,
  HostController,
  OwnerRightsController,
  BindingController,
  ManagedMetadataController,
  VolumeController,
  StatusController,
];

/** Resolves once `host.signal` has aborted and the work has stopped. */
export async function runControllers(host: Host, settings: ControllerSettings): Promise<void> {
  const { connection, signal } = host;
  if (!connection) return;
  const { given, hadTenants, tenantUsers } = settings.directory;
  if (given.size === 0 && !hadTenants && tenantUsers.length === 0) await untilFirstTenant(host, connection);
  if (signal.aborted) return;

  const context = new ControllerContext(host, connection, settings);
  await Promise.all([
    context.tenants.settled(),
    context.namespaces.filled(),
    context.ledgers.settled(),
    context.webhooks.settled(),
  ]).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  await Promise.all(CONTROLLERS.map((Controller) => new Controller(context).queue.stopped));
}

/** A cluster that never had a Tenant gets no watch and no object from the controllers. */
function untilFirstTenant({ signal }: Host, { informers }: Connection): Promise<void> {
  return new Promise<void>((resolve) => {
    onAbort(signal, resolve);
    informers.hold(TENANT_KIND, signal).subscribe(() => resolve());
  });
}
