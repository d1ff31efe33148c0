import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type Json, parseJson, stringifyJson } from "@pratique/core";
import { eventually, freePort } from "./loopback.js";
import { findProgram, HOW_TO_GET_PROGRAMS } from "./programs.js";
import { run, type RunResult, terminate, tether } from "./run.js";
import { serverIsBefore } from "./server-version.js";

export interface ApiResponse {
  status: number;
  /** Parsed if it is JSON. */
  body: Json;
  warnings: string[];
}

function programPath(program: string): string {
  const path = findProgram(program);
  if (!path) throw new Error(`${program} is missing. ${HOW_TO_GET_PROGRAMS}`);
  return path;
}

/** A real etcd and kube-apiserver on loopback, with one user: an administrator who may impersonate anyone. */
export class ControlPlane {
  readonly folder = mkdtempSync(join(tmpdir(), "pratique-control-plane-"));
  readonly kubeconfig = join(this.folder, "kubeconfig");
  readonly caFile = join(this.folder, "certs/apiserver.crt");
  readonly token = randomUUID();
  readonly #controllerManagerToken = randomUUID();
  readonly #agent = new Agent({ keepAlive: true });
  #etcd?: ChildProcess;
  #apiServer?: ChildProcess;
  #controllerManager?: ChildProcess;

  private constructor(
    readonly port: number,
    private readonly etcdUrl: string,
    private readonly peerUrl: string,
    private readonly flags: string[],
  ) {}

  /** `flags` are added to kube-apiserver's. A port that was free can be taken before it is used, so it tries twice. */
  static start(flags: string[] = []): Promise<ControlPlane> {
    return ControlPlane.#startOnce(flags).catch((error: unknown) => {
      console.error("Starting the control plane again, after:", error);
      return ControlPlane.#startOnce(flags);
    });
  }

  static async #startOnce(flags: string[]): Promise<ControlPlane> {
    const freeUrl = async (): Promise<string> => `http://127.0.0.1:${await freePort()}`;
    const plane = new ControlPlane(await freePort(), await freeUrl(), await freeUrl(), flags);
    try {
      plane.#writeCredentials();
      plane.#startEtcd();
      // kube-apiserver waits only 20 s for it.
      await plane.#untilReady("etcd", plane.#etcd, async () => (await fetch(`${plane.etcdUrl}/health`)).ok);
      await plane.startApiServer();
      await eventually("the default namespace", async () => {
        return (await plane.request("GET", "/api/v1/namespaces/default")).status === 200;
      });
      return plane;
    } catch (error) {
      await plane.stop();
      throw error;
    }
  }

  get url(): string {
    return `https://127.0.0.1:${this.port}`;
  }

  get apiServerPid(): number | undefined {
    return this.#apiServer?.pid;
  }

  /** Also brings it back after `killApiServer`, with the same data. */
  async startApiServer(): Promise<void> {
    this.#apiServer = this.#spawn("kube-apiserver", [
      `--etcd-servers=${this.etcdUrl}`,
      `--secure-port=${this.port}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.0.0.0/16",
      "--cert-dir=certs",
      "--token-auth-file=tokens.csv",
      "--authorization-mode=RBAC",
      "--service-account-issuer=https://kubernetes.default.svc",
      "--service-account-key-file=accounts.key",
      "--service-account-signing-key-file=accounts.key",
      // Most tests run no controller that would give each namespace its default ServiceAccount.
      ...(this.flags.includes("--enable-admission-plugins=ServiceAccount")
        ? []
        : ["--disable-admission-plugins=ServiceAccount"]),
      "--allow-privileged",
      ...(serverIsBefore("1.34") || this.flags.some((flag) => flag.startsWith("--emulated-version"))
        ? []
        : [
            "--feature-gates=MutatingAdmissionPolicy=true",
            "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
          ]),
      ...this.flags,
    ]);
    const isReady = async (): Promise<boolean> => (await this.request("GET", "/readyz")).status === 200;
    await this.#untilReady("kube-apiserver", this.#apiServer, isReady);
  }

  async #untilReady(program: string, child: ChildProcess | undefined, isReady: () => Promise<boolean>): Promise<void> {
    const hasEnded = (): boolean => (child?.exitCode ?? child?.signalCode) != null;
    try {
      await eventually(program, () => hasEnded() || isReady(), 120_000);
      if (hasEnded()) throw new Error("it ended");
    } catch (cause) {
      const log = readFileSync(join(this.folder, `${program}.log`), "utf8");
      throw new Error(`${program} did not become ready:\n${log.slice(-2000)}`, { cause });
    }
  }

  /** Kubernetes' own controllers, each under its own account as kubeadm runs them. By default all of them. */
  async startControllerManager(controllers = ["*"]): Promise<void> {
    const kubeconfig = join(this.folder, "controller-manager.kubeconfig");
    this.#writeKubeconfig(kubeconfig, this.#controllerManagerToken);
    this.#controllerManager = this.#spawn("kube-controller-manager", [
      `--kubeconfig=${kubeconfig}`,
      `--controllers=${[...controllers, "serviceaccount-controller"].join(",")}`,
      "--use-service-account-credentials",
      "--service-account-private-key-file=accounts.key",
      `--root-ca-file=${this.caFile}`,
      "--leader-elect=false",
      "--secure-port=0",
      "--kube-api-qps=200",
      "--kube-api-burst=400",
    ]);
    await eventually("kube-controller-manager", async () => {
      return (await this.request("GET", "/api/v1/namespaces/default/serviceaccounts/default")).status === 200;
    });
  }

  async killApiServer(): Promise<void> {
    if (this.#apiServer) await terminate(this.#apiServer);
  }

  /** Saves a snapshot of etcd. The function that it gives restores it: kill the API server first, and start it after. */
  async backUpEtcd(): Promise<() => Promise<void>> {
    const file = `${randomUUID()}.db`;
    await this.#runTool("etcdctl", [`--endpoints=${this.etcdUrl}`, "snapshot", "save", file]);
    return async () => {
      if (this.#etcd) await terminate(this.#etcd);
      rmSync(join(this.folder, "etcd"), { recursive: true });
      // From etcd 3.6 on, only etcdutl restores.
      await this.#runTool(findProgram("etcdutl") ? "etcdutl" : "etcdctl", [
        "snapshot",
        "restore",
        file,
        ...this.#member,
      ]);
      this.#startEtcd();
    };
  }

  async stop(): Promise<void> {
    this.#agent.destroy();
    if (this.#controllerManager) await terminate(this.#controllerManager);
    await this.killApiServer();
    if (this.#etcd) await terminate(this.#etcd);
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** A string body is sent as it is; any other as JSON. */
  async request(method: string, path: string, body?: unknown, headers?: Record<string, string>): Promise<ApiResponse> {
    const outgoing = request(this.url + path, {
      method,
      agent: this.#agent,
      ca: readFileSync(this.caFile),
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json", ...headers },
    }).end(body === undefined || typeof body === "string" ? body : stringifyJson(body));
    const [response] = (await once(outgoing, "response")) as [IncomingMessage];
    const content = await text(response);
    return {
      status: response.statusCode ?? 0,
      body: response.headers["content-type"]?.includes("json") ? parseJson(content, 1000) : content,
      warnings: (response.headersDistinct.warning ?? []).map((header) =>
        header.slice('299 - "'.length, -1).replace(/\\(.)/g, "$1"),
      ),
    };
  }

  kubectl(args: string[], input?: string): Promise<RunResult> {
    const own = [`--kubeconfig=${this.kubeconfig}`, `--cache-dir=${join(this.folder, "kubectl-cache")}`];
    return run(programPath("kubectl"), [...own, ...args], { input });
  }

  #writeCredentials(): void {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writeFileSync(join(this.folder, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
    const users = [
      `${this.token},admin,admin,system:masters`,
      `${this.#controllerManagerToken},system:kube-controller-manager,controller-manager`,
    ];
    writeFileSync(join(this.folder, "tokens.csv"), `${users.join("\n")}\n`);
    this.#writeKubeconfig(this.kubeconfig, this.token);
  }

  #writeKubeconfig(file: string, token: string): void {
    const kubeconfig = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "test", cluster: { server: this.url, "certificate-authority": this.caFile } }],
      users: [{ name: "admin", user: { token } }],
      contexts: [{ name: "test", context: { cluster: "test", user: "admin" } }],
      "current-context": "test",
    };
    writeFileSync(file, JSON.stringify(kubeconfig));
  }

  get #member(): string[] {
    const { peerUrl } = this;
    return ["--data-dir=etcd", `--initial-advertise-peer-urls=${peerUrl}`, `--initial-cluster=default=${peerUrl}`];
  }

  async #runTool(program: string, args: string[]): Promise<void> {
    const { status, stderr } = await run(programPath(program), args, { cwd: this.folder });
    if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  }

  #startEtcd(): void {
    this.#etcd = this.#spawn("etcd", [
      ...this.#member,
      `--listen-client-urls=${this.etcdUrl}`,
      `--advertise-client-urls=${this.etcdUrl}`,
      `--listen-peer-urls=${this.peerUrl}`,
    ]);
  }

  #spawn(program: string, args: string[]): ChildProcess {
    const log = openSync(join(this.folder, `${program}.log`), "a");
    const child = spawn(programPath(program), args, { cwd: this.folder, stdio: ["ignore", log, log] });
    closeSync(log);
    return tether(child);
  }
}
