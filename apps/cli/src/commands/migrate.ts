import { InputError } from "@pratique/core";
import { hanging, printNotice } from "@pratique/reports";
import { Argument, type Command, Option } from "commander";
import { type AccessFlags, accessOf, addAccessOptions } from "../access-flags.js";
import { provideAuthoringModules } from "../authoring-modules.js";
import { ExitStatus } from "../exit-status.js";
import { ListOption } from "../policy-flags.js";
import { addInstallationOptions, type InstallationFlags } from "../webhook-flags.js";

interface MigrateFlags extends AccessFlags, InstallationFlags {
  policies: string[];
  cluster?: string[];
  dryRun?: boolean;
  keep?: "pepr" | "pratique";
}

export function addMigrateCommand(program: Command): void {
  const command = program
    .command("migrate")
    .description("copy Pepr's Store and schedules, and take over its finalizers and managed fields")
    .addArgument(new Argument("<tool>", "what the cluster has run").choices(["pepr"]))
    .addOption(new ListOption("--policies <path>", "the module, such as pepr.ts").makeOptionMandatory())
    .addOption(new ListOption("--cluster <path>", "the objects that the module reads as it loads, as for build"));
  addInstallationOptions(addAccessOptions(command))
    .option("--dry-run", "show what would be done, and change nothing")
    .addOption(
      new Option("--keep <side>", "which value to keep when both have changed a Store key").choices([
        "pepr",
        "pratique",
      ]),
    )
    .action((_tool: string, flags: MigrateFlags) => migrate(flags));
}

async function migrate(flags: MigrateFlags): Promise<void> {
  const { policies, cluster, id, namespace, dryRun, keep } = flags;
  const access = accessOf(flags);
  if (!access) throw new InputError("name the cluster, as in --kubeconfig ~/.kube/config or --context NAME");
  const { loadDeclaredPolicies } = await import("@pratique/offline");

  const counts = { changes: 0, left: 0 };
  const print = (line: string): void => void process.stdout.write(`${hanging(line, 2)}\n`);
  const onChange = (message: string): void => {
    counts.changes++;
    print(`${dryRun ? "would" : "done:"} ${message}`);
  };
  const onLeft = (message: string): void => {
    counts.left++;
    print(`left: ${message}`);
  };
  const { migrateFromPepr } = await import("@pratique/pepr/migration");
  const { withClient } = await import("@pratique/server");
  await withClient(access, async (client, description) => {
    // Only now, since a module's `env` is meant for its Pods, and could name another kubeconfig or a proxy.
    const plugins = await loadDeclaredPolicies({ policies, cluster, provide: provideAuthoringModules });
    printNotice(`${dryRun ? "trying a migration of" : "migrating"} ${description}`);
    return migrateFromPepr(plugins, { client, id, namespace, dryRun, keep, onChange, onLeft, notice: printNotice });
  });
  print(`${counts.changes} ${dryRun ? "to do" : "done"}, ${counts.left} left${dryRun ? "; nothing was changed" : ""}`);
  process.exitCode = counts.left > 0 ? ExitStatus.negative : ExitStatus.allWell;
}
