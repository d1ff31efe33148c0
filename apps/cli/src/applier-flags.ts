import { impersonated, type UserInfo } from "@pratique/core";
import type { Command } from "commander";
import { ListOption, parseNamespace } from "./policy-flags.js";

/** Who applies a manifest, and where. */
export interface ApplierFlags extends UserFlags {
  namespace: string;
}

export interface UserFlags {
  as?: string;
  asGroup?: string[];
}

export function addApplierOptions(command: Command): Command {
  return addUserOptions(
    command.option("-n, --namespace <name>", "the namespace of manifests that name none", parseNamespace, "default"),
  );
}

export function addUserOptions(command: Command): Command {
  return command
    .option("--as <user>", "who makes the requests; by default an administrator")
    .addOption(new ListOption("--as-group <group>", "a group of that user"));
}

export function userOf({ as, asGroup }: UserFlags): UserInfo | undefined {
  return impersonated(as, asGroup);
}
