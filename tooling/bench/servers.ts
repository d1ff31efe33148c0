import { type ChildProcess, fork } from "node:child_process";
import { on, once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { eventually, freePort, tether } from "../control-plane/index.js";
import { Connection } from "./connection.js";
import type { Server, Usage } from "./load.js";
import { reviewCaller } from "./review-caller.js";
import type { Bench } from "./suite.js";

export const PRATIQUE = fileURLToPath(new URL("../../apps/cli/bin/pratique.js", import.meta.url));

export interface Endpoint {
  port: string;
  certFile: string;
  keyFile: string;
  caFile: string;
}

/** How to run a Node script that serves HTTPS on loopback. */
export interface Launch {
  args: string[];
  /** Added to this process's variables. */
  env?: NodeJS.ProcessEnv;
  /** What answers 200 once it is ready: `/readyz`. */
  readyPath?: string;
  /** What follows `/mutate` and `/validate`. */
  pathSuffix?: string;
}

export function startFloor(bench: Bench, name = "floor"): Promise<Server> {
  const script = fileURLToPath(new URL("floor.js", import.meta.url));
  return startServer(bench, name, script, ({ port, certFile, keyFile }) => ({ args: [port, certFile, keyFile] }));
}

/** `pratique serve`, with its default settings and metrics on. `args` name the policies. */
export async function startPratique(bench: Bench, name: string, args: string[], command = PRATIQUE): Promise<Server> {
  const metricsPort = await freePort();
  return startServer(bench, name, command, ({ port, certFile, keyFile }) => ({
    args: [
      ...["serve", "--port", port, "--tls-cert", certFile, "--tls-key", keyFile],
      ...["--metrics-port", String(metricsPort), ...args],
    ],
  }));
}

/** Resolves once the server is ready. It is stopped when the suite ends. */
export async function startServer(
  bench: Bench,
  name: string,
  script: string,
  launch: (endpoint: Endpoint) => Launch,
): Promise<Server> {
  const folder = mkdtempSync(join(bench.folder, "server-"));
  const [certFile, keyFile, logFile] = [join(folder, "tls.crt"), join(folder, "tls.key"), join(folder, "log")];
  const authority = await issueAuthority();
  const { cert, key } = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);
  const caFile = join(folder, "ca.crt");
  writeFileSync(caFile, authority.cert);

  const port = String(await freePort());
  const log = openSync(logFile, "a");
  const profile = bench.profileFolder
    ? ["--cpu-prof", `--cpu-prof-dir=${bench.profileFolder}`, `--cpu-prof-name=${name}.cpuprofile`]
    : [];
  const { args, env, readyPath = "/readyz", pathSuffix = "" } = launch({ port, certFile, keyFile, caFile });
  const child = fork(script, args, {
    env: { ...process.env, ...env },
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
  await eventually(
    `${name} to be ready`,
    async () => child.exitCode !== null || (await isReady(await connect(), readyPath)),
  );
  if (child.exitCode !== null) throw new Error(`${name} did not start:\n${readFileSync(logFile, "utf8")}`);
  return {
    open: async (phase, review) => reviewCaller(await connect(), `/${phase}${pathSuffix}?timeout=10s`, review),
    usage: usageProbe(child),
  };
}

async function isReady(connection: Connection, path: string): Promise<boolean> {
  const { status } = await connection.request("GET", path).finally(() => connection.close());
  return status === 200;
}

function usageProbe(child: ChildProcess): Server["usage"] {
  const replies = on(child, "message", { close: ["exit"] }) as AsyncIterator<[Usage]>;
  return async () => {
    child.send("usage");
    const reply = await replies.next();
    if (reply.done) throw new Error("the server has ended");
    return reply.value[0];
  };
}
