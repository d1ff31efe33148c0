import { Balancer, eventually } from "../control-plane/index.js";
import { startServe } from "./command.fixture.js";

export const CONFIGURATIONS = ["mutating", "validating"].map(
  (phase) => `/apis/admissionregistration.k8s.io/v1/${phase}webhookconfigurations`,
);

/** Replicas of `pratique serve --register`, behind a loopback balancer that follows their readiness. */
export class Fleet {
  replicas = [];

  /** `args` are those of every replica. Short Leases and a long timeout suit a test on a busy machine. */
  static async start(plane, args = [], { count = 2, kubeconfig = plane.kubeconfig } = {}) {
    const balancer = await Balancer.start();
    const own = ["--kubeconfig", kubeconfig, "--register", balancer.url, "--metrics-port", "0"];
    const timing = ["--lease-seconds", "6", "--timeout-seconds", "30", "--drain-seconds", "3"];
    const fleet = Object.assign(new Fleet(), { plane, balancer, args: [...own, ...timing, ...args] });
    await Promise.all(Array.from({ length: count }, () => fleet.add()));
    return fleet;
  }

  /** Starts one more, and waits until it gets calls. */
  async add(args = []) {
    const server = await startServe([...this.args, ...args]);
    const metrics = async () => (await fetch(`http://127.0.0.1:${server.metricsPort}/metrics`)).text();
    const replica = { ...server, metrics };
    this.replicas.push(replica);
    this.balancer.add(replica.port);
    await eventually("the replica to be ready", () => this.balancer.ready.has(replica.port));
    return replica;
  }

  /** SIGTERM drains it, as the kubelet would. SIGKILL does not. */
  async remove(replica, signal = "SIGTERM") {
    await replica.stop(signal);
    this.balancer.remove(replica.port);
    this.replicas = this.replicas.filter((other) => other !== replica);
  }

  /** The two configurations, mutating first, once both exist. The API server acts on them a moment later. */
  registered(id = "pratique") {
    return eventually("the webhook configurations", async () => {
      const replies = await Promise.all(CONFIGURATIONS.map((path) => this.plane.request("GET", `${path}/${id}`)));
      return replies.every(({ status }) => status === 200) && replies.map(({ body }) => body);
    });
  }

  /** Leaves the webhooks registered. */
  async stop() {
    await Promise.all(this.replicas.map((replica) => this.remove(replica, "SIGKILL")));
    await this.balancer.stop();
  }
}
