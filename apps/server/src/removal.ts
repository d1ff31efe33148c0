import { createHost } from "@pratique/core";
import type { UninstallOptions } from "@pratique/registration";
import type { ClusterAccess } from "./live.js";

/** Removes an installation from a cluster, the webhooks first. */
export async function removeInstallation(
  access: ClusterAccess,
  options: Omit<UninstallOptions, "client">,
): Promise<void> {
  const { uninstall } = await import("@pratique/registration");
  const live = await (await import("./live.js")).connect(access, createHost());
  try {
    await uninstall({ ...options, client: live.connection.client });
  } finally {
    live.close();
  }
}
