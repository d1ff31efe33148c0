import { readFileSync } from "node:fs";
import { eventually } from "../control-plane/index.js";
import { callHttps, reviewOf, startServe } from "./command.fixture.js";

/** A kubeconfig that leads to the control plane through another loopback port, or as another user. */
export function kubeconfigFor(plane, { port = plane.port, as } = {}) {
  const config = JSON.parse(readFileSync(plane.kubeconfig, "utf8"));
  config.clusters[0].cluster.server = `https://127.0.0.1:${port}`;
  config.users[0].user.as = as;
  return config;
}

/** `pratique serve`, with ways to ask it things. It may not be ready yet. */
export async function startReplica(args, options) {
  const server = await startServe([...args, "--metrics-port", "0", "--drain-seconds", "0"], options);
  const ca = readFileSync(server.caFile, "utf8");
  const call = (path, body) => callHttps({ port: server.port, ca }, path, body);
  const isReady = async () => (await call("/readyz")).status === 200;
  const metrics = async () => (await fetch(`http://127.0.0.1:${server.metricsPort}/metrics`)).text();
  return {
    ...server,
    ca,
    isReady,
    metrics,
    ready: () => eventually("the replica to be ready", isReady),
    isLeader: async () => /^pratique_leader\S* 1$/m.test(await metrics()),
    /** The response to the creation of a ConfigMap. */
    async validate(name, data = {}, more = {}) {
      const request = {
        uid: "uid",
        kind: { group: "", version: "v1", kind: "ConfigMap" },
        resource: { group: "", version: "v1", resource: "configmaps" },
        operation: "CREATE",
        namespace: "default",
        object: { apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "default" }, data },
      };
      return (await call("/validate?timeout=30s", reviewOf({ ...request, ...more }))).body.response;
    },
  };
}

/** Sends one namespace's requests for the given resources to a replica. Resolves before they are in force. */
export async function registerWebhooks(plane, replica, namespace, resources) {
  for (const [kind, phase] of [
    ["Mutating", "mutate"],
    ["Validating", "validate"],
  ]) {
    const webhook = {
      name: "test.example.com",
      clientConfig: {
        url: `https://127.0.0.1:${replica.port}/${phase}`,
        caBundle: Buffer.from(replica.ca).toString("base64"),
      },
      rules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources }],
      namespaceSelector: namespace && { matchLabels: { "kubernetes.io/metadata.name": namespace } },
      admissionReviewVersions: ["v1"],
      sideEffects: "NoneOnDryRun",
      timeoutSeconds: 30,
    };
    const path = `/apis/admissionregistration.k8s.io/v1/${kind.toLowerCase()}webhookconfigurations`;
    const { status, body } = await plane.request("POST", path, {
      metadata: { name: namespace ?? "all" },
      webhooks: [webhook],
    });
    if (status !== 201) throw new Error(body.message);
  }
}
