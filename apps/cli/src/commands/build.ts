import { join, relative, sep } from "node:path";
import { Cidr, createHost, InputError } from "@pratique/core";
import { printable, printNotice } from "@pratique/reports";
import { type Command, InvalidArgumentError, Option } from "commander";
import { addPolicyOptions, ListOption, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import {
  addInstallationOptions,
  addWebhookOptions,
  type InstallationFlags,
  type WebhookFlags,
  webhookOptionsOf,
  wholeNumberUpTo,
} from "../webhook-flags.js";
import { writeTextFile } from "../write-file.js";

interface BuildFlags extends PolicyFlags, InstallationFlags, WebhookFlags {
  image: string;
  out: string;
  port: number;
  metricsPort: number;
  createNamespace?: boolean;
  replicas?: number;
  workers?: number;
  role?: "all" | "admission";
  allowFrom?: string[];
}

export function addBuildCommand(program: Command): void {
  const command = program.command("build").description("bundle the policies, and write manifests and a Helm chart");
  const passedOn = addPolicyOptions(command).options.filter(
    ({ long }) => long !== "--policies" && long !== "--cluster" && long !== "--mode",
  );
  addWebhookOptions(addInstallationOptions(command))
    .requiredOption("--image <name>", "the server's container image", parseImage)
    .option("--tenants", "take Tenants from the cluster, with the CRDs and rights that they need")
    .option("--reports", "keep openreports.io Reports, with the right to read what the policies judge")
    .option("--create-namespace", "have the manifests create and label the namespace, whatever its name")
    .option("--out <folder>", "where to write manifests/ and chart/", "dist")
    .option("--replicas <number>", "how many replicas to run; by default 2", wholeNumberUpTo(1000, 1))
    .option("--workers <number>", "evaluator threads in each replica; by default 2", wholeNumberUpTo(64))
    .addOption(
      new Option("--role <role>", "with `admission`, the controllers get their own Deployment").choices([
        "all",
        "admission",
      ]),
    )
    .option("--port <number>", "the webhook's port, in the Pod and the Service", wholeNumberUpTo(65_535, 1024), 8443)
    .option("--metrics-port <number>", "the port for Prometheus metrics", wholeNumberUpTo(65_535, 1024), 9090)
    .addOption(new ListOption("--allow-from <cidr>", "add a NetworkPolicy that admits only these callers", parseRange))
    .action((flags: BuildFlags) =>
      build(
        flags,
        passedOn.flatMap((option) => argumentsFor(option, command)),
        program.version() ?? "0.0.0",
      ),
    );
}

async function build(flags: BuildFlags, serveArguments: string[], version: string): Promise<void> {
  const { id, namespace, createNamespace, image, replicas, port, metricsPort, out } = flags;
  const options = policyOptionsOf(flags.tenants ? { policies: [], ...flags } : flags, printNotice);
  checkFlags(flags);
  const provided = async (): Promise<string[]> => Object.keys((await options.provide?.(createHost())) ?? {});
  const { link } = await import("@pratique/loader");
  const { packPolicies } = await import("@pratique/offline");
  const { bundle, plugins, needs, usesTenants } = await packPolicies(options, async (entry) =>
    link(entry, await provided()),
  );

  const { installFiles, refuseUnreachablePolicies } = await import("@pratique/registration");
  const reach = { ...webhookOptionsOf(flags), namespace, ignoredNamespaces: options.ignoredNamespaces };
  for (const notice of refuseUnreachablePolicies(plugins, reach)) printNotice(notice);
  const allowFrom = flags.allowFrom?.map((cidr) => ({ ipBlock: { cidr } }));
  const pepr = (await import("@pratique/pepr/loading")).installationOf(plugins, flags);
  for (const notice of pepr.notices) printNotice(notice);
  const timeoutSeconds = flags.timeoutSeconds ?? pepr.timeoutSeconds;
  const values = {
    workers: flags.workers,
    role: flags.role,
    mode: flags.mode,
    image,
    replicas,
    allowFrom,
    ...webhookOptionsOf(flags),
    timeoutSeconds,
    env: pepr.env,
  };
  const args = [...serveArguments, ...pepr.arguments, ...(usesTenants ? [] : ["--no-tenants"])];
  if (flags.reports) args.push("--reports");
  const model = { id, namespace, createNamespace, port, metricsPort, values, needs, bundle, arguments: args };
  const files = await installFiles(
    { ...model, clusterPolicies: flags.clusterPolicies, namespaceLabels: pepr.namespaceLabels },
    version,
  );
  for (const [name, text] of Object.entries({ ...files, ...pepr.files })) {
    await writeTextFile(join(out, name), text);
  }
  if (!files["manifests/1-namespace.yaml"])
    printNotice(
      `the manifests leave the namespace alone; if it is missing, run: kubectl create namespace ${namespace}`,
    );
  const lines = [
    `policies  ${plugins.map(({ name }) => name).join(", ")}`,
    ...(bundle ? [`bundle    ${bundle.hash}`] : []),
    `install   kubectl apply --server-side -f ${join(out, "manifests")}`,
    `or        helm upgrade --install ${id} ${join(out, "chart")} --namespace ${namespace} --create-namespace`,
  ];
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(""));
}

function checkFlags({ id, port, metricsPort, out, policies = [], cluster }: BuildFlags): void {
  if (cluster && policies.length === 0)
    throw new InputError("an installed server sees the real cluster; leave out --cluster");
  if (policies.includes("-")) throw new InputError("build reads its policies from files, not from standard input");
  if (!/^[a-z]/.test(id)) throw new InputError(`--id names a Service, so "${id}" must start with a letter`);
  if (port === metricsPort) throw new InputError("--port and --metrics-port must differ");
  const isWithin = (path: string): boolean => relative(path, out).split(sep)[0] !== "..";
  const holder = policies.find(isWithin);
  if (holder !== undefined) {
    throw new InputError(`${out} is inside ${holder}, where its files would be read as policies; give another --out`);
  }
}

/** An option, as it was given, for the Deployment's `pratique serve`. */
function argumentsFor(option: Option, command: Command): string[] {
  const { long = "", required } = option;
  if (!["cli", "env", "config"].includes(command.getOptionValueSource(option.attributeName()) ?? "")) return [];
  const values = [
    (command.getOptionValue(option.attributeName()) as string | string[] | boolean | undefined) ?? [],
  ].flat();
  if (!required) return values.includes(!option.negate) ? [long] : [];
  // The kubelet would expand $(NAME).
  return values.map((value) => `${long}=${value}`.replaceAll("$", "$$$$"));
}

function parseImage(value: string): string {
  if (!/^\S+$/.test(value)) throw new InvalidArgumentError("It must be a name such as example.com/pratique:1.0.");
  return value;
}

function parseRange(value: string): string {
  if (!Cidr.tryParse(value)) throw new InvalidArgumentError("It must be a range such as 10.0.0.0/24.");
  return value;
}
