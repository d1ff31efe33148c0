import { InputError, NAMESPACE_KIND, type Plugin } from "@pratique/core";
import { takeOverObjects } from "./migration/objects.js";
import { findPeprModules } from "./migration/pepr-modules.js";
import { type MigrationOptions, PEPR_NAMESPACE } from "./migration/settings.js";
import { copyStores } from "./migration/stores.js";
import { isModulePlugin } from "./module.js";

export type { MigrationOptions } from "./migration/settings.js";

/**
 * Moves what Pepr keeps in a cluster for the modules among the plugins. It can be run at any time, and again: it copies
 * the Stores while Pepr runs, and takes over finalizers and managed fields once Pepr has stopped.
 */
export async function migrateFromPepr(plugins: readonly Plugin[], options: MigrationOptions): Promise<void> {
  const { client, namespace } = options;
  const modules = plugins.filter(isModulePlugin);
  const uuids = modules.map(({ peprConfig }) => peprConfig.uuid);
  if (modules.length === 0)
    throw new InputError("the policies construct no PeprModule; name the module's pepr.ts with --policies");
  if (!(await client.get({ kind: NAMESPACE_KIND, name: namespace })))
    throw new InputError(
      `the namespace ${namespace} does not exist; install Pratique first, or name its own with --namespace`,
    );

  const found = await findPeprModules(client);
  const others = [...found].filter(([uuid]) => !uuids.includes(uuid));
  for (const module of modules) {
    const { uuid } = module.peprConfig;
    if (found.has(uuid)) await copyStores(module, options);
    else {
      const hint = others.length > 0 ? `; it has those of ${others.map(([name]) => name).join(", ")}` : "";
      options.onLeft(`${PEPR_NAMESPACE} has no PeprStore of the module ${uuid}, so there is no Store to copy${hint}`);
    }
  }

  const running = uuids.flatMap((uuid) => found.get(uuid) ?? []);
  if (running.length > 0) {
    options.onLeft(
      `finalizers and managed fields stay with Pepr while it runs; remove ${running.join(" and ")}, and run this again`,
    );
    return;
  }
  const sharing = others.flatMap(([uuid, parts]) => (parts.length > 0 ? uuid : []));
  const reasons = [
    ...sharing.map((uuid) => `the module ${uuid} still applies under it`),
    ...modules.flatMap((one) => (one.readsManagedFields ? `the code of ${one.peprConfig.uuid} may look for it` : [])),
  ];
  if (reasons.length > 0)
    options.notice(
      `the field manager keeps the name pepr, since ${reasons.join(" and ")}; each object is taken over at its next Apply`,
    );
  const needs = plugins.flatMap((plugin) => plugin.needs ?? []);
  const otherUuids = others.map(([uuid]) => uuid);
  await takeOverObjects({ uuids, otherUuids, needs, takesFields: reasons.length === 0 }, options);
}
