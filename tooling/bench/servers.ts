import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { eventually, freePort, tether } from "../control-plane/index.js";
import { Connection } from "./connection.js";
import type { Bench } from "./suite.js";

export const PRATIQUE = fileURLToPath(new URL("../../apps/cli/bin/pratique.js", import.meta.url));

export interface Usage {
  /** Of all its threads, since it started. */
  cpuMicroseconds: number;
  residentBytes: number;
}

/** A server under measurement, in a process of its own. It is stopped when the suite ends. */
export interface Server {
  connect(): Promise<Connection>;
  usage(): Promise<Usage>;
}

export interface Endpoint {
  port: string;
  certFile: string;
  keyFile: string;
}

export function startFloor(bench: Bench): Promise<Server> {
  const script = fileURLToPath(new URL("floor.js", import.meta.url));
  return startServer(bench, "floor", script, ({ port, certFile, keyFile }) => [port, certFile, keyFile]);
}

/** `pratique serve`, with its default settings and metrics on. `args` name the policies. */
export async function startPratique(bench: Bench, name: string, args: string[]): Promise<Server> {
  const metricsPort = await freePort();
  return startServer(bench, name, PRATIQUE, ({ port, certFile, keyFile }) => [
    ...["serve", "--port", port, "--tls-cert", certFile, "--tls-key", keyFile],
    ...["--metrics-port", String(metricsPort), ...args],
  ]);
}

/** Runs a Node script that serves HTTPS on loopback, and resolves once its `/readyz` answers 200. */
export async function startServer(
  bench: Bench,
  name: string,
  script: string,
  argsFor: (endpoint: Endpoint) => string[],
): Promise<Server> {
  const folder = mkdtempSync(join(bench.folder, "server-"));
  const [certFile, keyFile, logFile] = [join(folder, "tls.crt"), join(folder, "tls.key"), join(folder, "log")];
  const authority = await issueAuthority();
  const { cert, key } = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);

  const port = String(await freePort());
  const log = openSync(logFile, "a");
  const profile = bench.profileFolder
    ? ["--cpu-prof", `--cpu-prof-dir=${bench.profileFolder}`, `--cpu-prof-name=${name}.cpuprofile`]
    : [];
  const child = fork(script, argsFor({ port, certFile, keyFile }), {
    execArgv: ["--import", new URL("probe.js", import.meta.url).href, ...profile],
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);
  const exited = once(tether(child), "exit");
  bench.defer(() => {
    if (child.connected) child.disconnect();
    return exited;
  });

  const connect = (): Promise<Connection> => Connection.open(Number(port), authority.cert);
  await eventually(`${name} to be ready`, async () => child.exitCode !== null || (await isReady(await connect())));
  if (child.exitCode !== null) throw new Error(`${name} did not start:\n${readFileSync(logFile, "utf8")}`);
  return { connect, usage: () => askUsage(child) };
}

async function isReady(connection: Connection): Promise<boolean> {
  const { status } = await connection.request("GET", "/readyz").finally(() => connection.close());
  return status === 200;
}

async function askUsage(child: ChildProcess): Promise<Usage> {
  child.send("usage");
  const [usage] = (await once(child, "message")) as [Usage];
  return usage;
}
