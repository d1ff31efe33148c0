import { InputError } from "@pratique/core";
import type { ClusterAccess } from "@pratique/server";
import type { Command } from "commander";

export interface KubeconfigFlags {
  kubeconfig?: string;
  context?: string;
}

/** The flags that lead to a cluster. */
export interface AccessFlags extends KubeconfigFlags {
  inCluster?: boolean;
  serviceAccountDir?: string;
}

/** `purpose` describes `--kubeconfig`. */
export function addKubeconfigOptions(command: Command, purpose: string): Command {
  return command
    .option("--kubeconfig <file>", purpose)
    .option("--context <name>", "the context to use, from --kubeconfig, KUBECONFIG or ~/.kube/config");
}

export function addAccessOptions(command: Command): Command {
  return addKubeconfigOptions(command, "connect to the cluster of this file's current context")
    .option("--in-cluster", "connect to the cluster that this Pod runs in")
    .option("--service-account-dir <folder>", "where --in-cluster finds token and ca.crt, if not where a Pod has them");
}

/** The cluster that the flags name. `KUBECONFIG` alone names none, so that nothing is written to one by accident. */
export function accessOf(flags: AccessFlags): ClusterAccess | undefined {
  const { kubeconfig, context, inCluster, serviceAccountDir } = flags;
  // As from a shell variable that is not set. It must not come to mean the current context.
  if (context === "") throw new InputError("--context is empty; name a context");
  if (inCluster && (kubeconfig ?? context) !== undefined) {
    throw new InputError(`give ${kubeconfig === undefined ? "--context" : "--kubeconfig"} or --in-cluster, not both`);
  }
  if (inCluster) return { inCluster: { env: process.env, folder: serviceAccountDir } };
  if (kubeconfig !== undefined) return { kubeconfig, context };
  return context === undefined ? undefined : { asKubectl: { env: process.env, context } };
}
