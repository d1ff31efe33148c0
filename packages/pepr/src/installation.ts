import { InputError, type Labels, type Plugin, within } from "@pratique/core";
import { checkBuildSettings, type ModuleConfig, variablesOf } from "./config.js";
import { isModulePlugin } from "./module.js";
import { type PluginWithInferredRights, resourceNameOf } from "./rights/inferred-rights.js";

/** What the Pepr modules among some plugins ask of an installation. */
export interface ModuleInstallation {
  timeoutSeconds?: number;
  env: { name: string; value: string }[];
  namespaceLabels: Labels;
  /** For `pratique serve`. */
  arguments: string[];
  /** To be written beside the manifests. */
  files: Record<string, string>;
  notices: string[];
}

interface Flags {
  image: string;
  failurePolicy?: string;
}

export function installationOf(plugins: readonly Plugin[], { image, failurePolicy }: Flags): ModuleInstallation {
  const configs = plugins.filter(isModulePlugin).map(({ peprConfig }) => peprConfig);
  for (const config of configs) within(`the module ${config.uuid}`, () => checkBuildSettings(config));
  const timeouts = configs.flatMap(({ webhookTimeout }) => webhookTimeout ?? []);
  const env = merged(configs, "env", (config) => ({
    ...(config.logLevel && { LOG_LEVEL: config.logLevel }),
    ...variablesOf(config),
  }));
  const failurePolicies = merged(configs, "additionalWebhooks", ({ additionalWebhooks = [] }) =>
    Object.fromEntries(additionalWebhooks.map((one) => [one.namespace, one.failurePolicy])),
  );
  const namespaceLabels = merged(
    configs,
    "customLabels.namespace",
    ({ customLabels }) => customLabels?.namespace ?? {},
  );
  const included = configs.flatMap(({ includedFiles = [] }) => includedFiles);
  const failsOpen = failurePolicy === undefined && configs.some(({ onError = "reject" }) => onError !== "reject");
  return {
    timeoutSeconds: timeouts.length > 0 ? Math.max(...timeouts) : undefined,
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    namespaceLabels,
    arguments: Object.entries(failurePolicies).map(([name, policy]) => `--namespace-failure-policy=${name}=${policy}`),
    files: included.length > 0 ? { Dockerfile: dockerfileOf(image, included) } : {},
    notices: [
      ...plugins.filter((one): one is PluginWithInferredRights => "inferredRights" in one).flatMap(noticesOnRights),
      "kube-system" in failurePolicies && "pepr.additionalWebhooks names kube-system, which the webhooks always skip",
      // `pepr init` writes this one, which asks for nothing.
      Object.keys(namespaceLabels).some((key) => key !== "pepr.dev") &&
        "pepr.customLabels.namespace is in the plain manifests only; if you install the chart, label the namespace yourself",
      included.length > 0 &&
        "pepr.includedFiles must be in the image: build the Dockerfile in --out from the module's folder, and install that image",
      failsOpen &&
        "the webhooks fail closed, where pepr.onError makes Pepr's fail open; for that, add --failure-policy Ignore",
    ].filter((notice) => notice !== false),
  };
}

function noticesOnRights({ name, inferredRights: { needs, unclear } }: PluginWithInferredRights): (string | false)[] {
  const resources = [...new Set(needs.map(resourceNameOf))].sort();
  return [
    resources.length > 0 &&
      `${name}: its K8s() calls get rights to ${resources.join(", ")}; to choose them yourself, list them in pepr.rbac and set pepr.rbacMode to scoped`,
    unclear.length > 0 &&
      `${name}: the code does not show what K8s() is called for at ${unclear.join(", ")}; check that the rights cover it, and add any others to pepr.rbac`,
  ];
}

/** All modules share one installation, so they must agree. */
function merged(
  configs: ModuleConfig[],
  setting: string,
  read: (config: ModuleConfig) => Record<string, string>,
): Record<string, string> {
  const values = new Map<string, string>();
  for (const [key, value] of configs.flatMap((config) => Object.entries(read(config)))) {
    if ((values.get(key) ?? value) !== value) {
      throw new InputError(`the modules' pepr.${setting} disagree on ${key}; build each with an --id of its own`);
    }
    values.set(key, value);
  }
  return Object.fromEntries(values);
}

/** A module reads these files by paths relative to the working directory. */
function dockerfileOf(image: string, files: string[]): string {
  return [`FROM ${image}`, ...files.map((file) => `COPY ${JSON.stringify([file, file])}`), ""].join("\n");
}
