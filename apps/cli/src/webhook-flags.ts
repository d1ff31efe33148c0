import type { WebhookOptions } from "@pratique/registration";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_NAMESPACE, isDnsLabel } from "@pratique/core";
import { ListOption, parseNamespace } from "./policy-flags.js";

/** The flags that say which installation is meant. */
export interface InstallationFlags {
  namespace: string;
  id: string;
}

/** The flags that shape the webhook configurations, which `serve` and `build` share. */
export interface WebhookFlags extends Omit<WebhookOptions, "excludedNamespaces"> {
  excludeNamespace?: string[];
}

export function addInstallationOptions(command: Command): Command {
  return command
    .option("--namespace <name>", "the namespace of Pratique's own objects", parseNamespace, DEFAULT_NAMESPACE)
    .option("--id <name>", "names this installation and its objects", parseId, "pratique");
}

export function addWebhookOptions(command: Command): Command {
  const failure = new Option(
    "--failure-policy <policy>",
    "what the API server does when a webhook call fails; by default Fail",
  );
  const reinvocation = new Option(
    "--reinvocation-policy <policy>",
    "mutate again after other webhooks; by default Never",
  );
  return command
    .addOption(failure.choices(["Fail", "Ignore"]))
    .option("--timeout-seconds <number>", "how long the API server waits; by default 10", wholeNumberUpTo(30, 1))
    .addOption(reinvocation.choices(["Never", "IfNeeded"]))
    .addOption(new ListOption("--exclude-namespace <name>", "a namespace that the webhooks skip", parseNamespace));
}

export function webhookOptionsOf(flags: WebhookFlags): WebhookOptions {
  const { failurePolicy, timeoutSeconds, reinvocationPolicy, excludeNamespace } = flags;
  return { failurePolicy, timeoutSeconds, reinvocationPolicy, excludedNamespaces: excludeNamespace };
}

export function wholeNumberUpTo(most: number, least = 0): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value) || Number(value) > most || Number(value) < least) {
      throw new InvalidArgumentError(`It must be from ${least} to ${most}.`);
    }
    return Number(value);
  };
}

function parseId(value: string): string {
  if (!isDnsLabel(value)) throw new InvalidArgumentError('It must be one name of lower-case letters, digits and "-".');
  return value;
}

/** Reads `NAMESPACE=Fail` or `NAMESPACE=Ignore`. */
export function parseFailurePolicy(value: string): [namespace: string, policy: "Fail" | "Ignore"] {
  const [namespace = "", policy, ...rest] = value.split("=");
  if (rest.length > 0 || (policy !== "Fail" && policy !== "Ignore")) {
    throw new InvalidArgumentError("It must be NAMESPACE=Fail or NAMESPACE=Ignore.");
  }
  return [parseNamespace(namespace), policy];
}
