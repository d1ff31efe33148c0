import { type Command, InvalidArgumentError } from "commander";

export interface VersionFlags {
  kubernetesVersion?: string;
}

/** The first in which CEL was on by default. It also catches `1.3`, which is what YAML makes of `1.30`. */
const OLDEST_MINOR = 25;

function parseVersion(value: string): string {
  const minor = /^v?1\.([1-9]\d)(\.\d+([-+].*)?)?$/.exec(value)?.[1];
  if (Number(minor) >= OLDEST_MINOR) return value;
  throw new InvalidArgumentError(`It must be 1.${OLDEST_MINOR} or later, written as 1.34 or v1.34.3.`);
}

export function addVersionOption(command: Command): Command {
  const description = "the Kubernetes version whose CEL libraries to use; by default the cluster's, or 1.34 offline";
  return command.option("--kubernetes-version <version>", description, parseVersion);
}
