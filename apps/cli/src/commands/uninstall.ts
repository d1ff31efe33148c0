import { InputError, type ObjectAddress } from "@pratique/core";
import { hanging, printNotice } from "@pratique/reports";
import { type Command, Option } from "commander";
import { type AccessFlags, accessOf, addAccessOptions } from "../access-flags.js";
import { addInstallationOptions, type InstallationFlags, wholeNumberUpTo } from "../webhook-flags.js";

interface UninstallFlags extends AccessFlags, InstallationFlags {
  webhooksOnly?: boolean;
  deleteData?: boolean;
  drainSeconds: number;
}

export function addUninstallCommand(program: Command): void {
  const command = program.command("uninstall").description("remove Pratique from a cluster, the webhooks first");
  const webhooksOnly = new Option("--webhooks-only", "unlock the cluster, and leave the rest running");
  addInstallationOptions(addAccessOptions(command))
    .addOption(webhooksOnly.conflicts("deleteData"))
    .option("--delete-data", "also delete its CRDs, and with them all Tenants and stored data")
    .option(
      "--drain-seconds <number>",
      "how long to keep the guard on Tenants' owners after removing their rights",
      wholeNumberUpTo(3600),
      60,
    )
    .action(uninstall);
}

async function uninstall(flags: UninstallFlags): Promise<void> {
  const { id, namespace, webhooksOnly, deleteData, drainSeconds } = flags;
  const access = accessOf(flags);
  if (!access) throw new InputError("name the cluster, as in --kubeconfig ~/.kube/config or --context NAME");
  const { removeInstallation } = await import("@pratique/server");
  let changes = 0;
  const report = (action: string, { kind, name, namespace: place }: ObjectAddress): void => {
    changes++;
    // The address of a cluster-scoped object has no namespace, and the installation's own goes without saying.
    const where = place && place !== namespace ? ` in ${place}` : "";
    process.stdout.write(`${hanging(`${action} ${kind.kind} ${name}${where}`, 2)}\n`);
  };
  await removeInstallation(access, {
    id,
    namespace,
    extent: webhooksOnly ? "webhooks" : deleteData ? "data" : "server",
    drainSeconds,
    onDeleted: (address) => report("deleted", address),
    onReleased: (address, finalizer) => report(`removed the finalizer ${finalizer} from`, address),
    onKept: printNotice,
  });
  if (changes === 0) process.stderr.write(`found nothing of "${id}" in ${namespace}; see --id and --namespace\n`);
}
