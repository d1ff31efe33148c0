import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";
import { isRecord, messageOf } from "@pratique/core";
import type { ExecFields } from "./kubeconfig-files.js";

/** Long enough to sign in through a browser. Without a limit, one run that hangs would end every later request. */
const TIMEOUT_MS = 300_000;
const API_VERSIONS = ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"];

/** The `status` of an ExecCredential. */
export interface ExecStatus {
  token?: string;
  clientCertificateData?: string;
  clientKeyData?: string;
  expirationTimestamp?: string;
}

/**
 * A kubeconfig's `exec` plugin, run as kubectl runs it. client-node's own gives it no `KUBERNETES_EXEC_INFO`, hides its
 * prompts, and keeps a token that the server has refused.
 */
export class ExecPlugin {
  #status: ExecStatus | undefined;
  #running: Promise<ExecStatus> | undefined;

  constructor(
    private readonly exec: ExecFields & { command: string },
    private readonly clusterInfo: () => Promise<object>,
  ) {
    if (!API_VERSIONS.includes(exec.apiVersion ?? "")) {
      throw new Error(`exec.apiVersion must be ${API_VERSIONS.join(" or ")}`);
    }
  }

  /** Runs the plugin again only once its last answer has expired, or if that is the one that was `refused`. */
  async status(refused?: ExecStatus): Promise<ExecStatus> {
    const last = this.#status;
    const hasExpired = Date.parse(last?.expirationTimestamp ?? "") <= Date.now();
    if (last && last !== refused && !hasExpired) return last;
    this.#status = undefined;
    this.#running ??= this.#run().finally(() => (this.#running = undefined));
    return (this.#status = await this.#running);
  }

  async #run(): Promise<ExecStatus> {
    try {
      return await readStatus(await this.#output(), this.exec.apiVersion);
    } catch (cause) {
      const { command, installHint } = this.exec;
      const isMissing = isRecord(cause) && cause.code === "ENOENT";
      const reason = isMissing ? `it was not found${installHint ? `. ${installHint.trim()}` : ""}` : messageOf(cause);
      throw new Error(`the exec plugin ${command} failed: ${reason}`, { cause });
    }
  }

  async #output(): Promise<string> {
    const { apiVersion, command, args, env, interactiveMode, provideClusterInfo } = this.exec;
    const interactive = interactiveMode !== "Never" && isatty(0);
    if (interactiveMode === "Always" && !interactive) throw new Error("it needs a terminal on standard input");
    const spec = { interactive, cluster: provideClusterInfo ? await this.clusterInfo() : undefined };
    const child = spawn(command, args ?? [], {
      env: {
        ...process.env,
        ...Object.fromEntries((env ?? []).map(({ name, value = "" }) => [name, value])),
        KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: "ExecCredential", spec }),
      },
      stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"],
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
    if (child.exitCode !== 0) throw new Error(`it ended with ${child.signalCode ?? `status ${child.exitCode}`}`);
    return output;
  }
}

/** No message quotes the output, which may hold a secret. */
async function parse(output: string): Promise<unknown> {
  const yaml = await import("js-yaml");
  try {
    return yaml.load(output);
  } catch {
    return undefined;
  }
}

async function readStatus(output: string, apiVersion: string | undefined): Promise<ExecStatus> {
  const credential = await parse(output);
  if (!isRecord(credential) || credential.apiVersion !== apiVersion) {
    throw new Error(`it did not print an ExecCredential of ${apiVersion}`);
  }
  const status = (credential.status ?? {}) as ExecStatus;
  if (status.token || (status.clientCertificateData && status.clientKeyData)) return status;
  throw new Error("it gave neither a token nor a certificate with its key");
}
