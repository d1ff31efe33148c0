import { InputError, KEY_STRATEGIES, type KeyStrategy } from "@pratique/core";
import type { ServerOptions } from "@pratique/server";
import { type Command, Option } from "commander";
import { type AccessFlags, accessOf, addAccessOptions } from "../access-flags.js";
import { readOptionsFromEnvironment } from "../environment.js";
import { addLogOptions, createLogger, type LogFlags } from "../logging.js";
import { additionalIgnoredNamespaces, translateVariables } from "../pepr-variables.js";
import { addPolicyOptions, ListOption, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";
import {
  addInstallationOptions,
  addWebhookOptions,
  type InstallationFlags,
  parseFailurePolicy,
  type WebhookFlags,
  webhookOptionsOf,
  wholeNumberUpTo,
} from "../webhook-flags.js";

/** Controllers get 10 s to end, and the webhooks are the next to go. */
const UNINTERRUPTED_MS = 15_000;

interface ServeFlags extends PolicyFlags, LogFlags, AccessFlags, InstallationFlags, WebhookFlags {
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
  metricsPort?: number;
  drainSeconds: number;
  workers: number;
  role: NonNullable<ServerOptions["role"]>;
  tlsCa?: string;
  clientCa?: string;
  register?: string;
  bundle?: string;
  bundleHash?: string;
  leaseSeconds: number;
  tokenSeconds: number;
  reloadDelaySeconds?: number;
  namespaceFailurePolicy?: string[];
  reconcileStrategy?: KeyStrategy;
}

export function addServeCommand(program: Command): void {
  const command = program.command("serve").description("answer the API server's admission calls over HTTPS");
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  addPolicyOptions(command)
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--port <number>", "the port for /mutate, /validate, /healthz and /readyz", wholeNumberUpTo(65_535), 8443)
    .option("--tls-cert <file>", "a PEM certificate, reloaded when it changes; by default the server makes its own")
    .option("--tls-key <file>", "its PEM key")
    .option("--tls-ca <file>", "the CA bundle to register for it; by default the certificate itself")
    .option("--metrics-port <number>", "the port for Prometheus metrics, over plain HTTP", wholeNumberUpTo(65_535))
    .option("--workers <number>", "threads that evaluate policies; with 0, all runs in one", wholeNumberUpTo(64), 2)
    .addOption(
      new Option("--role <role>", "the work that this replica does")
        .choices(["all", "admission", "controllers"])
        .default("all"),
    )
    .option("--drain-seconds <number>", "how long to keep serving after SIGTERM", wholeNumberUpTo(3600), 5)
    .option("--register <target>", "register the webhooks at this https:// URL or Service (NAME[:PORT])")
    .option("--client-ca <file>", "take calls only with a client certificate from these CAs")
    .option("--bundle <file>", "policies that `pratique build` has packed")
    .option("--bundle-hash <hash>", "the bundle's expected SHA-256")
    .option("--lease-seconds <number>", "how long replicas wait for a silent leader", wholeNumberUpTo(3600, 2), 15)
    .option(
      "--token-seconds <number>",
      "how long the webhooks' token is used if no call is known to have failed",
      wholeNumberUpTo(86_400, 45),
      3600,
    )
    .option(
      "--reload-delay-seconds <number>",
      "how long changed policy files must stay the same before they are loaded; by default 5",
      wholeNumberUpTo(3600),
    )
    .addOption(
      new ListOption("--namespace-failure-policy <pair>", "NAMESPACE=Fail or NAMESPACE=Ignore", (value) =>
        parseFailurePolicy(value).join("="),
      ),
    )
    .option("--reports", "scan the cluster in the background, and keep openreports.io Reports")
    .option("--no-tenants", "turn Tenants off, even when connected")
    .option(
      "--reservation-seconds <number>",
      "how long a Tenant's quota or host is held for an object that has not appeared; by default 70",
      wholeNumberUpTo(3600, 1),
    )
    .addOption(
      new Option("--reconcile-strategy <key>", "which Reconcile calls wait for each other").choices(KEY_STRATEGIES),
    );
  addWebhookOptions(addInstallationOptions(addAccessOptions(command)));
  addLogOptions(command, "info")
    .addHelpText("after", "\nEach option can also be a variable, such as PRATIQUE_TLS_CERT. Commas separate a list.")
    .hook("preAction", () => readOptionsFromEnvironment(command, translateVariables(process.env, warn)))
    .action((flags: ServeFlags) => serve(flags, warnings));
}

async function serve(flags: ServeFlags, warnings: readonly string[]): Promise<void> {
  const { redactTokens } = await import("@pratique/registration");
  const log = createLogger(flags, redactTokens);
  containStrayErrors(log);
  for (const warning of warnings) log.warn(warning);
  const { host, port, metricsPort, namespace, id, leaseSeconds, tokenSeconds, reconcileStrategy, reloadDelaySeconds } =
    flags;
  const access = accessOf(flags);
  if (flags.reports && !access) throw new InputError("--reports needs a cluster; give --kubeconfig or --in-cluster");
  const bundle = bundleOf(flags);
  const namespaceFailurePolicies = Object.fromEntries(flags.namespaceFailurePolicy?.map(parseFailurePolicy) ?? []);
  const register =
    flags.register === undefined
      ? undefined
      : { target: flags.register, tokenSeconds, namespaceFailurePolicies, ...webhookOptionsOf(flags) };
  const options = policyOptionsOf((access ?? bundle) ? { policies: [], ...flags } : flags, (message) =>
    log.warn(message),
  );
  const settings = { host, port, metricsPort, namespace, id, leaseSeconds, reconcileStrategy, reloadDelaySeconds };
  const secureServing = { tls: certificateFilesOf(flags), clientCaFile: flags.clientCa, register };
  const ignoredNamespaces = [...(options.ignoredNamespaces ?? []), ...additionalIgnoredNamespaces(process.env)];
  const { startServer } = await import("@pratique/server");
  const server = await startServer({
    ...options,
    ...settings,
    ...secureServing,
    workers: flags.workers,
    role: flags.role,
    threadModule: new URL("thread.js", import.meta.url),
    ignoredNamespaces,
    access,
    bundle,
    log,
  });

  const ignore = (): void => undefined;
  // One Ctrl-C can come twice, as when npm passes it on. The second must not end a trial before its webhooks are gone.
  if (register) process.on("SIGINT", ignore);
  const signal = await new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  setTimeout(() => process.off("SIGINT", ignore), UNINTERRUPTED_MS).unref();
  log.info({ signal }, "stopping");
  await (signal === "SIGINT" ? server.interrupt() : server.stop(flags.drainSeconds * 1000));
}

function certificateFilesOf({ tlsCert, tlsKey, tlsCa }: ServeFlags): ServerOptions["tls"] {
  if (tlsCert !== undefined && tlsKey !== undefined) return { certFile: tlsCert, keyFile: tlsKey, caFile: tlsCa };
  if ((tlsCert ?? tlsKey) !== undefined) throw new InputError("--tls-cert and --tls-key go together");
  if (tlsCa !== undefined) throw new InputError("--tls-ca goes with --tls-cert");
  return undefined;
}

function bundleOf({ bundle, bundleHash }: ServeFlags): ServerOptions["bundle"] {
  if (bundle !== undefined && bundleHash !== undefined) return { file: bundle, hash: bundleHash };
  if ((bundle ?? bundleHash) !== undefined) throw new InputError("--bundle and --bundle-hash go together");
  return undefined;
}
