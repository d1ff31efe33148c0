import { InputError, isDnsLabel, KEY_STRATEGIES, type KeyStrategy } from "@pratique/core";
import { type ServerOptions, startServer } from "@pratique/server";
import { type Command, InvalidArgumentError, Option } from "commander";
import { readOptionsFromEnvironment } from "../environment.js";
import { addLogOptions, createLogger, type LogFlags } from "../logging.js";
import { addPolicyOptions, parseNamespace, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";

interface ServeFlags extends PolicyFlags, LogFlags {
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
  metricsPort?: number;
  drainSeconds: number;
  kubeconfig?: string;
  inCluster?: boolean;
  serviceAccountDir?: string;
  namespace: string;
  id: string;
  leaseSeconds: number;
  reconcileStrategy?: KeyStrategy;
}

export function addServeCommand(program: Command): void {
  const command = program.command("serve").description("answer the API server's admission calls over HTTPS");
  addPolicyOptions(command)
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--port <number>", "for /mutate, /validate, /healthz and /readyz", wholeNumberUpTo(65_535), 8443)
    .option("--tls-cert <file>", "a PEM certificate, reloaded when it changes; by default the server makes its own")
    .option("--tls-key <file>", "its PEM key")
    .option("--metrics-port <number>", "for Prometheus metrics, over plain HTTP", wholeNumberUpTo(65_535))
    .option("--drain-seconds <number>", "how long to go on serving after SIGTERM", wholeNumberUpTo(3600), 5)
    .option("--kubeconfig <file>", "connect to the cluster of this file's current context")
    .option("--in-cluster", "connect to the cluster that this Pod runs in")
    .option("--service-account-dir <folder>", "where --in-cluster finds token and ca.crt, if not where a Pod has them")
    .option("--namespace <name>", "where it keeps its own objects", parseNamespace, "pratique-system")
    .option("--id <name>", "names this installation and its objects", parseId, "pratique")
    .option("--lease-seconds <number>", "how long replicas wait for a silent leader", wholeNumberUpTo(3600, 2), 15)
    .addOption(
      new Option("--reconcile-strategy <key>", "which Reconcile calls wait for each other").choices(KEY_STRATEGIES),
    );
  addLogOptions(command, "info")
    .addHelpText("after", "\nEach option can also be a variable, such as PRATIQUE_TLS_CERT. Commas separate a list.")
    .hook("preAction", () => readOptionsFromEnvironment(command, process.env))
    .action(serve);
}

async function serve(flags: ServeFlags): Promise<void> {
  const log = await createLogger(flags);
  containStrayErrors(log);
  const { host, port, metricsPort, namespace, id, leaseSeconds, reconcileStrategy } = flags;
  const access = accessOf(flags);
  const options = policyOptionsOf(access ? { policies: [], ...flags } : flags, (message) => log.warn(message));
  const settings = { host, port, metricsPort, namespace, id, leaseSeconds, reconcileStrategy };
  const server = await startServer({ ...options, ...settings, access, tls: certificateFilesOf(flags), log });

  const signal = await new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  log.info({ signal }, "stopping");
  // Ctrl-C comes from a person, and no cluster has to learn that this replica is going.
  await server.stop(signal === "SIGINT" ? 0 : flags.drainSeconds * 1000);
}

function accessOf({ kubeconfig, inCluster, serviceAccountDir }: ServeFlags): ServerOptions["access"] {
  if (kubeconfig !== undefined && inCluster) throw new InputError("give --kubeconfig or --in-cluster, not both");
  if (inCluster) return { inCluster: { env: process.env, folder: serviceAccountDir } };
  return kubeconfig === undefined ? undefined : { kubeconfig };
}

function parseId(value: string): string {
  if (!isDnsLabel(value)) throw new InvalidArgumentError('It must be one name of lower-case letters, digits and "-".');
  return value;
}

function certificateFilesOf({ tlsCert, tlsKey }: ServeFlags): ServerOptions["tls"] {
  if (tlsCert !== undefined && tlsKey !== undefined) return { certFile: tlsCert, keyFile: tlsKey };
  if ((tlsCert ?? tlsKey) !== undefined) throw new InputError("--tls-cert and --tls-key go together");
  return undefined;
}

function wholeNumberUpTo(most: number, least = 0): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value) || Number(value) > most || Number(value) < least) {
      throw new InvalidArgumentError(`It must be from ${least} to ${most}.`);
    }
    return Number(value);
  };
}
