import type { UserInfo } from "@pratique/core";
import type { Command } from "commander";
import { ListOption, parseNamespace } from "./policy-flags.js";

/** Who applies a manifest, and where. */
export interface ApplierFlags {
  namespace: string;
  as?: string;
  asGroup?: string[];
}

export function addApplierOptions(command: Command): Command {
  return command
    .option("-n, --namespace <name>", "for manifests that name none", parseNamespace, "default")
    .option("--as <user>", "who applies the manifests; by default an administrator")
    .addOption(new ListOption("--as-group <group>", "a group of that user"));
}

/** As the API server completes an impersonated user. */
export function userOf({ as, asGroup = [] }: ApplierFlags): UserInfo | undefined {
  if (as === undefined && asGroup.length === 0) return undefined;
  const namespace = /^system:serviceaccount:([^:]+):[^:]+$/.exec(as ?? "")?.[1];
  const implied =
    namespace && asGroup.length === 0 ? ["system:serviceaccounts", `system:serviceaccounts:${namespace}`] : [];
  const isAnonymous = as === "system:anonymous" || asGroup.includes("system:unauthenticated");
  const standing = isAnonymous ? "system:unauthenticated" : "system:authenticated";
  return { username: as ?? "user", groups: [...new Set([...asGroup, ...implied, standing])] };
}
