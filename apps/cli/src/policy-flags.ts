import {
  didYouMean,
  ERROR_POLICIES,
  type ErrorPolicy,
  InputError,
  isDnsLabel,
  type Mode,
  MODES,
  WORKLOAD_MODES,
  type WorkloadMode,
} from "@pratique/core";
import type { PolicyOptions } from "@pratique/offline";
import { PRESET_NAMES } from "@pratique/presets/names";
import { type Command, InvalidArgumentError, Option } from "commander";
import { provideAuthoringModules } from "./authoring-modules.js";
import { checkSubject, type TenantFlags, tenantSettingsOf } from "./tenant-flags.js";
import { addVersionOption, type VersionFlags } from "./version-flag.js";

/** The flags of the commands that load policies. */
export interface PolicyFlags extends VersionFlags, TenantFlags {
  policies?: string[];
  preset?: string[];
  cluster?: string[];
  ignoreNamespace?: string[];
  onError?: ErrorPolicy;
  workloads?: WorkloadMode;
  statusAnnotations: boolean;
  mode?: Mode;
  clusterPolicies?: boolean;
  exceptionNamespace?: string[];
  reports?: boolean;
}

/** An option that can be given more than once. */
export class ListOption extends Option {
  constructor(flags: string, description: string, parse: (value: string) => string = (value) => value) {
    super(flags, `${description} (repeatable)`);
    this.argParser((value: string, earlier: string[] | undefined) => [...(earlier ?? []), parse(value)]);
  }
}

export function parseNamespace(value: string): string {
  if (!isDnsLabel(value))
    throw new InvalidArgumentError('A namespace is one name of lower-case letters, digits and "-".');
  return value;
}

export const policiesOption = (): Option => new ListOption("--policies <path>", "a file or folder of policies");

export function presetOption(flags = "--preset <name>", description = "a ready-made set of policies"): Option {
  const option = new ListOption(flags, description, (name) => {
    if (PRESET_NAMES.some((known) => known === name)) return name;
    const hint = didYouMean(name, PRESET_NAMES) || `; the presets are ${PRESET_NAMES.join(", ")}.`;
    throw new InvalidArgumentError(`There is no such preset${hint}`);
  });
  // For help and for the settings' schema. `choices()` would replace the parser.
  option.argChoices = [...PRESET_NAMES];
  return option;
}

export function addPolicyOptions(command: Command): Command {
  const mode = new Option("--mode <mode>", "with `warn` or `audit`, nothing is denied or changed; by default enforce");
  command
    .addOption(policiesOption())
    .addOption(new ListOption("--cluster <path>", "a file or folder of the objects that exist already"))
    .addOption(mode.choices(MODES))
    .option("--no-status-annotations", "do not annotate objects with the status of each capability's mutation");
  return addRunOptions(command);
}

/** How the policies run, wherever they and the cluster come from. */
export function addRunOptions(command: Command): Command {
  const onError = new Option(
    "--on-error <policy>",
    "what to do when a Mutate action throws or times out; by default reject",
  );
  const workloads = new Option(
    "--workloads <mode>",
    "what to do with a workload whose Pods would be denied; by default warn",
  );
  return addVersionOption(command.addOption(presetOption()))
    .addOption(new ListOption("--ignore-namespace <name>", "a namespace that is never processed", parseNamespace))
    .addOption(onError.choices(ERROR_POLICIES))
    .option("--cluster-policies", "also apply the PolicyExceptions and Kyverno's policies that are in the cluster")
    .addOption(
      new ListOption(
        "--exception-namespace <name>",
        "where Kyverno's PolicyExceptions in the cluster count, or * for anywhere; by default Pratique's own",
        (name) => (name === "*" ? name : parseNamespace(name)),
      ),
    )
    .addOption(workloads.choices(WORKLOAD_MODES))
    .addOption(
      new ListOption(
        "--administrator <subject>",
        "who owns every Tenant, in addition to cluster administrators",
        checkSubject,
      ),
    )
    .addOption(
      new ListOption(
        "--tenant-user <subject>",
        "who must create namespaces inside a Tenant, as its owners must",
        checkSubject,
      ),
    )
    .addOption(
      new ListOption("--bindable-role <name>", "a ClusterRole that Tenants may grant; by default admin, edit and view"),
    )
    .addOption(
      new ListOption(
        "--tenant-object <resource>",
        "a resource that Tenants may keep in their namespaces, such as secrets",
      ),
    )
    .addOption(new ListOption("--protected-namespace <regex>", "names that no Tenant's new namespace may have"))
    .option(
      "--force-tenant-prefix",
      "a namespace's name must start with its Tenant's, unless the Tenant says otherwise",
    )
    .option("--owner-promotion", "let a Tenant's owners make a ServiceAccount an owner, by a label")
    .option("--own-account <username>", "Pratique's own account, for Tenants; a connected server asks the cluster");
}

export function policyOptionsOf(flags: PolicyFlags, notice: (message: string) => void): PolicyOptions {
  const { policies, cluster, ignoreNamespace: ignoredNamespaces, onError, statusAnnotations } = flags;
  if (!policies && !flags.preset?.length && !flags.clusterPolicies) {
    throw new InputError("no policies are given; name a file or folder with --policies, or try --preset recommended");
  }
  return {
    policies: policies ?? [],
    presets: flags.preset,
    cluster,
    ignoredNamespaces,
    onError,
    statusAnnotations,
    mode: flags.mode,
    clusterPolicies: flags.clusterPolicies,
    exceptionNamespaces: flags.exceptionNamespace,
    kubernetesVersion: flags.kubernetesVersion,
    tenants: tenantSettingsOf(flags),
    withoutTenants: flags.tenants === undefined ? undefined : !flags.tenants,
    workloads: flags.workloads,
    reports: flags.reports,
    notice,
    provide: provideAuthoringModules,
  };
}
