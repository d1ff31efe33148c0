import { type Connection, type Host, onAbort } from "@pratique/core";
import { TENANT_KIND } from "../names.js";
import { BindingController } from "./bindings.js";
import { HostController } from "./hosts.js";
import { ManagedMetadataController } from "./managed-metadata.js";
import { ObjectController } from "./objects.js";
import { OwnerTracker } from "./owners.js";
import { OwnerRightsController } from "./owner-rights.js";
import { QuotaController } from "./quota.js";
import { type ControllerSettings, ControllerContext } from "./controller-context.js";
import { StatusController } from "./status.js";
import { TenantReaderController } from "./tenant-readers.js";
import { VolumeReservationController } from "./volume-reservations.js";
import { VolumeController } from "./volumes.js";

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
  const owners = new OwnerTracker(context);
  const objects = new ObjectController(context);
  const controllers = [
    new QuotaController(context),
    new HostController(context),
    new OwnerRightsController(context, owners),
    objects,
    new BindingController(context, owners, objects),
    new TenantReaderController(context, owners),
    new ManagedMetadataController(context),
    new VolumeController(context),
    new VolumeReservationController(context),
    new StatusController(context, owners),
  ];
  await Promise.all(controllers.map(({ queue }) => queue.stopped));
}

/** A cluster that never had a Tenant gets no watch and no object from the controllers. */
function untilFirstTenant({ signal }: Host, { informers }: Connection): Promise<void> {
  return new Promise<void>((resolve) => {
    onAbort(signal, resolve);
    informers.hold(TENANT_KIND, signal).subscribe(() => resolve());
  });
}
