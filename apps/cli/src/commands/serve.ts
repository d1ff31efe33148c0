import { InputError } from "@pratique/core";
import { type ServerOptions, startServer } from "@pratique/server";
import { type Command, InvalidArgumentError } from "commander";
import { readOptionsFromEnvironment } from "../environment.js";
import { addLogOptions, createLogger, type LogFlags } from "../logging.js";
import { addPolicyOptions, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";

interface ServeFlags extends PolicyFlags, LogFlags {
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
  metricsPort?: number;
  drainSeconds: number;
}

export function addServeCommand(program: Command): void {
  const command = program.command("serve").description("answer the API server's admission calls over HTTPS");
  addPolicyOptions(command)
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--port <number>", "for /mutate, /validate, /healthz and /readyz", wholeNumberUpTo(65_535), 8443)
    .option("--tls-cert <file>", "a PEM certificate, reloaded when it changes; by default the server makes its own")
    .option("--tls-key <file>", "its PEM key")
    .option("--metrics-port <number>", "for Prometheus metrics, over plain HTTP", wholeNumberUpTo(65_535))
    .option("--drain-seconds <number>", "how long to go on serving after SIGTERM", wholeNumberUpTo(3600), 5);
  addLogOptions(command, "info")
    .addHelpText("after", "\nEach option can also be a variable, such as PRATIQUE_TLS_CERT. Commas separate a list.")
    .hook("preAction", () => readOptionsFromEnvironment(command, process.env))
    .action(serve);
}

async function serve(flags: ServeFlags): Promise<void> {
  const log = await createLogger(flags);
  containStrayErrors(log);
  const { host, port, metricsPort } = flags;
  const options = policyOptionsOf(flags, log, (message) => log.warn(message));
  const server = await startServer({ ...options, host, port, metricsPort, tls: certificateFilesOf(flags), log });

  const signal = await new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  log.info({ signal }, "stopping");
  // Ctrl-C comes from a person, and no cluster has to learn that this replica is going.
  await server.stop(signal === "SIGINT" ? 0 : flags.drainSeconds * 1000);
}

function certificateFilesOf({ tlsCert, tlsKey }: ServeFlags): ServerOptions["tls"] {
  if (tlsCert !== undefined && tlsKey !== undefined) return { certFile: tlsCert, keyFile: tlsKey };
  if ((tlsCert ?? tlsKey) !== undefined) throw new InputError("--tls-cert and --tls-key go together");
  return undefined;
}

function wholeNumberUpTo(most: number): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value) || Number(value) > most) throw new InvalidArgumentError(`It must be from 0 to ${most}.`);
    return Number(value);
  };
}
