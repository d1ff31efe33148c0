import { InputError } from "@pratique/core";
import type { ClusterAccess } from "@pratique/server";
import type { Command } from "commander";

/** The flags that lead to a cluster. */
export interface AccessFlags {
  kubeconfig?: string;
  inCluster?: boolean;
  serviceAccountDir?: string;
}

export function addAccessOptions(command: Command): Command {
  return command
    .option("--kubeconfig <file>", "connect to the cluster of this file's current context")
    .option("--in-cluster", "connect to the cluster that this Pod runs in")
    .option("--service-account-dir <folder>", "where --in-cluster finds token and ca.crt, if not where a Pod has them");
}

export function accessOf({ kubeconfig, inCluster, serviceAccountDir }: AccessFlags): ClusterAccess | undefined {
  if (kubeconfig !== undefined && inCluster) throw new InputError("give --kubeconfig or --in-cluster, not both");
  if (inCluster) return { inCluster: { env: process.env, folder: serviceAccountDir } };
  return kubeconfig === undefined ? undefined : { kubeconfig };
}
