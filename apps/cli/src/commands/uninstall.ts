import { InputError } from "@pratique/core";
import { type Command, Option } from "commander";
import { type AccessFlags, accessOf, addAccessOptions } from "../access-flags.js";
import { addInstallationOptions, type InstallationFlags } from "../webhook-flags.js";

interface UninstallFlags extends AccessFlags, InstallationFlags {
  webhooksOnly?: boolean;
  deleteData?: boolean;
}

export function addUninstallCommand(program: Command): void {
  const command = program.command("uninstall").description("remove Pratique from a cluster, the webhooks first");
  const webhooksOnly = new Option("--webhooks-only", "unlock the cluster, and leave the rest running");
  addInstallationOptions(addAccessOptions(command))
    .addOption(webhooksOnly.conflicts("deleteData"))
    .option("--delete-data", "also delete its CRDs, and with them all Tenants and stored data")
    .action(uninstall);
}

async function uninstall(flags: UninstallFlags): Promise<void> {
  const { id, namespace, webhooksOnly, deleteData } = flags;
  const access = accessOf(flags);
  if (!access) throw new InputError("name the cluster, as in --kubeconfig ~/.kube/config");
  const { removeInstallation } = await import("@pratique/server");
  let deleted = 0;
  await removeInstallation(access, {
    id,
    namespace,
    extent: webhooksOnly ? "webhooks" : deleteData ? "data" : "server",
    onDeleted({ kind, name }) {
      deleted++;
      process.stdout.write(`deleted ${kind.kind} ${name}\n`);
    },
  });
  if (deleted === 0) process.stderr.write(`found nothing of "${id}" in ${namespace}; see --id and --namespace\n`);
}
