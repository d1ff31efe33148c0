import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readDocuments } from "@pratique/loader";
import { eventually, freePort, isReady } from "../control-plane/index.js";
import { bin, pratique, scratchFolder } from "../e2e/command.fixture.js";
import { pointAtLoopback, startPod } from "../e2e/kubelet.fixture.js";

const DEPLOYMENT = "/apis/apps/v1/namespaces/pratique-system/deployments/pratique";

/** Some modules call public services. Here each such call fails as if there were no network. */
const LOOPBACK_ONLY = `const { fetch } = globalThis;
globalThis.fetch = (url, init) =>
  new URL(url.url ?? url).hostname === "127.0.0.1" ? fetch(url, init) : Promise.reject(new TypeError("fetch failed"));`;

export async function mustSucceed(running) {
  const { status, stdout, stderr } = await running;
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

/** One module, built and then run as its manifests say: from the bundle, under the account and the rights that they give. */
export class Installation {
  folder = scratchFolder({ "loopback-only.cjs": LOOPBACK_ONLY, log: "" });
  logFile = join(this.folder.path, "log");
  nodeOptions = `--require ${JSON.stringify(join(this.folder.path, "loopback-only.cjs"))}`;

  constructor(module, entry = "pepr.ts") {
    Object.assign(this, { module, entry });
  }

  async build(...args) {
    this.ports ??= [await freePort(), await freePort()];
    const [port, metricsPort] = this.ports.map(String);
    const own = ["--image", "example.com/pratique:1", "--port", port, "--metrics-port", metricsPort];
    return pratique(["build", "--policies", this.entry, "--out", join(this.folder.path, "dist"), ...own, ...args], {
      cwd: this.module,
      env: { NODE_OPTIONS: this.nodeOptions },
    });
  }

  /** Those that must exist before the manifests can be applied. */
  async namespaces() {
    const documents = await readDocuments([join(this.folder.path, "dist/manifests")]);
    return [...new Set(documents.flatMap(({ object }) => object.metadata.namespace ?? []))].filter(
      (name) => name !== "pratique-system",
    );
  }

  /** Also replaces the replica of an earlier build. */
  async start(plane) {
    await this.pod?.stop("SIGTERM");
    await plane.request("DELETE", "/api/v1/namespaces/pratique-system/services/pratique");
    await mustSucceed(plane.kubectl(["apply", "--server-side", "-f", join(this.folder.path, "dist/manifests")]));
    await pointAtLoopback(plane, "pratique-system", "pratique");
    const { body } = await plane.request("GET", DEPLOYMENT);
    const variables = { NODE_OPTIONS: this.nodeOptions, PRATIQUE_LOG_LEVEL: "debug", PRATIQUE_DRAIN_SECONDS: "0" };
    body.spec.template.spec.containers[0].env.push(
      ...Object.entries(variables).map(([name, value]) => ({ name, value })),
    );
    this.pod = await startPod(plane, body, bin, this.folder);
    for (const stream of [this.pod.child.stdout, this.pod.child.stderr])
      stream.on("data", (chunk) => appendFileSync(this.logFile, chunk));
    await this.pod.logged("serving");
    await eventually("readiness", () => isReady(this.ports[0]), 120_000);
  }

  /** The log lines that tell of a call which RBAC refused. */
  get refusals() {
    return this.pod.logs.map((line) => JSON.stringify(line)).filter((line) => /is forbidden: User/.test(line));
  }

  async remove() {
    await this.pod?.stop();
    this.folder.remove();
  }
}
